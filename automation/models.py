from functools import cached_property
from typing import ClassVar

from django.db import models
from pydantic import TypeAdapter

from automation.postings import Posting
from invoices.models import Bill
from tenants.models import AppendOnly, BusinessManager, BusinessRecord, Member

POSTING_JSON = TypeAdapter(Posting)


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
    def in_register(self) -> "OutboxEntryQuerySet":
        return self.filter(state=OutboxEntry.State.SENT)

    def unexported(self) -> "OutboxEntryQuerySet":
        return self.in_register().filter(batch=None)


OutboxEntryManager = BusinessManager.from_queryset(OutboxEntryQuerySet)


class OutboxEntry(BusinessRecord):
    """An approved posting, on its way to the books or in them."""

    class State(models.TextChoices):
        WAITING = "waiting"
        WITHDRAWN = "withdrawn"
        SENT = "sent"

    bill = models.ForeignKey(Bill, models.CASCADE, related_name="outbox_entries")
    revision = models.PositiveIntegerField()
    payload = models.JSONField()
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    batch = models.ForeignKey(ExportBatch, models.RESTRICT, null=True, related_name="entries")
    created_at = models.DateTimeField(auto_now_add=True)

    objects: ClassVar[OutboxEntryManager["OutboxEntry"]] = OutboxEntryManager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["bill", "revision"],
                condition=~models.Q(state="withdrawn"),
                name="published_once",
            )
        ]

    def __str__(self) -> str:
        return f"{self.posting.supplier} {self.posting.number}"

    @cached_property
    def posting(self) -> Posting:
        return POSTING_JSON.validate_python(self.payload)
