import secrets
from collections.abc import Sequence
from enum import StrEnum
from functools import cached_property
from typing import ClassVar

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone
from pydantic import TypeAdapter

from automation.ledgers.values import LedgerBill
from automation.models.connections import Connection, SharedRecord
from automation.postings import PaymentPosting, Posting
from invoices.models import Bill, Payment, Supplier
from tenants.models import AppendOnly, BusinessManager, BusinessRecord, Member

POSTING_JSON = TypeAdapter(Posting)
PAYMENT_JSON = TypeAdapter(PaymentPosting)
LEDGER_BILL_JSON = TypeAdapter(LedgerBill)


def new_marker() -> str:
    return f"LL-{secrets.token_hex(8)}"


class Remedy(models.TextChoices):
    """What a reviewer can do about an entry."""

    SAME = "same", "It is the same: attach to it"
    RETRY = "retry", "Retry"
    ANYWAY = "anyway", "Send it anyway"
    ADJUST = "adjust", "Post an adjustment instead"
    DISCARD = "discard", "Keep the ledger's version"
    REGISTER = "register", "Put it in the register instead"
    ACCEPT = "accept", "Accept the difference"


class Obstacle(StrEnum):
    """Why an entry failed, where that offers a remedy of its own."""

    TWIN = "twin"
    ORDER = "order"
    EDITED = "edited"
    PAID = "paid"
    SETTLED = "settled"
    UNMAPPED = "unmapped"


class ExportBatch(AppendOnly, BusinessRecord):
    """The entries that were new to the register when someone exported it."""

    # Counts from 1 within the business.
    number = models.PositiveIntegerField()
    exported_by = models.ForeignKey(Member, models.PROTECT, related_name="+")

    class Meta(AppendOnly.Meta):
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["business", "number"], name="batch_number")]

    def __str__(self) -> str:
        return f"batch {self.number}"


class OutboxEntryQuerySet(models.QuerySet["OutboxEntry"]):
    def standing(self) -> "OutboxEntryQuerySet":
        return self.exclude(state__in=[OutboxEntry.State.WITHDRAWN, OutboxEntry.State.DELETED])

    def unsent(self) -> "OutboxEntryQuerySet":
        return self.standing().exclude(state=OutboxEntry.State.SENT)

    def standing_for(
        self, connection: Connection, records: Sequence[LedgerBill]
    ) -> dict[str, "OutboxEntry"]:
        """By ref, or by marker while the ref is unknown: a copy keeps the marker."""
        by_ref = models.Q(ref__in=[each.ref for each in records])
        by_marker = models.Q(marker__in=[each.marker for each in records], ref="")
        entries = self.standing().filter(by_ref | by_marker, connection=connection)
        return {each.ref or each.marker: each for each in entries}

    def for_bills(self) -> "OutboxEntryQuerySet":
        return self.filter(payment=None)

    def for_payments(self) -> "OutboxEntryQuerySet":
        return self.exclude(payment=None)

    def in_register(self) -> "OutboxEntryQuerySet":
        return self.filter(state=OutboxEntry.State.SENT, connection=None)

    def unexported(self) -> "OutboxEntryQuerySet":
        return self.in_register().filter(batch=None)


OutboxEntryManager = BusinessManager.from_queryset(OutboxEntryQuerySet)


class OutboxEntry(SharedRecord):
    """An approved posting or a confirmed payment, on its way to the books or in them."""

    class Kind(models.TextChoices):
        BILL = "bill"
        AMENDMENT = "amendment"
        ADJUSTMENT = "adjustment"
        PAYMENT = "payment"
        FEE = "fee", "Bank fee"
        EXCHANGE = "exchange", "Exchange difference"
        WRITE_OFF = "write_off", "Write-off"
        OVERPAID = "overpaid", "Overpayment"

    class State(models.TextChoices):
        WAITING = "waiting"
        SENDING = "sending"
        SENT = "sent"
        FAILED = "failed"
        WITHDRAWN = "withdrawn"
        DELETED = "deleted", "Deleted in the ledger"

    kind = models.CharField(max_length=10, choices=Kind, default=Kind.BILL)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    bill = models.ForeignKey(Bill, models.CASCADE, null=True, related_name="outbox_entries")
    revision = models.PositiveIntegerField(default=0)
    payment = models.ForeignKey(Payment, models.RESTRICT, null=True, related_name="outbox_entries")
    supplier = models.ForeignKey(Supplier, models.RESTRICT, null=True, related_name="+")
    payload = models.JSONField()
    # On a bill's own entry: the posting that the books hold after corrections, if there were any.
    corrected = models.JSONField(null=True)
    batch = models.ForeignKey(ExportBatch, models.RESTRICT, null=True, related_name="entries")
    created_at = models.DateTimeField(auto_now_add=True)
    sent_at = models.DateTimeField(null=True)

    # None for an entry in the purchase register.
    connection = models.ForeignKey(Connection, models.RESTRICT, null=True, related_name="entries")
    # Goes into the ledger with the entry, so that it can be found there after a lost reply.
    marker = models.CharField(max_length=20, default=new_marker, unique=True)
    ref = models.CharField(max_length=200, blank=True)
    # When a request to create it left, for as long as the outcome is unknown.
    in_doubt_since = models.DateTimeField(null=True)
    # The ledger already held it, so only the document was attached.
    adopted = models.BooleanField(default=False)
    due_at = models.DateTimeField(default=timezone.now)
    # How often it has been declined or retried by a person. Each round has its own idempotency key.
    round = models.PositiveIntegerField(default=0)
    attempts = models.PositiveIntegerField(default=0)
    # Requests that have gone unanswered since the ledger was last tried with something else.
    silences = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)
    # An `Obstacle`, perhaps with a space and a ref, and those that a person has overruled.
    obstacle = models.CharField(max_length=220, blank=True)
    overruled = ArrayField(models.CharField(max_length=220), default=list)
    # What the ledger last showed, and where that differed from what was approved.
    read_back = models.JSONField(null=True)
    differences = models.JSONField(default=list)
    differences_accepted = models.BooleanField(default=False)

    objects: ClassVar[OutboxEntryManager["OutboxEntry"]] = OutboxEntryManager()

    class Meta:
        indexes = [
            models.Index(fields=["connection", "state", "due_at"]),
            models.Index(fields=["connection", "ref"]),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["bill"],
                condition=models.Q(kind="bill") & ~models.Q(state__in=["withdrawn", "deleted"]),
                name="published_once",
            ),
            models.UniqueConstraint(
                fields=["payment", "kind"],
                condition=~models.Q(state__in=["withdrawn", "deleted"]),
                name="paid_once",
            ),
        ]

    def __str__(self) -> str:
        if self.payment_id:
            payee = self.paying.supplier or self.paying.reference
            return f"{self.get_kind_display()} to {payee} on {self.paying.date}"
        return f"{self.posting.supplier} {self.posting.number}"

    @cached_property
    def posting(self) -> Posting:
        return POSTING_JSON.validate_python(self.payload)

    @cached_property
    def paying(self) -> PaymentPosting:
        return PAYMENT_JSON.validate_python(self.payload)

    @property
    def booked(self) -> Posting:
        return POSTING_JSON.validate_python(self.corrected or self.payload)

    @property
    def seen(self) -> LedgerBill | None:
        return LEDGER_BILL_JSON.validate_python(self.read_back) if self.read_back else None

    @property
    def may_be_in_ledger(self) -> bool:
        return bool(self.ref or self.in_doubt_since)

    @property
    def remedies(self) -> list[Remedy]:
        if self.state == self.State.SENT:
            return [Remedy.ACCEPT] if self.differences and not self.differences_accepted else []
        obstacle, untouched = self.obstacle.partition(" ")[0], not self.may_be_in_ledger
        amends = self.kind == self.Kind.AMENDMENT
        offered = {
            Remedy.SAME: obstacle == Obstacle.TWIN,
            Remedy.RETRY: obstacle != Obstacle.EDITED,
            Remedy.ANYWAY: obstacle
            in (Obstacle.TWIN, Obstacle.ORDER, Obstacle.EDITED, Obstacle.PAID),
            Remedy.ADJUST: obstacle == Obstacle.SETTLED,
            Remedy.DISCARD: amends and untouched,
            Remedy.REGISTER: not amends and untouched and self.kind != self.Kind.BILL,
        }
        failed = self.state == self.State.FAILED
        return [remedy for remedy, applies in offered.items() if applies and failed]

    @property
    def can_go_back(self) -> bool:
        """To a reviewer, to be edited."""
        failed = (self.kind, self.state) == (self.Kind.BILL, self.State.FAILED)
        return failed and not self.may_be_in_ledger
