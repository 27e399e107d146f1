"""The tolerances in force for a supplier."""

from dataclasses import fields

from django.db.models import Q

from invoices.models import Supplier
from matching.checks.books import Limits
from matching.models import GoodsReceipt, Tolerance
from tenants.models import Business


def limits_for(business: Business, suppliers: list[Supplier]) -> Limits:
    """Each value comes from the nearest level that sets it. `suppliers` is one's whole family."""
    rows = Tolerance.objects.filter(
        Q(business=None) | Q(business=business, supplier=None) | Q(supplier__in=suppliers)
    )
    head = suppliers[0].pk if suppliers else None
    values = {
        field.name: value
        for row in sorted(
            rows, key=lambda x: (bool(x.business_id), bool(x.supplier_id), x.supplier_id == head)
        )
        for field in fields(Limits)
        if (value := getattr(row, field.name)) is not None
    }
    if "needs_receipts" not in values:
        values["needs_receipts"] = GoodsReceipt.objects.filter(business=business).exists()
    return Limits(**values)
