from django.db import models
from django.urls import reverse

from invoices.models import Supplier
from invoices.models.fields import ExactDecimalField
from tenants.models import BusinessRecord


class SupplierStatement(BusinessRecord):
    """A supplier's account of what it has billed and been paid. It changes nothing in the books."""

    # None until it is known whose it is.
    supplier = models.ForeignKey(Supplier, models.RESTRICT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"statement from {self.supplier or 'an unknown supplier'}"

    def get_absolute_url(self) -> str:
        return reverse("supplier-statement", args=[self.business.slug, self.pk])


class StatementEntry(BusinessRecord):
    statement = models.ForeignKey(SupplierStatement, models.CASCADE, related_name="entries")
    date = models.DateField()
    reference = models.TextField(blank=True)
    description = models.TextField(blank=True)
    # A charge is positive. A credit note or a payment is negative.
    amount = ExactDecimalField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.reference} {self.amount}"
