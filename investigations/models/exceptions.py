from functools import cached_property
from typing import ClassVar

from django.contrib.postgres.fields import ArrayField
from django.db import models
from pydantic import TypeAdapter

from investigations.models.lines import CAUSES, BankLine, Category
from investigations.reconciling.values import Settlement
from invoices.models import Question
from tenants.models import AppendOnly, BusinessManager, BusinessRecord, Member

SETTLEMENT_JSON = TypeAdapter(Settlement)


class Batch(BusinessRecord):
    """Exceptions that were investigated together, under one cap on the model's cost."""

    cap = models.DecimalField(max_digits=10, decimal_places=2)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"investigations {self.pk}"


class ExceptionQuerySet(models.QuerySet["PaymentException"]):
    def unresolved(self) -> "ExceptionQuerySet":
        return self.exclude(state=PaymentException.State.CLOSED).select_related("line")

    def awaiting_verdict(self) -> "ExceptionQuerySet":
        return self.filter(state=PaymentException.State.OPEN)

    def uninvestigated(self) -> "ExceptionQuerySet":
        return self.awaiting_verdict().filter(outcome="")


ExceptionManager = BusinessManager.from_queryset(ExceptionQuerySet)


class PaymentException(BusinessRecord):
    """A payment that matching could not close, and what its investigation came to."""

    class State(models.TextChoices):
        OPEN = "open", "To judge"
        WAITING = "waiting", "Waiting for the bill"
        REJECTED = "rejected", "Unexplained"
        CLOSED = "closed"

    class Outcome(models.TextChoices):
        EXPLAINED = "explained"
        UNKNOWN = "unknown"
        CAP_REACHED = "cap_reached", "Cap reached"
        MODEL_FAILED = "model_failed", "Model failed"

    line = models.OneToOneField(BankLine, models.CASCADE, related_name="exception")
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    batch = models.ForeignKey(Batch, models.RESTRICT, null=True, related_name="exceptions")
    # Both are empty until it has been investigated.
    outcome = models.CharField(max_length=12, choices=Outcome, blank=True)
    cause = models.CharField(max_length=20, choices=CAUSES, blank=True)
    by_model = models.BooleanField(default=False)
    drafts_deleted = models.PositiveIntegerField(default=0)
    # Of the context pack. When the books change it, the line is investigated again.
    digest = models.CharField(max_length=32, blank=True)
    question = models.ForeignKey(Question, models.RESTRICT, null=True, related_name="+")

    objects: ClassVar[ExceptionManager["PaymentException"]] = ExceptionManager()

    class Meta:
        verbose_name = "exception"
        indexes = [models.Index(fields=["business", "state", "outcome"])]

    def __str__(self) -> str:
        return str(self.line)

    def get_absolute_url(self) -> str:
        return self.line.get_absolute_url()

    @property
    def verdict(self) -> "Verdict | None":
        """The one that stands."""
        return max(self.verdicts.all(), key=lambda each: each.pk, default=None)


class Hypothesis(BusinessRecord):
    """Only `investigating.runner` writes one, and only after the ground check."""

    exception = models.ForeignKey(PaymentException, models.CASCADE, related_name="hypotheses")
    rank = models.PositiveSmallIntegerField()
    cause = models.CharField(max_length=20, choices=CAUSES)
    statement = models.TextField()
    confidence = models.FloatField()
    # Citations, as "bill:41".
    evidence = ArrayField(models.CharField(max_length=40))
    # The `Settlement` that confirming it would make.
    plan = models.JSONField()

    class Meta:
        ordering = ["rank"]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(evidence__len__gt=0, evidence__0__isnull=False)
                & models.Q(evidence__0__regex=r"^[a-z]+:[0-9]+$"),
                name="hypothesis_has_evidence",
            ),
            models.UniqueConstraint(fields=["exception", "rank"], name="hypothesis_rank"),
        ]

    def __str__(self) -> str:
        return self.statement

    @cached_property
    def settlement(self) -> Settlement:
        return SETTLEMENT_JSON.validate_python(self.plan)


class Verdict(AppendOnly, BusinessRecord):
    """A person's judgement, with the hypotheses that were before them."""

    class Kind(models.TextChoices):
        CONFIRM = "confirm", "Confirmed"
        CORRECT = "correct", "Corrected"
        REJECT = "reject", "Rejected"
        NOT_SUPPLIER = "not_supplier", "Not for suppliers"

    exception = models.ForeignKey(PaymentException, models.CASCADE, related_name="verdicts")
    kind = models.CharField(max_length=12, choices=Kind)
    cause = models.CharField(max_length=20, choices=CAUSES, blank=True)
    category = models.CharField(max_length=10, choices=Category, blank=True)
    # `bank_text.payee` of the line, by which like verdicts are found.
    payee = models.TextField(blank=True)
    note = models.TextField(blank=True)
    shown = models.JSONField()
    plan = models.JSONField()
    reviewer = models.ForeignKey(Member, models.PROTECT, related_name="+")
    supersedes = models.OneToOneField("self", models.CASCADE, null=True, related_name="successor")

    class Meta(AppendOnly.Meta):
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["exception"], condition=models.Q(supersedes=None), name="one_first_verdict"
            )
        ]

    def __str__(self) -> str:
        detail = self.get_cause_display() or self.get_category_display()
        return f"{self.get_kind_display()}: {detail.lower()}" if detail else self.get_kind_display()

    @property
    def settlement(self) -> Settlement:
        return SETTLEMENT_JSON.validate_python(self.plan)
