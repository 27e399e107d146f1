"""Gathers what the books know about a bill, for the checks."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any

from django.db.models import Q

from invoices.chart import lock_date
from invoices.content import BillContent
from invoices.models import Alias, Bill, BillLine, Document, Payment, Supplier
from invoices.money import smallest_unit
from invoices.names import number_key, same_name, tax_key
from invoices.reading.values import Kind
from invoices.suppliers import family
from matching import bank_details, identity
from matching.checks.books import Books, OtherBill, SparePayment
from matching.checks.duplicates import is_named_in, search_window, worths
from matching.checks.likeness import SAME_NAME, WORTH_SUGGESTING, name_likeness
from matching.models import Order, Twin
from matching.orders.candidates import candidates
from matching.orders.pairings import pairings_of
from matching.tolerances import limits_for

HISTORY = 24
MOST_LOOKALIKES = 300
_SHOWN = ("id", "number", "po_number", "addressee", "date", "currency", "net", "total")
_READ = (*_SHOWN, "kind", "source", "supplier", "supplier_name", "supplier_tax_number", "document")


def gather(bill: Bill, content: BillContent) -> Books:
    business, suppliers = bill.business, family(content.supplier_id)
    known_as = suppliers or identity.suggestions(business, content.supplier_name)
    keeps_orders = Order.objects.filter(business=business).exists()
    pairings = pairings_of(bill, content) if keeps_orders else {}
    pinned = [each for each in pairings.values() if each]
    return Books(
        business=business.name,
        currency=business.currency,
        lock_date=lock_date(business),
        limits=limits_for(business, suppliers),
        other_kind=bill.reading.other_kind if bill.reading else "",
        overall_rate=_overall_rate(bill),
        printed_accounts=bill.reading.accounts if bill.reading else (),
        supplier=known_as[0].name if known_as else "",
        names_another=_names_another(bill, content, suppliers),
        may_be_our_number=_may_be_our_number(bill, content, suppliers),
        tax_numbers=_tax_numbers(bill, content, suppliers),
        bank_accounts=bank_details.trusted(suppliers),
        history=tuple(_history(bill, suppliers)),
        lookalikes=tuple(_lookalikes(bill, content, suppliers)),
        payments=tuple(_payments(bill, content, suppliers)),
        keeps_orders=keeps_orders,
        orders=candidates(bill, content, suppliers, pinned) if keeps_orders else (),
        pairings=pairings,
    )


def _overall_rate(bill: Bill) -> Decimal | None:
    """A band that gives its own net amount has already been found to agree with its tax."""
    bands = bill.reading.tax_bands if bill.reading else ()
    return bands[0].rate if len(bands) == 1 and bands[0].net is None else None


def _names_another(bill: Bill, content: BillContent, suppliers: list[Supplier]) -> bool:
    if not suppliers or any(same_name(each.name, content.supplier_name) for each in suppliers):
        return False
    named = identity.with_name(bill.business, content.supplier_name)
    return bool(named) and suppliers[0].pk not in named


def _tax_numbers(bill: Bill, content: BillContent, suppliers: list[Supplier]) -> tuple[str, ...]:
    """The business's own number, which many invoices print, says nothing about the supplier."""
    own = tax_key(bill.business.tax_number)
    if tax_key(content.supplier_tax_number) in ("", own):
        return ()
    return tuple(each for each in identity.tax_numbers(suppliers) if each != own)


def _may_be_our_number(bill: Bill, content: BillContent, suppliers: list[Supplier]) -> bool:
    business, name = bill.business, content.supplier_name
    if business.tax_number or not business.tax_registered or not content.supplier_tax_number:
        return False
    if any(name_likeness(each.name, name) >= WORTH_SUGGESTING for each in suppliers):
        return False
    # One that was typed in, or that came from the ledger, is the supplier's.
    learned = Alias.objects.filter(supplier__in=suppliers, key=tax_key(content.supplier_tax_number))
    return learned.exists() and not identity.with_name(business, name)


def _history(bill: Bill, suppliers: list[Supplier]) -> Iterator[OtherBill]:
    past = (
        Bill.objects.standing()
        .filter(supplier__in=suppliers, date__isnull=False)
        .exclude(Q(state__in=Bill.UNSETTLED) | Q(kind=Kind.CREDIT_NOTE) | Q(pk=bill.pk))
    )
    return map(_other, past.order_by("-date").values(*_READ)[:HISTORY])


def _lookalikes(bill: Bill, content: BillContent, suppliers: list[Supplier]) -> Iterator[OtherBill]:
    """Of two twins, the one that is checked second is the copy. So one always is."""
    copies = Twin.objects.filter(original=bill, bill__state__in=Bill.UNSETTLED).values("bill")
    others = (
        Bill.objects.standing()
        .filter(business=bill.business_id)
        .exclude(Q(pk=bill.pk) | Q(pk__in=copies) | Q(state=Bill.State.CHECKING, pk__gt=bill.pk))
    )
    penny, same_amount = smallest_unit(content.currency), Q(pk__in=[])
    for amount in {content.total, content.net, content.lines_net}:
        if amount:
            near = amount - penny, amount + penny
            same_amount |= Q(total__range=near) | Q(net__range=near)
    home = bill.business.currency
    for near in worths(content, home):
        same_amount |= Q(currency=home) & (Q(total__range=near) | Q(net__range=near))
    theirs = Q(supplier__in=suppliers) | Q(supplier=None)
    numbered = Q(number_key=key) if (key := number_key(content.number)) else Q(pk__in=[])
    dated = Q(date__range=search_window(content)) | Q(date=None)
    files = _same_files(bill)
    same_file = Q(document__in=files, as_read__pages=(bill.as_read or {}).get("pages"))

    ids, seen = {each.pk for each in suppliers}, set()
    clues = [numbered & (theirs | same_amount), theirs & dated & same_amount]
    for clue in [same_file, *clues] if files else clues:
        rows = others.filter(clue).order_by("-date").values(*_READ)[:MOST_LOOKALIKES]
        fed = _from_bank_feed(rows, [content.supplier_name, *(each.name for each in suppliers)])
        for row in rows:
            if row["id"] not in seen:
                seen.add(row["id"])
                same = row["id"] in fed or _is_same_supplier(row, content, ids)
                yield _other(row, same_supplier=same, same_file=clue is same_file)


def _from_bank_feed(rows: Iterable[Any], names: list[str]) -> set[int]:
    """Spending that was booked with no supplier, and whose wording has one of these names."""
    wordings = {
        row["id"]: f"{row['supplier_name']} {row['number']}"
        for row in rows
        if row["source"] != Bill.Source.DOCUMENT and not row["supplier"]
    }
    lines = BillLine.objects.filter(bill__in=wordings).values_list("bill", "description")
    return {
        pk
        for pk, wording in [*wordings.items(), *lines]
        if any(is_named_in(wording, name) for name in names)
    }


def _same_files(bill: Bill) -> list[int]:
    if not bill.document:
        return []
    documents = Document.objects.filter(business=bill.business_id, sha256=bill.document.sha256)
    return list(documents.exclude(pk=bill.document.pk).values_list("pk", flat=True))


def _is_same_supplier(row: Any, content: BillContent, ids: set[int]) -> bool:
    if ids and row["supplier"]:
        return row["supplier"] in ids
    same_tax = tax_key(content.supplier_tax_number) == tax_key(row["supplier_tax_number"]) != ""
    return same_tax or name_likeness(content.supplier_name, row["supplier_name"]) >= SAME_NAME


def _other(row: Any, *, same_supplier: bool = True, same_file: bool = False) -> OtherBill:
    return OtherBill(
        **{name: row[name] for name in _SHOWN},
        kind=Kind(row["kind"]),
        supplier=row["supplier_name"],
        was_imported=row["source"] != Bill.Source.DOCUMENT,
        same_supplier=same_supplier,
        same_file=same_file,
    )


def _payments(
    bill: Bill, content: BillContent, suppliers: list[Supplier]
) -> Iterator[SparePayment]:
    spare = Payment.objects.filter(
        Q(allocations=None) | Q(allocations__bill=bill),
        supplier__in=suppliers,
        amount=content.total or 0,
        currency=content.currency,
    )
    for each in spare.order_by("-date")[:HISTORY]:
        yield SparePayment(each.date, each.amount, each.reference)
