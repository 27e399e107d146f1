from functools import cached_property

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.contrib.postgres.search import SearchVectorField
from django.db import models
from pydantic import TypeAdapter

from autopilot.policy.rules import Policy
from autopilot.reasoner import Explanation, compose
from autopilot.router import Inputs, Risk, Route
from invoices.models import Bill
from matching.findings import Code, Finding
from tenants.models import AppendOnly, BusinessRecord, Member

INPUTS_JSON = TypeAdapter(Inputs)
ROUTE_JSON = TypeAdapter(Route)
FINDINGS_JSON = TypeAdapter(tuple[Finding, ...])


class Decision(AppendOnly, BusinessRecord):
    """The lane that one revision of a bill was given. `route(inputs, policy)` gives it again."""

    bill = models.ForeignKey(Bill, models.CASCADE, related_name="decisions")
    revision = models.PositiveIntegerField()
    lane = models.CharField(max_length=10)
    spot_check = models.BooleanField()
    policy_version = models.CharField(max_length=100)
    stored_inputs = models.JSONField()
    stored_policy = models.JSONField()
    stored_route = models.JSONField()

    def __str__(self) -> str:
        return f"{self.lane} for revision {self.revision}"

    @cached_property
    def inputs(self) -> Inputs:
        return INPUTS_JSON.validate_python(self.stored_inputs)

    @cached_property
    def policy(self) -> Policy:
        return Policy.of(self.stored_policy)

    @cached_property
    def route(self) -> Route:
        return ROUTE_JSON.validate_python(self.stored_route)

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        return FINDINGS_JSON.validate_python(self.stored_inputs["findings"])

    @cached_property
    def explanation(self) -> Explanation:
        if hasattr(self, "wording"):
            return Explanation.model_validate(self.wording.explanation)
        return compose(self.inputs)


class Wording(BusinessRecord):
    """A decision's explanation as the firm's model worded it, less what was not borne out."""

    decision = models.OneToOneField(Decision, models.CASCADE, related_name="wording")
    explanation = models.JSONField()

    def __str__(self) -> str:
        return f"wording of {self.decision}"


class Review(BusinessRecord):
    """Where a bill stands with the firm: all that the queue and the dashboard need to know."""

    bill = models.OneToOneField(Bill, models.CASCADE, related_name="review")
    decision = models.ForeignKey(Decision, models.CASCADE, related_name="+")
    risk = models.SmallIntegerField(choices=[(each.value, each.label) for each in Risk])
    scenario = models.CharField(max_length=30, blank=True)
    # The classifier's chance that something is wrong, which orders bills of one risk and due date.
    concern = models.FloatField(default=0)
    codes = ArrayField(models.CharField(max_length=30), default=list)
    # The first lane that held it, or auto if nothing ever needed a person.
    lane = models.CharField(max_length=10)
    assignee = models.ForeignKey(Member, models.PROTECT, null=True, related_name="+")
    opened_at = models.DateTimeField()
    settled_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["opened_at"])]

    def __str__(self) -> str:
        return f"review of {self.bill}"

    @property
    def concerns(self) -> list[Code]:
        """Its findings that are not clean, with the main scenario first."""
        codes = [Code(each) for each in self.codes if not Code(each).is_clean]
        return sorted(codes, key=lambda code: code != self.scenario)

    @property
    def headline(self) -> Code | None:
        main = self.scenario if self.scenario in self.codes else next(iter(self.codes), None)
        return Code(main) if main else None


class Verdict(AppendOnly, BusinessRecord):
    """What a person made of one revision of a bill."""

    class Kind(models.TextChoices):
        APPROVE = "approve", "approved"
        REJECT = "reject", "rejected"
        RELEASE = "release", "released"
        WITHDRAW = "withdraw", "took back the verdict on"

    bill = models.ForeignKey(Bill, models.CASCADE, related_name="verdicts")
    revision = models.PositiveIntegerField()
    reviewer = models.ForeignKey(Member, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    note = models.TextField(blank=True)
    # Given from the queue, on a bill that no person had worked on.
    unopened = models.BooleanField(default=False)
    # What the reviewer had before them.
    decision = models.ForeignKey(Decision, models.CASCADE, related_name="+")

    class Meta(AppendOnly.Meta):
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.reviewer} {self.get_kind_display()} revision {self.revision}"


class BillText(BusinessRecord):
    """Every word of a bill, its document and its notes, for searching."""

    bill = models.OneToOneField(Bill, models.CASCADE, primary_key=True, related_name="text")
    words = SearchVectorField()

    class Meta:
        indexes = [GinIndex(fields=["words"])]

    def __str__(self) -> str:
        return f"text of {self.bill}"
