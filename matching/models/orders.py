from decimal import Decimal
from typing import ClassVar

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.urls import reverse

from invoices.models import Account, Bill, Supplier, TaxCode
from invoices.models.fields import ExactDecimalField
from tenants.models import BusinessManager, BusinessRecord, Member

FROM_A_LEDGER = ~models.Q(ledger_id="")


class Order(BusinessRecord):
    """A purchase order."""

    number = models.TextField()
    # `number_key(number)`.
    number_key = models.TextField()
    date = models.DateField()
    supplier = models.ForeignKey(Supplier, models.RESTRICT, related_name="orders")
    currency = models.CharField(max_length=3)
    closed = models.BooleanField(default=False)
    # By published bills. It is stored so that finished orders cost a search nothing.
    billed_in_full = models.BooleanField(default=False)
    ledger_id = models.CharField(max_length=100, blank=True)

    class Meta:
        indexes = [models.Index(fields=["business", "number_key"])]
        constraints = [
            models.UniqueConstraint(
                fields=["business", "number"], condition=~FROM_A_LEDGER, name="order_number"
            ),
            models.UniqueConstraint(
                fields=["business", "ledger_id"], condition=FROM_A_LEDGER, name="order_ledger_id"
            ),
        ]

    def __str__(self) -> str:
        return self.number

    def get_absolute_url(self) -> str:
        return reverse("order", args=[self.business.slug, self.pk])


class OrderLine(BusinessRecord):
    order = models.ForeignKey(Order, models.CASCADE, related_name="lines")
    position = models.PositiveIntegerField()
    description = models.TextField()
    sku = models.TextField(blank=True)
    unit = models.TextField(blank=True)
    quantity = ExactDecimalField()
    # Without tax, and after any discount.
    unit_price = ExactDecimalField()
    # A service is billed without a goods receipt.
    is_service = models.BooleanField(default=False)
    # The quantity on bills that did not come through Ledgerlane.
    billed_elsewhere = ExactDecimalField(default=Decimal(0))
    account = models.ForeignKey(Account, models.RESTRICT, null=True, related_name="+")
    tax_code = models.ForeignKey(TaxCode, models.RESTRICT, null=True, related_name="+")
    tracking_ids = ArrayField(models.BigIntegerField(), default=list)
    ledger_id = models.CharField(max_length=100, blank=True)

    class Meta:
        ordering = ["order_id", "position"]

    def __str__(self) -> str:
        return self.description


class GoodsReceipt(BusinessRecord):
    """So much of one order line arrived, in that line's unit. A return is negative."""

    line = models.ForeignKey(OrderLine, models.CASCADE, related_name="receipts")
    date = models.DateField()
    quantity = ExactDecimalField()
    reference = models.TextField(blank=True)
    ledger_id = models.CharField(max_length=100, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["business", "ledger_id"], condition=FROM_A_LEDGER, name="receipt_ledger_id"
            )
        ]

    def __str__(self) -> str:
        return f"receipt of {self.quantity} on {self.date}"


class OrderLinkQuerySet(models.QuerySet["OrderLink"]):
    def standing(self) -> "OrderLinkQuerySet":
        return self.exclude(bill__state=Bill.State.REJECTED)

    def published(self) -> "OrderLinkQuerySet":
        return self.filter(bill__state=Bill.State.PUBLISHED)


OrderLinkManager = BusinessManager.from_queryset(OrderLinkQuerySet)


class OrderLink(BusinessRecord):
    """What a line of a bill takes from a line of an order, as of the bill's last checks."""

    bill = models.ForeignKey(Bill, models.CASCADE, related_name="order_links")
    position = models.PositiveIntegerField()
    line = models.ForeignKey(OrderLine, models.CASCADE, related_name="links")
    # In the order line's unit. A credit note gives back, so its quantity is negative.
    quantity = ExactDecimalField()
    # What other bills had taken. If that changes, this bill is checked again.
    billed_before = ExactDecimalField()
    # A suspected copy, or another supplier's bill, keeps nothing from others until it is approved.
    reserves = models.BooleanField(default=True)
    # The codes of the findings about this pair of lines.
    differences = ArrayField(models.CharField(max_length=30), default=list)

    objects: ClassVar[OrderLinkManager["OrderLink"]] = OrderLinkManager()

    def __str__(self) -> str:
        return f"line {self.position} to {self.line}"


class Pairing(BusinessRecord):
    """A reviewer's choice of order line, or of none. It lapses if the bill's line is reworded."""

    bill = models.ForeignKey(Bill, models.CASCADE, related_name="pairings", db_index=False)
    position = models.PositiveIntegerField()
    description = models.TextField(blank=True)
    line = models.ForeignKey(OrderLine, models.CASCADE, null=True, related_name="+")
    by = models.ForeignKey(Member, models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["bill", "position"], name="one_pairing")]

    def __str__(self) -> str:
        return f"line {self.position} to {self.line or 'no order line'}"
