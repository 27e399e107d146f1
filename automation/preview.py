"""The posting that approving a bill would publish."""

from automation.postings import (
    Books,
    PostedAccount,
    PostedTaxCode,
    PostedTracking,
    Posting,
    posting_of,
)
from invoices.chart import Chart, lock_date
from invoices.models import Bill
from tenants.models import Business


def preview(bill: Bill) -> Posting:
    """Raises NotPostable."""
    supplier = bill.supplier.name if bill.supplier else bill.supplier_name
    return posting_of(bill.content(), supplier=supplier, books=books_of(bill.business))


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
