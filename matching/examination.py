"""Gathers what the books know about a bill, and runs every check on it."""

from collections.abc import Iterator

from django.db.models import Q

from invoices.content import BillContent
from invoices.models import Bill
from matching.checks.document import check_document
from matching.findings import Code, Examination, Finding


def examine(bill: Bill, content: BillContent) -> Examination:
    """The caller holds the bill's lock, and the business's turn."""
    return Examination((*_duplicates(bill), *_new_supplier(content), *check_document(content)))


def _new_supplier(bill: BillContent) -> Iterator[Finding]:
    if bill.supplier_name and not bill.supplier_id:
        message = f"{bill.supplier_name} is a new supplier. Approving this bill adds it."
        yield Finding(Code.NEW_SUPPLIER, message)


def _duplicates(bill: Bill) -> Iterator[Finding]:
    same = Q(pk=None)
    if bill.document:
        same |= Q(document__sha256=bill.document.sha256) & ~Q(document=bill.document)
    if bill.number_key:
        supplier = Q(supplier_name__iexact=bill.supplier_name) | Q(supplier=bill.supplier_id or 0)
        same |= supplier & Q(number_key=bill.number_key, kind=bill.kind, total=bill.total)
    ahead = Q(pk__lt=bill.pk) | ~Q(state__in=Bill.UNSETTLED)
    others = Bill.objects.standing().filter(ahead, business=bill.business_id).exclude(pk=bill.pk)
    if twin := others.filter(same).order_by("pk").first():
        yield Finding(Code.DUPLICATE, f"This is a copy of {twin}.", bill_ids=(twin.pk,))
