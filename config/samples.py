"""The sample businesses' cases, in the order in which they happen."""

from django.db import transaction
from django.utils import timezone
from django_scopes import scope

from autopilot.coding import samples as coding
from investigations import samples as investigations
from invoices import samples as invoices
from invoices.intake import samples as intake
from matching import samples as matching
from tenants.models import Business

CASES = [
    coding.a_year_of_history,
    invoices.everyday_bills,
    invoices.awkward_documents,
    matching.bills_for_orders,
    intake.emailed_documents,
    intake.bundled_documents,
    investigations.a_month_of_payments,
]


@transaction.atomic
def add_samples() -> None:
    """Does nothing if the firm already has them."""
    if Business.objects.filter(is_sample=True).exists():
        return
    samples = invoices.Samples.create(today=timezone.localdate())
    with scope(business=samples.businesses):
        for case in CASES:
            case(samples)
