"""Which of a history file's bills are already here, from a document or from the ledger."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

from django.db.models import Q

from invoices.models import Bill, BillLine, Supplier
from invoices.money import ZERO, rounded
from invoices.names import number_key
from invoices.reading.values import Kind
from tenants.models import Business


class Heading(NamedTuple):
    """What the rows of one bill share."""

    date: dt.date
    supplier_id: int | None
    number: str
    currency: str


class Line(NamedTuple):
    net: Decimal  # Negative for a credit.
    description: str
    quantity: Decimal | None
    account_id: int | None
    tax_code_id: int | None


class Held(NamedTuple):
    """Its amounts are negative for a credit, as a file's are."""

    id: int
    number_key: str
    # Its net and its total, since a file seldom says which it gives.
    amounts: tuple[Decimal, ...]
    nets: list[Decimal]


def leave_out_held(business: Business, bills: dict[Heading, list[Line]]) -> None:
    """One that comes back is no second debt, and confirms nothing."""
    numbered: dict[tuple[Heading, bool], int] = {}
    on_day: dict[Heading, list[Held]] = defaultdict(list)
    for heading, is_credit, each in _held(business, [heading.date for heading in bills]):
        on_day[heading].append(each)
        if each.number_key:
            numbered[heading._replace(number=each.number_key, currency=""), is_credit] = each.id
    if not on_day:
        return
    taken: set[int] = set()
    for heading, lines in list(bills.items()):
        key = heading._replace(number=number_key(heading.number), currency="")
        if pk := numbered.get((key, _net(lines) < 0)):
            taken.add(pk)
            del bills[heading]
    for heading, lines in list(bills.items()):
        free = (x for x in on_day.get(heading._replace(number=""), ()) if x.id not in taken)
        if key_of_rows := number_key(heading.number):
            lines = _unless_one_of(free, key_of_rows, lines, taken)
        else:
            lines = _less_those_of(list(free), lines, taken)
        if lines:
            bills[heading] = lines
        else:
            del bills[heading]


def _held(business: Business, days: list[dt.date]) -> Iterator[tuple[Heading, bool, Held]]:
    """Each under every date and currency that a file may give it, and whether it is a credit."""
    span = min(days), max(days)
    # A ledger's bill that was replaced by its document is still in the ledger's export.
    found = Bill.objects.filter(
        Q(source=Bill.Source.DOCUMENT, state=Bill.State.PUBLISHED) | Q(source=Bill.Source.LEDGER),
        Q(date__range=span) | Q(posting_date__range=span),
        business=business,
    )
    facts = ("pk", "supplier", "number_key", "kind", "date", "posting_date", "currency")
    rows = list(found.order_by("pk").values_list(*facts, "exchange_rate", "net", "total"))
    if not rows:
        return
    # No joins: just after a first sync, Postgres plans them as if the tables were empty.
    heads = dict(Supplier.objects.filter(business=business).values_list("pk", "merged_into"))
    lines = BillLine.objects.filter(business=business, bill__gte=rows[0][0], bill__lte=rows[-1][0])
    nets = defaultdict(list)
    for pk, net in lines.values_list("bill", "net").iterator(20_000):
        nets[pk].append(net)
    for pk, supplier, number, kind, date, posted, currency, rate, *sums in rows:
        payee = heads.get(supplier) or supplier
        is_credit = kind == Kind.CREDIT_NOTE
        rates = ({business.currency: rate} if rate else {}) | {currency: 1}
        for code, times in rates.items():
            amounts, parts = (
                [rounded(x * (-times if is_credit else times), code) for x in each if x is not None]
                for each in (sums, nets[pk])
            )
            for day in {date, posted} - {None}:
                yield (
                    Heading(day, payee, "", code),
                    is_credit,
                    Held(pk, number, tuple(amounts), parts),
                )


def _unless_one_of(
    held: Iterable[Held], number: str, lines: list[Line], taken: set[int]
) -> list[Line]:
    """An export makes a number up for a bill that has none, and cuts a long one short."""
    net = _net(lines)
    for each in held:
        if net in each.amounts and (not each.number_key or each.number_key.endswith(number)):
            taken.add(each.id)
            return []
    return lines


def _less_those_of(held: list[Held], lines: list[Line], taken: set[int]) -> list[Line]:
    """A day's rows with no reference may be one bill or many, each in one row or a row a line."""
    if not held:
        return lines
    left, rest = Counter(line.net for line in lines), _net(lines)
    for each in held:
        ways = (Counter(x) for x in (each.nets, *([amount] for amount in each.amounts)) if x)
        if way := next((x for x in ways if all(left[net] >= x[net] for net in x)), None):
            left.subtract(way)
            rest -= sum(way.elements())
            taken.add(each.id)
    if whole := next((x for x in held if x.id not in taken and rest in x.amounts), None):
        taken.add(whole.id)
        return []
    kept = []
    for line in lines:
        if left[line.net]:
            left[line.net] -= 1
            kept.append(line)
    return kept


def _net(lines: Iterable[Line]) -> Decimal:
    return sum((line.net for line in lines), ZERO)
