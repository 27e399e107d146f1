"""What a bill's lines can be coded to."""

from decimal import Decimal

from django.core.validators import MinValueValidator
from django.db import models

from invoices.models.fields import ExactDecimalField
from tenants.models import BusinessRecord
from tenants.places import currencies


class TaxCode(BusinessRecord):
    code = models.CharField(max_length=100)
    name = models.CharField(max_length=200)
    rate = ExactDecimalField(help_text="In percent.")
    reverse_charge = models.BooleanField(
        default=False, help_text="The supplier charges no tax, and the business accounts for it."
    )
    xero_name = models.CharField(
        "name in Xero", max_length=200, blank=True, help_text="For export files, if it differs."
    )
    quickbooks_name = models.CharField(
        "name in QuickBooks",
        max_length=200,
        blank=True,
        help_text="For export files, if it differs.",
    )
    archived = models.BooleanField(default=False)

    class Meta:
        ordering = ["reverse_charge", "-rate", "pk"]
        constraints = [models.UniqueConstraint(fields=["business", "code"], name="tax_code_code")]

    def __str__(self) -> str:
        return self.name


class Account(BusinessRecord):
    class Kind(models.TextChoices):
        EXPENSE = "expense"
        ASSET = "asset"
        LIABILITY = "liability"
        EQUITY = "equity"
        INCOME = "income"
        BANK = "bank", "Bank or card"

    # Some ledgers know their accounts by name alone.
    code = models.CharField(max_length=100, blank=True)
    name = models.CharField(max_length=500)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.EXPENSE)
    default_tax_code = models.ForeignKey(
        TaxCode, models.RESTRICT, null=True, blank=True, related_name="+"
    )
    archived = models.BooleanField(default=False)

    class Meta:
        ordering = ["code", "name"]
        constraints = [
            models.UniqueConstraint(
                fields=["business", "code"],
                condition=~models.Q(code=""),
                name="account_code",
                violation_error_message="This business already has an account with this code.",
            ),
            models.UniqueConstraint(
                fields=["business", "name"],
                condition=models.Q(code=""),
                name="account_name",
                violation_error_message="This business already has an account of this name.",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.code} {self.name}".strip()


class TrackingOption(BusinessRecord):
    """One choice in a tracking category: a department, class, job or project."""

    category = models.CharField(max_length=100)
    name = models.CharField(max_length=200)
    archived = models.BooleanField(default=False)

    class Meta:
        ordering = ["category", "name"]
        constraints = [
            models.UniqueConstraint(fields=["business", "category", "name"], name="tracking_option")
        ]

    def __str__(self) -> str:
        return self.name


class LockDate(BusinessRecord):
    date = models.DateField(help_text="Nothing can be booked on or before this day.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["business"], name="one_lock_date")]

    def __str__(self) -> str:
        return f"books locked to {self.date}"


class ExchangeRate(BusinessRecord):
    currency = models.CharField(max_length=3, choices=currencies)
    date = models.DateField(help_text="It serves bills of this date, and for 31 days after.")
    rate = ExactDecimalField(
        validators=[MinValueValidator(Decimal("1e-12"))],
        help_text="Units of the business's currency for one of this.",
    )
    source = models.CharField(max_length=200, help_text="Who published it.")

    class Meta:
        ordering = ["-date", "currency"]
        constraints = [
            models.UniqueConstraint(fields=["business", "currency", "date"], name="one_rate_a_day")
        ]

    def __str__(self) -> str:
        return f"{self.currency} on {self.date}"
