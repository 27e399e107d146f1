"""Stores rows of purchase history as booked bills."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cache
from itertools import chain
from typing import Any

from invoices.bills import MOST_LINES
from invoices.content import CodedBy
from invoices.imports.held import Heading, Line, leave_out_held
from invoices.imports.lookups import Accounts, TaxCodes
from invoices.imports.storing import Stored, copy_rows, counted, reserve_ids
from invoices.models import Account, Alias, Bill, BillLine, Supplier
from invoices.money import ZERO, rounded
from invoices.names import company_keys, name_key, name_words, number_key
from invoices.reading.values import Kind
from invoices.suppliers import called
from invoices.tables.kinds import Row
from invoices.tables.refusals import Refused
from tenants import live
from tenants.models import Business, Member


def store(*, business: Business, rows: Sequence[Row], by: Member | None) -> Stored:
    suppliers, new_suppliers = find_or_add_suppliers(
        business, (row.values["supplier"] for row in rows)
    )
    accounts, tax_codes = Accounts(business), TaxCodes(business)
    account_for, tax_code_for = cache(accounts.named), cache(tax_codes.id_of)
    coded = [
        account_for(name, row.values["account_code"])
        if (name := row.values["account"] or row.values["account_code"])
        else None
        for row in rows
    ]
    Account.objects.bulk_create(accounts.new, batch_size=2000)

    bills: dict[Heading, list[Line]] = defaultdict(list)
    names: dict[Heading, str] = {}
    # By identity, since two rows may be alike.
    places: dict[int, str] = {}
    for (place, row), account in zip(rows, coded, strict=True):
        currency = row["currency"] or business.currency
        heading = Heading(
            row["date"], suppliers.get(row["supplier"]), row["reference"] or "", currency
        )
        names.setdefault(heading, row["supplier"] or "")
        line = Line(
            rounded(row["amount"], currency),
            row["description"] or "",
            row["quantity"],
            account.pk if account else None,
            tax_code_for(row["tax_code"]),
        )
        bills[heading].append(line)
        places[id(line)] = place
    leave_out_held(business, bills)
    added = sum(map(len, bills.values()))
    for line in chain.from_iterable(bills.values()):
        del places[id(line)]
    held = frozenset(places.values())
    if not added:
        return Stored(0, "Nothing new.", held)
    ids = _extend_earlier_bills(business, bills)
    _check_lengths(bills, names)
    new = [heading for heading in bills if heading not in ids]
    ids |= zip(new, reserve_ids(Bill, len(new)), strict=True)
    copy_rows(
        Bill,
        ["id", *Heading._fields, "number_key", "supplier_name", "kind", "net", "total"],
        (
            (ids[each], *each, number_key(each.number), names[each], *_sums(business, bills[each]))
            for each in new
        ),
        business_id=business.pk,
        source=Bill.Source.HISTORY,
        state=Bill.State.PUBLISHED,
    )
    copy_rows(
        BillLine,
        ["bill_id", "position", "coded_by", *Line._fields],
        (line for heading, lines in bills.items() for line in _as_stored(ids[heading], lines)),
        business_id=business.pk,
    )
    live.announce("bills", business.pk)
    summary = (
        f"Added {counted(added, 'row')}: {counted(len(new), 'bill')}, "
        f"{counted(new_suppliers, 'new supplier')} and {counted(len(accounts.new), 'new account')}."
    )
    return Stored(added, summary + tax_codes.remark, held)


def find_or_add_suppliers(
    business: Business, names: Iterable[str | None]
) -> tuple[dict[str, int], int]:
    """Each name's supplier, and how many of them had to be added."""
    suppliers, aliases = defaultdict(list), defaultdict(list)
    for supplier in Supplier.objects.filter(business=business):
        suppliers[name_key(supplier.name)].append(supplier)
    taught = Alias.objects.filter(business=business, kind=Alias.Kind.NAME)
    for alias in taught.select_related("supplier"):
        aliases[alias.key].append(alias)
    companies = company_keys(filter(None, names))
    found: dict[str, int] = {}
    new: dict[tuple[str, str], Supplier] = {}
    for name, (key, form) in companies.items():
        # A plain Acme cannot be both of the file's Acme Ltd and Acme GmbH.
        alike = (each for each in suppliers[key] if not form or name_words(each.name)[1])
        if len(ids := called(name, alike, aliases[key])) == 1:
            found[name] = ids.pop()
        elif (key, form) not in new:
            new[key, form] = Supplier(business=business, name=name, key=key)
    Supplier.objects.bulk_create(new.values(), batch_size=2000)
    return {name: found.get(name) or new[each].pk for name, each in companies.items()}, len(new)


def _extend_earlier_bills(
    business: Business, bills: dict[Heading, list[Line]]
) -> dict[Heading, int]:
    """A bill that an earlier file held only part of takes its old lines into `bills`."""
    days = [heading.date for heading in bills]
    earlier = Bill.objects.filter(
        business=business, source=Bill.Source.HISTORY, date__range=(min(days), max(days))
    )
    ids = {
        heading: pk
        for pk, *shared in earlier.values_list("pk", *Heading._fields).iterator(20_000)
        if (heading := Heading(*shared)) in bills
    }
    extended = Bill.objects.prefetch_related("lines").in_bulk(ids.values())
    for heading, pk in ids.items():
        bill = extended[pk]
        sign = -1 if bill.kind == Kind.CREDIT_NOTE else 1
        bills[heading][:0] = [
            Line(
                each.net * sign, each.description, each.quantity, each.account_id, each.tax_code_id
            )
            for each in bill.lines.all()
        ]
        bill.kind, bill.net, bill.total = _sums(business, bills[heading])
    Bill.objects.bulk_update(extended.values(), ["kind", "net", "total"], batch_size=500)
    BillLine.objects.filter(bill__in=extended).delete()
    return ids


def _check_lengths(bills: dict[Heading, list[Line]], names: dict[Heading, str]) -> None:
    for heading, lines in bills.items():
        if len(lines) > MOST_LINES:
            raise Refused(
                f"{len(lines):,} rows for {names[heading] or 'no supplier'} on {heading.date} "
                f"share a reference, and a bill has a limit of {MOST_LINES:,} lines."
            )


def _sums(business: Business, lines: Sequence[Line]) -> tuple[str, Decimal, Decimal | None]:
    """The kind, net and total. History leaves out reclaimed tax, so the total may be unknown."""
    net = sum((line.net for line in lines), ZERO)
    kind = Kind.CREDIT_NOTE if net < 0 else Kind.INVOICE
    return kind.value, abs(net), None if business.reclaims_tax else abs(net)


def _as_stored(bill_id: int, lines: Sequence[Line]) -> Iterator[tuple[Any, ...]]:
    """A credit note's lines are kept positive, as those read from a document are."""
    is_credit = sum(line.net for line in lines) < 0
    for position, line in enumerate(lines, 1):
        coded_by = CodedBy.IMPORT.value if line.account_id else None
        yield bill_id, position, coded_by, -line.net if is_credit else line.net, *line[1:]
