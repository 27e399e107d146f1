from decimal import Decimal
from uuid import uuid4

from django.core.validators import MinValueValidator
from django.db import models
from django.urls import reverse

from investigations.reconciling import bank_text
from investigations.reconciling.values import Cause
from invoices.models import Account, Bill, Payment, Supplier
from invoices.models.fields import ExactDecimalField
from tenants.models import Business, BusinessRecord, Member

CAUSES = [(cause.value, cause.label) for cause in Cause]


class Category(models.TextChoices):
    """What a line is, when it is not for a supplier."""

    WAGES = "wages"
    TAX = "tax"
    TRANSFER = "transfer"
    OTHER = "other"


class PaymentSettings(BusinessRecord):
    start_date = models.DateField(
        null=True,
        blank=True,
        help_text="Earlier bills count as paid, unless they are listed as unpaid at this date. "
        "Leave it empty to start where the imported history does.",
    )
    batch_cap = models.DecimalField(
        "most that a model may cost in one batch",
        max_digits=10,
        decimal_places=2,
        default=Decimal(1),
        validators=[MinValueValidator(Decimal(0))],
    )

    class Meta:
        verbose_name = verbose_name_plural = "payment settings"
        constraints = [models.UniqueConstraint(fields=["business"], name="one_payment_settings")]

    def __str__(self) -> str:
        return "payment settings"

    @classmethod
    def of(cls, business: Business) -> "PaymentSettings":
        return cls.objects.filter(business=business).first() or cls(business=business)


class OpeningBalance(BusinessRecord):
    """What was still owed on a bill at the start date."""

    bill = models.OneToOneField(Bill, models.CASCADE, related_name="opening_balance")
    outstanding = ExactDecimalField()

    def __str__(self) -> str:
        return f"{self.outstanding} on {self.bill}"


class Rule(BusinessRecord):
    """What people keep deciding about one payee's lines: a cause, or that it is no supplier."""

    class State(models.TextChoices):
        PROPOSED = "proposed"
        ACCEPTED = "accepted"
        RETIRED = "retired"

    # `bank_text.payee` of its lines. A name that a bank cuts in two ways is two payees.
    payee = models.TextField()
    supplier = models.ForeignKey(Supplier, models.RESTRICT, null=True, related_name="+")
    cause = models.CharField(max_length=20, choices=CAUSES, blank=True)
    category = models.CharField(max_length=10, choices=Category, blank=True)
    # The largest fee, difference or discount that was confirmed, which it will not go beyond.
    limit = ExactDecimalField(default=Decimal(0))
    currency = models.CharField(max_length=3)
    verdicts = models.PositiveIntegerField()
    state = models.CharField(max_length=10, choices=State, default=State.PROPOSED)
    decided_by = models.ForeignKey(Member, models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        what = self.get_cause_display() or f"Not for suppliers ({self.category})"
        return f"“{self.payee.upper()}”: {what.lower()}"


class StatementAccount(BusinessRecord):
    """A bank or card account as its statements know it, and the account that it is in the books."""

    name = models.TextField(blank=True)
    # Statements that name no account are told apart by their format and headings.
    layout = models.CharField(max_length=80, blank=True)
    currency = models.CharField(max_length=3)
    account = models.ForeignKey(Account, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.name or 'Unnamed account'} ({self.currency})"


class BankLine(BusinessRecord):
    class State(models.TextChoices):
        NEW = "new", "Reconciling"
        MATCHED = "matched"
        EXCEPTION = "exception"
        EXPLAINED = "explained"
        MONEY_IN = "money_in", "Money in"
        NOT_SUPPLIER = "not_supplier", "Not for suppliers"
        BEFORE_START = "before_start", "Before the start"

    date = models.DateField()
    # Money out is negative.
    amount = ExactDecimalField()
    currency = models.CharField(max_length=3)
    description = models.TextField(blank=True)
    counterparty = models.TextField(blank=True)
    reference = models.TextField(blank=True)
    account = models.TextField(blank=True)
    statement_account = models.ForeignKey(StatementAccount, models.RESTRICT, related_name="lines")
    # For knowing it again: what came with it, its file's format unless that was a table, and more
    # of what that file said.
    batch = models.UUIDField(default=uuid4)
    format = models.CharField(max_length=10, blank=True)
    value_date = models.DateField(null=True)
    balance = ExactDecimalField(null=True)
    state = models.CharField(max_length=12, choices=State, default=State.NEW)
    # How it came to be closed.
    reason = models.TextField(blank=True)
    rule = models.ForeignKey(Rule, models.RESTRICT, null=True, related_name="lines")
    # A person has undone its link, so only a person may link it again.
    by_hand = models.BooleanField(default=False)
    payment = models.OneToOneField(Payment, models.SET_NULL, null=True, related_name="bank_line")
    # The parts of the payment that settle no bill.
    fee = ExactDecimalField(default=Decimal(0))
    exchange_difference = ExactDecimalField(default=Decimal(0))

    class Meta:
        indexes = [
            models.Index(fields=["business", "state"]),
            models.Index(fields=["business", "date"]),
        ]

    def __str__(self) -> str:
        return f"{self.description[:80]} ({abs(self.amount):,.2f} {self.currency}, {self.date})"

    def get_absolute_url(self) -> str:
        return reverse("bank-line", args=[self.business.slug, self.pk])

    @property
    def text(self) -> str:
        others = (self.counterparty, self.reference)
        return " ".join([self.description, *(e for e in others if e not in self.description)])

    @property
    def payee(self) -> str:
        return bank_text.payee(self.counterparty or self.description)

    @property
    def can_unmatch(self) -> bool:
        return self.state in (self.State.MATCHED, self.State.BEFORE_START) or bool(self.rule_id)

    @property
    def paid(self) -> Decimal:
        return -self.amount
