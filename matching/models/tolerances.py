from decimal import Decimal
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from invoices.models import Supplier
from matching.checks.books import Limits
from tenants.models import Business

USUAL = Limits()


def _limit(label: str, text: str, usual: Decimal, *, least: int = 0, most: int) -> dict[str, Any]:
    return {
        "verbose_name": label,
        "help_text": f"{text} If no level sets it, it is {usual}.",
        "validators": [MinValueValidator(least), MaxValueValidator(most)],
        "max_digits": 12,
        "decimal_places": 2,
        "null": True,
        "blank": True,
    }


class Tolerance(models.Model):
    """For the firm, a business or one of its suppliers. An empty value comes from the level above.

    The firm's row has no business, so this is not a `BusinessRecord`.
    """

    business = models.ForeignKey(
        Business,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="+",
        help_text="Leave it empty to set the firm's defaults.",
    )
    supplier = models.ForeignKey(
        Supplier,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="+",
        help_text="Leave it empty for all of the business's suppliers.",
    )
    price_percent = models.DecimalField(
        **_limit(
            "price, percent",
            "How far a unit price may be from the order's.",
            USUAL.price_percent,
            most=100,
        )
    )
    price_amount = models.DecimalField(
        **_limit(
            "price, amount",
            "The most that such differences may add to one bill, in the business's currency.",
            USUAL.price_amount,
            most=10**9,
        )
    )
    quantity_percent = models.DecimalField(
        **_limit(
            "quantity, percent",
            "How far the quantity billed may exceed what was ordered or received.",
            USUAL.quantity_percent,
            most=100,
        )
    )
    quantity_amount = models.DecimalField(
        **_limit(
            "quantity, amount",
            "The most that such an excess may be worth on one line.",
            USUAL.quantity_amount,
            most=10**9,
        )
    )
    charges_amount = models.DecimalField(
        **_limit(
            "freight and fees, amount",
            "How much a bill may charge for freight and fees that are not on the order.",
            USUAL.charges_amount,
            most=10**9,
        )
    )
    unusual_multiple = models.DecimalField(
        **_limit(
            "unusual amount, multiple",
            "A bill with no order is unusual above this many times the supplier's median.",
            USUAL.unusual_multiple,
            least=1,
            most=1000,
        )
    )
    needs_receipts = models.BooleanField(
        "goods need a receipt",
        null=True,
        blank=True,
        help_text="If no level sets it, they do once the business has recorded any goods receipt.",
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["business", "supplier"],
                nulls_distinct=False,
                name="one_tolerance",
                violation_error_message="This level already has tolerances. Change those.",
            )
        ]

    def __str__(self) -> str:
        return f"tolerances for {self.supplier or self.business or 'the firm'}"

    def clean(self) -> None:
        if self.supplier and self.business_id not in (None, self.supplier.business_id):
            raise ValidationError(f"{self.supplier} is a supplier of another business.")
        if self.supplier:
            self.business_id = self.supplier.business_id
