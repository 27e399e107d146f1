"""Reads one business's books from the database, as the frozen values that reconciling takes."""

import datetime as dt
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from django.db.models import F, Min, Q, QuerySet, Sum

from investigations.models import BankLine, PaymentSettings
from investigations.reconciling.books import Books
from investigations.reconciling.values import Item, Line, Paid, Party, Remark
from invoices.models import (
    Alias,
    Allocation,
    Bill,
    BillLine,
    ExchangeRate,
    Note,
    Payment,
    Question,
    Supplier,
    TaxCode,
)
from invoices.money import ZERO, rounded
from invoices.names import name_key
from invoices.rates import FRESH_FOR
from invoices.reading.values import Kind
from tenants.models import Business

_SUBJECTS = {
    "invoices.bill": "bill",
    "invoices.supplier": "supplier",
    "investigations.bankline": "line",
}
_YEARS = (1970, 2099)  # Any other is a slip, and too near the ends of the calendar to count from.
_FIELDS = (
    *("id", "supplier_id", "supplier_name", "number", "number_key", "date", "due_date", "kind"),
    *("currency", "net", "total", "paid", "paid_with", "state", "disputed", "exchange_rate"),
    "opening_balance__outstanding",
)


@dataclass(frozen=True)
class Unpaid:
    bill_id: int
    supplier: str
    number: str
    date: dt.date
    due_date: dt.date | None
    currency: str
    outstanding: Decimal  # Negative for a credit note.
    is_estimate: bool  # History with no tax on it, so the least that can be owed.
    disputed: bool


def start_date(business: Business) -> dt.date | None:
    history = Bill.objects.filter(business=business).exclude(source=Bill.Source.DOCUMENT)
    first: dt.date | None = history.aggregate(first=Min("date"))["first"]
    return PaymentSettings.of(business).start_date or first


def unpaid_bills(business: Business, *, on: dt.date | None = None) -> list[Unpaid]:
    """Booked bills and credit notes that were not settled by that day, oldest first."""
    parties = Parties(business)
    bills = Bill.objects.filter(date__lte=on or dt.date.max, paid_with=None)
    booked = bills.exclude(state__in=Bill.UNSETTLED).exclude(kind=Kind.RECEIPT)
    return [
        Unpaid(
            each.id,
            parties.by_key[each.party].name,
            each.number,
            each.date,
            each.due_date,
            each.currency,
            min(filter(None, map(each.owed, range(len(each.totals)))), key=abs),
            len(each.totals) > 1,
            each.disputed,
        )
        for each in sorted(items(business, parties, booked, on=on), key=lambda e: (e.date, e.id))
        if each.is_open
    ]


def load_books(business: Business) -> Books:
    parties = Parties(business)
    found = list(items(business, parties, Bill.objects.all()))
    notes = Note.objects.filter(business=business, subject_type__in=_SUBJECTS)
    remarks = [
        Remark(each.pk, on, parties.current(on, each.subject_id), each.created_at.date(), each.text)
        for each in notes
        for on in [_SUBJECTS[each.subject_type]]
    ]
    party_of_bill = {each.id: each.party for each in found}
    return Books(
        parties.by_key.values(), found, _payments(business, parties, party_of_bill), remarks
    )


def as_line(line: BankLine, question: Question | None = None) -> Line:
    """With the question that asked the client for its bill, if there is one."""
    document = question.document if question else None
    sent = tuple(document.bills.values_list("pk", flat=True)) if document else ()
    return Line(
        line.pk,
        line.date,
        -line.amount,
        line.currency,
        line.text,
        line.counterparty,
        awaits_bill=question is not None,
        answered_with=sent,
    )


class Parties:
    """A business's suppliers, with merged ones under the supplier that they became."""

    def __init__(self, business: Business) -> None:
        suppliers = {each.pk: each for each in Supplier.objects.filter(business=business)}
        self._current: dict[int, int] = {}
        names: dict[int, list[str]] = defaultdict(list)
        for pk, supplier in suppliers.items():
            while supplier.merged_into_id:
                supplier = suppliers[supplier.merged_into_id]
            self._current[pk] = supplier.pk
            names[supplier.pk].append(suppliers[pk].name)
        for alias in Alias.objects.filter(business=business, kind=Alias.Kind.NAME):
            names[self._current[alias.supplier_id]].append(alias.text)
        self.by_key = {
            str(pk): Party(str(pk), suppliers[pk].name, pk, tuple(all_names))
            for pk, all_names in names.items()
        }
        self._by_name = {each.key: str(self._current[pk]) for pk, each in suppliers.items()}

    def current(self, on: str, pk: int) -> int:
        return self._current.get(pk, pk) if on == "supplier" else pk

    def suppliers_of(self, keys: Collection[str]) -> list[int]:
        return [pk for pk, current in self._current.items() if str(current) in keys]

    def key(self, supplier_id: int | None, name: str = "") -> str:
        if supplier_id:
            return str(self._current[supplier_id])
        key = self._by_name.get(name_key(name)) or f"name:{name_key(name)}"
        self.by_key.setdefault(key, Party(key, name))
        return key


def supplier_id(party: str) -> int | None:
    return int(party) if party.isdigit() else None


def items(
    business: Business, parties: Parties, among: QuerySet[Bill], *, on: dt.date | None = None
) -> Iterator[Item]:
    """Those of the bills that a bank line could pay."""
    bills = Bill.objects.standing().filter(business=business, date__year__range=_YEARS) & among
    bills = bills.exclude(total=None, net=None).exclude(paid_with__in=["cash", "owner"])
    allocations = Allocation.objects.filter(bill__in=bills, payment__date__lte=on or dt.date.max)
    start = PaymentSettings.of(business).start_date or dt.date.min
    # An opening balance is already net of what was paid before it.
    since = Q(bill__opening_balance=None) | Q(payment__date__gte=start)
    settled = _settled(allocations.filter(since))
    totals, rates = _Totals(business, bills), _Rates(business)
    seen: set[tuple[object, ...]] = set()
    rows: Any = bills.order_by("pk").values_list(*_FIELDS, named=True)
    for row in sorted(rows, key=lambda each: each.state in Bill.UNSETTLED):
        party = parties.key(row.supplier_id, row.supplier_name)
        # A second copy that waits to be rejected is not a second debt.
        if row.state in Bill.UNSETTLED and row.number_key and (party, row.number_key) in seen:
            continue
        seen.add((party, row.number_key))
        opening = row.opening_balance__outstanding
        possible = totals.of(row) if opening is None else (opening,)
        before = _paid_before(row, possible, start) if opening is None else ZERO
        yield Item(
            id=row.id,
            party=party,
            number=row.number,
            date=row.date,
            due_date=row.due_date,
            currency=row.currency or business.currency,
            totals=possible,
            settled=before + settled.get(row.id, ZERO),
            is_credit=row.kind == Kind.CREDIT_NOTE,
            disputed=row.disputed,
            blocked=row.state == Bill.State.BLOCKED,
            rate=row.exchange_rate or rates.on(row.currency, row.date),
            rate_currency=business.currency,
        )


def _settled(allocations: QuerySet[Allocation]) -> dict[int, Decimal]:
    return dict(allocations.values_list("bill").annotate(sum=Sum(F("amount") + F("written_off"))))


def _paid_before(row: Any, totals: tuple[Decimal, ...], start: dt.date) -> Decimal:
    """A deposit is off the debt. A bill that came paid in full still has its bank line to meet."""
    if row.date < start:
        return max(totals)
    return row.paid if row.paid and row.paid < totals[0] and not row.paid_with else ZERO


class _Totals:
    """History may give only a net. Its lines' tax codes, or the business's rates, do the rest."""

    def __init__(self, business: Business, bills: QuerySet[Bill]) -> None:
        charged = TaxCode.objects.filter(business=business, reverse_charge=False, archived=False)
        self._rates = sorted({ZERO, *charged.values_list("rate", flat=True)})
        uncoded = BillLine.objects.filter(business=business, tax_code=None).values("bill")
        lines = BillLine.objects.filter(bill__in=bills.filter(total=None).exclude(pk__in=uncoded))
        tax = Sum(F("net") * F("tax_code__rate"), filter=Q(tax_code__reverse_charge=False))
        self._tax = dict(lines.order_by().values_list("bill").annotate(tax=tax))

    def of(self, row: Any) -> tuple[Decimal, ...]:
        if row.total is not None:
            return (row.total,)
        if row.id in self._tax:
            return (rounded(row.net + (self._tax[row.id] or ZERO) / 100, row.currency),)
        return tuple(rounded(row.net * (100 + rate) / 100, row.currency) for rate in self._rates)


class _Rates:
    def __init__(self, business: Business) -> None:
        self._rates: dict[str, list[ExchangeRate]] = defaultdict(list)
        for each in ExchangeRate.objects.filter(business=business).order_by("date"):
            self._rates[each.currency].append(each)

    def on(self, currency: str, day: dt.date) -> Decimal | None:
        rates = self._rates.get(currency, [])
        at = bisect_right(rates, day, key=lambda each: each.date)
        return rates[at - 1].rate if at and day <= rates[at - 1].date + FRESH_FOR else None


def _payments(business: Business, parties: Parties, party_of: dict[int, str]) -> Iterator[Paid]:
    paying: dict[int, list[int]] = defaultdict(list)
    for payment, bill in Allocation.objects.filter(business=business).values_list(
        "payment", "bill"
    ):
        paying[payment].append(bill)
    rows = Payment.objects.filter(business=business, amount__gt=0).order_by("pk")
    fields = ("pk", "supplier", "date", "amount", "currency", "bank_line")
    for pk, supplier, date, amount, currency, line in rows.values_list(*fields):
        bills = tuple(sorted(paying.get(pk, ())))
        party = parties.key(supplier) if supplier else party_of.get(min(bills, default=0), "")
        yield Paid(pk, party, date, amount, currency, bills, is_banked=line is not None)
