from functools import cached_property

from django.db import models
from pydantic import TypeAdapter

from invoices.models import Bill
from matching.findings import Finding
from tenants.models import AppendOnly, BusinessRecord, Member

FINDINGS_JSON = TypeAdapter(tuple[Finding, ...])


class Decision(AppendOnly, BusinessRecord):
    """The lane that one revision of a bill was given, and why."""

    bill = models.ForeignKey(Bill, models.CASCADE, related_name="decisions")
    revision = models.PositiveIntegerField()
    lane = models.CharField(max_length=10)
    reasons = models.JSONField()
    stored_findings = models.JSONField()

    def __str__(self) -> str:
        return f"{self.lane} for revision {self.revision}"

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        return FINDINGS_JSON.validate_python(self.stored_findings)


class Review(BusinessRecord):
    """Where a bill stands with the firm: what the queue needs to know of it."""

    bill = models.OneToOneField(Bill, models.CASCADE, related_name="review")
    decision = models.ForeignKey(Decision, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"review of {self.bill}"


class Verdict(AppendOnly, BusinessRecord):
    """What a person made of one revision of a bill."""

    class Kind(models.TextChoices):
        APPROVE = "approve", "approved"
        REJECT = "reject", "rejected"
        WITHDRAW = "withdraw", "took back the verdict on"

    bill = models.ForeignKey(Bill, models.CASCADE, related_name="verdicts")
    revision = models.PositiveIntegerField()
    reviewer = models.ForeignKey(Member, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    note = models.TextField(blank=True)

    class Meta(AppendOnly.Meta):
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.reviewer} {self.get_kind_display()} revision {self.revision}"
