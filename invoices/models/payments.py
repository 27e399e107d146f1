from decimal import Decimal

from django.db import models

from invoices.models.bills import Bill
from invoices.models.fields import ExactDecimalField
from invoices.models.suppliers import Supplier
from tenants.models import BusinessRecord


class Payment(BusinessRecord):
    """Money that went to a supplier, whether the ledger or a bank statement told of it, or both."""

    date = models.DateField()
    # Positive, unless it is a refund.
    amount = ExactDecimalField()
    currency = models.CharField(max_length=3)
    supplier = models.ForeignKey(Supplier, models.RESTRICT, null=True, related_name="payments")
    reference = models.TextField(blank=True)
    # The ledger's own id for it, once it is there.
    ledger_id = models.CharField(max_length=100, blank=True)

    class Meta:
        indexes = [models.Index(fields=["business", "date"])]
        constraints = [
            models.UniqueConstraint(
                fields=["business", "ledger_id"],
                condition=~models.Q(ledger_id=""),
                name="payment_ledger_id",
            )
        ]

    def __str__(self) -> str:
        return f"payment of {self.amount} {self.currency} on {self.date}"


class Allocation(BusinessRecord):
    """How much of a bill a payment settled, or how much of a credit note it used up."""

    payment = models.ForeignKey(Payment, models.CASCADE, related_name="allocations")
    bill = models.ForeignKey(Bill, models.CASCADE, related_name="allocations")
    # In the bill's currency, and positive as the bill's total is.
    amount = ExactDecimalField()
    # What else of the bill is no longer owed, such as a discount for paying early.
    written_off = ExactDecimalField(default=Decimal(0))

    class Meta:
        constraints = [models.UniqueConstraint(fields=["payment", "bill"], name="allocated_once")]

    def __str__(self) -> str:
        return f"{self.amount} to {self.bill}"
