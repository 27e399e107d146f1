"""The posting that approving a bill would publish, and the steps that would take."""

from dataclasses import replace

from automation import wording
from automation.models import Connection, Link
from automation.postings import (
    Books,
    PostedAccount,
    PostedTaxCode,
    PostedTracking,
    Posting,
    posting_of,
)
from invoices.chart import Chart, lock_date
from invoices.content import BillContent
from invoices.models import Bill, Supplier
from tenants.models import Business


def preview(bill: Bill, content: BillContent | None = None) -> Posting:
    """The bill's posting, or the one that it would have with this content. Raises NotPostable."""
    content = content or bill.content()
    books = books_of(bill.business)
    if bill.state == Bill.State.PUBLISHED:
        # A correction finds its own way round a locked period.
        books = replace(books, lock_date=None)
    known = Supplier.objects.filter(pk=content.supplier_id or 0).first()
    return posting_of(content, supplier=known.name if known else content.supplier_name, books=books)


def steps(bill: Bill, posting: Posting) -> list[str]:
    """What publishing will do, as sentences. It asks nothing of the ledger."""
    connection = Connection.objects.current().filter(business=bill.business_id).first()
    if connection is None:
        return wording.register_steps(posting)
    linked = connection.links.filter(kind=Link.Kind.SUPPLIER, record_id=bill.supplier_id or 0)
    paid_from = posting.paid_with and connection.account_for(posting.paid_with)
    return wording.ledger_steps(
        posting,
        connection.ledger,
        as_draft=connection.as_drafts,
        new_supplier=not linked.exists(),
        paid_from=str(paid_from or ""),
        original=bill.document.name if bill.document else "",
    )


def books_of(business: Business) -> Books:
    chart = Chart.of(business)
    return Books(
        reclaims_tax=business.reclaims_tax,
        accounts={
            each.pk: PostedAccount(each.pk, each.code, each.name)
            for each in chart.accounts.values()
            if not each.archived
        },
        tax_codes={
            each.pk: PostedTaxCode(each.pk, each.code, each.name, each.rate, each.reverse_charge)
            for each in chart.tax_codes.values()
            if not each.archived
        },
        tracking={
            each.pk: PostedTracking(each.pk, each.category, each.name)
            for each in chart.tracking.values()
            if not each.archived
        },
        lock_date=lock_date(business),
    )
