from dataclasses import fields
from functools import cached_property
from typing import ClassVar

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.urls import reverse
from pydantic import TypeAdapter

from invoices.content import BillContent, CodedBy, LineContent, PaidWith
from invoices.models.chart import Account, TaxCode
from invoices.models.documents import Document
from invoices.models.fields import ExactDecimalField
from invoices.models.suppliers import Supplier
from invoices.reading.values import Box, Kind, Reading
from tenants.models import AppendOnly, BusinessManager, BusinessRecord, Member
from tenants.refusals import Conflict

CONTENT_JSON = TypeAdapter(BillContent)
READING_JSON = TypeAdapter(Reading)
HEADER_FIELDS = [field.name for field in fields(BillContent) if field.name != "lines"]
LINE_FIELDS = [field.name for field in fields(LineContent)]

KINDS = [
    (Kind.INVOICE.value, "Invoice"),
    (Kind.CREDIT_NOTE.value, "Credit note"),
    (Kind.RECEIPT.value, "Receipt"),
    (Kind.OTHER.value, "Not a bill"),
]
PAYMENT_METHODS = [
    (PaidWith.BANK.value, "Bank"),
    (PaidWith.CARD.value, "Card"),
    (PaidWith.CASH.value, "Cash"),
    (PaidWith.OWNER.value, "The owner's own money"),
]


class BillQuerySet(models.QuerySet["Bill"]):
    def from_documents(self) -> "BillQuerySet":
        return self.filter(source=Bill.Source.DOCUMENT)

    def awaiting_verdict(self) -> "BillQuerySet":
        return self.filter(state__in=[Bill.State.NEEDS_REVIEW, Bill.State.BLOCKED])

    def unsettled(self) -> "BillQuerySet":
        return self.filter(state__in=Bill.UNSETTLED)

    def standing(self) -> "BillQuerySet":
        """Bills that are in the books, or may yet be."""
        return self.exclude(state=Bill.State.REJECTED).exclude(kind=Kind.OTHER)

    def lock(self, bill_id: int, *, revision: int | None = None) -> "Bill":
        """Holds the bill until the transaction ends, if it is still as the caller last saw it."""
        bill = (
            self.select_for_update(of=["self"])
            .select_related("business")
            .filter(pk=bill_id)
            .first()
        )
        if bill is None:
            state = Bill.objects.get(pk=bill_id).get_state_display().lower()
            raise Conflict(f"That cannot be done to this bill now. Its state is: {state}.")
        if revision is not None and revision != bill.revision:
            raise Conflict("This bill has been changed since you opened it. Look at it again.")
        return bill


BillManager = BusinessManager.from_queryset(BillQuerySet)


class Bill(BusinessRecord):
    """An invoice, credit note or receipt, as of its latest revision. See `BillContent`."""

    class State(models.TextChoices):
        CHECKING = "checking"
        NEEDS_REVIEW = "needs_review", "Needs review"
        BLOCKED = "blocked"
        APPROVED = "approved"
        PUBLISHING = "publishing"
        PUBLISHED = "published"
        PUBLISH_FAILED = "publish_failed", "Publish failed"
        REJECTED = "rejected"

    class Source(models.TextChoices):
        DOCUMENT = "document"
        HISTORY = "history"
        LEDGER = "ledger"

    UNSETTLED = (State.CHECKING, State.NEEDS_REVIEW, State.BLOCKED)

    source = models.CharField(max_length=10, choices=Source, default=Source.DOCUMENT)
    state = models.CharField(max_length=20, choices=State, default=State.CHECKING)
    # 0 for a bill that came already booked, and has never been revised.
    revision = models.PositiveIntegerField(default=0)
    document = models.ForeignKey(Document, models.RESTRICT, null=True, related_name="bills")
    as_read = models.JSONField(null=True)
    # Held back from approval and from payment, with a note that says why.
    disputed = models.BooleanField(default=False)
    # False where the terms of the ledger that it came from bar training a model on it.
    may_teach = models.BooleanField(default=True)
    created_at = models.DateTimeField(auto_now_add=True)

    kind = models.CharField(max_length=12, choices=KINDS, default=Kind.INVOICE.value)
    supplier = models.ForeignKey(Supplier, models.RESTRICT, null=True, related_name="bills")
    supplier_name = models.TextField(blank=True)
    supplier_tax_number = models.TextField(blank=True)
    addressee = models.TextField(blank=True)
    number = models.TextField(blank=True)
    # `number_key(number)`.
    number_key = models.TextField(blank=True)
    date = models.DateField(null=True)
    other_date = models.DateField(null=True)
    due_date = models.DateField(null=True)
    posting_date = models.DateField(null=True)
    po_number = models.TextField(blank=True)
    currency = models.TextField(blank=True)
    exchange_rate = ExactDecimalField(null=True)
    rate_source = models.TextField(blank=True)
    net = ExactDecimalField(null=True)
    tax = ExactDecimalField(null=True)
    rounding = ExactDecimalField(null=True)
    total = ExactDecimalField(null=True)
    paid = ExactDecimalField(null=True)
    paid_with = models.CharField(max_length=10, choices=PAYMENT_METHODS, null=True)  # noqa: DJ001
    reverse_charge = models.BooleanField(default=False)
    iban = models.TextField(blank=True)
    bank_code = models.TextField(blank=True)
    bank_account = models.TextField(blank=True)

    objects: ClassVar[BillManager["Bill"]] = BillManager()

    class Meta:
        indexes = [
            models.Index(fields=["business", "state"]),
            models.Index(fields=["business", "number_key"]),
            models.Index(fields=["supplier", "date"]),
        ]

    def __str__(self) -> str:
        return f"{self.supplier_name or 'Unknown supplier'} {self.number}".strip()

    def get_absolute_url(self) -> str:
        return reverse("bill", args=[self.business.slug, self.pk])

    @cached_property
    def reading(self) -> Reading | None:
        """The bill as it was read, with each value's page and box. Edits do not change it."""
        return READING_JSON.validate_python(self.as_read) if self.as_read else None

    def content(self) -> BillContent:
        header = {name: getattr(self, name) for name in HEADER_FIELDS}
        header |= {
            "kind": Kind(self.kind),
            "paid_with": self.paid_with and PaidWith(self.paid_with),
        }
        return BillContent(**header, lines=tuple(line.content() for line in self.lines.all()))


class BillLine(BusinessRecord):
    """See `LineContent`. Each revision replaces a bill's lines, so refer to one by its position."""

    bill = models.ForeignKey(Bill, models.CASCADE, related_name="lines", db_index=False)
    position = models.PositiveIntegerField()
    description = models.TextField(blank=True)
    net = ExactDecimalField()
    quantity = ExactDecimalField(null=True)
    unit_price = ExactDecimalField(null=True)
    tax_rate = ExactDecimalField(null=True)
    sku = models.TextField(blank=True)
    unit = models.TextField(blank=True)
    po_number = models.TextField(blank=True)
    is_charge = models.BooleanField(default=False)
    box = models.JSONField(null=True)
    account = models.ForeignKey(Account, models.RESTRICT, null=True, related_name="+")
    tax_code = models.ForeignKey(TaxCode, models.RESTRICT, null=True, related_name="+")
    tracking_ids = ArrayField(models.BigIntegerField(), default=list)
    coded_by = models.CharField(max_length=10, null=True)  # noqa: DJ001

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["bill", "position"], name="bill_line")]

    def __str__(self) -> str:
        return f"line {self.position}"

    def content(self) -> LineContent:
        values = {name: getattr(self, name) for name in LINE_FIELDS}
        values["box"] = self.box and Box(*self.box)
        values["tracking_ids"] = tuple(self.tracking_ids)
        values["coded_by"] = self.coded_by and CodedBy(self.coded_by)
        return LineContent(**values)


class Revision(AppendOnly, BusinessRecord):
    """All that a bill said at one time."""

    bill = models.ForeignKey(Bill, models.CASCADE, related_name="revisions", db_index=False)
    number = models.PositiveIntegerField()
    # None when Ledgerlane read or coded it.
    author = models.ForeignKey(Member, models.PROTECT, null=True, related_name="+")
    snapshot = models.JSONField()

    class Meta(AppendOnly.Meta):
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["bill", "number"], name="bill_revision")]

    def __str__(self) -> str:
        return f"revision {self.number}"

    def content(self) -> BillContent:
        return CONTENT_JSON.validate_python(self.snapshot)
