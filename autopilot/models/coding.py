"""What the autopilot is told about a business, and what it has learned."""

from typing import ClassVar

from django.contrib.postgres.fields import ArrayField
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Q
from pgvector.django import HalfVectorField

from autopilot.coding.entries import Coding
from autopilot.coding.grounds import Mode, Origin
from invoices.models import Account, Bill, Supplier, TaxCode, TrackingOption
from tenants.models import BusinessManager, BusinessRecord

CONFIRMED = ~Q(origin=Origin.AUTOPILOT.value)
NEWEST_FIRST = ("-date", "-bill", "-position")


class Switch(BusinessRecord):
    """The autopilot's mode for the business or, with a supplier, for that one's bills."""

    supplier = models.ForeignKey(Supplier, models.CASCADE, null=True, related_name="+")
    mode = models.CharField(max_length=10, choices=[(m.value, m.title()) for m in Mode])

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["business", "supplier"], nulls_distinct=False, name="one_switch"
            )
        ]

    def __str__(self) -> str:
        return f"autopilot for {self.supplier or self.business}"


class CodingRule(BusinessRecord):
    supplier = models.ForeignKey(
        Supplier,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="+",
        help_text="Leave it empty for every supplier.",
    )
    phrase = models.CharField(
        "description contains",
        max_length=200,
        blank=True,
        help_text="Whole words, in any letter case. Leave it empty for every line.",
    )
    account = models.ForeignKey(Account, models.CASCADE, related_name="+")
    tax_code = models.ForeignKey(
        TaxCode,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="+",
        help_text="Used if the printed rate allows it. Leave it empty to follow past bills.",
    )
    tracking = models.ManyToManyField(TrackingOption, blank=True, related_name="+")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        lines = f"Lines with “{self.phrase}”" if self.phrase else "All lines"
        return f"{lines} from {self.supplier or 'any supplier'} go to {self.account}"

    def clean(self) -> None:
        super().clean()
        if not (self.supplier_id or self.phrase.strip()):
            raise ValidationError("Name a supplier, some words of the description, or both.")


class Phrase(BusinessRecord):
    """A wording among the business's confirmed lines.

    It has no approximate index. The search is exact, and never leaves the business's own rows.
    """

    text = models.TextField()
    embedding = HalfVectorField(dimensions=384)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["business", "text"], name="phrase_text")]
        indexes = [models.Index(fields=["business", "-id"], name="latest_phrases")]

    def __str__(self) -> str:
        return self.text


class Precedent(BusinessRecord):
    """A published line, as the coder looks it up. See `PastLine`."""

    bill = models.ForeignKey(Bill, models.CASCADE, related_name="+", db_index=False)
    position = models.PositiveIntegerField()
    origin = models.CharField(max_length=10, choices=[(o.value, o.title()) for o in Origin])
    date = models.DateField()
    supplier = models.ForeignKey(Supplier, models.CASCADE, null=True, related_name="+")
    # None for a line that nobody has seen, so that no search finds it.
    phrase = models.ForeignKey(Phrase, models.CASCADE, null=True, related_name="+", db_index=False)
    account = models.ForeignKey(Account, models.CASCADE, related_name="+")
    tax_code = models.ForeignKey(TaxCode, models.CASCADE, null=True, related_name="+")
    tracking_ids = ArrayField(models.BigIntegerField(), default=list)
    wording = models.TextField(blank=True)
    reference = models.TextField(blank=True)
    line_count = models.PositiveIntegerField()
    net = models.FloatField()
    bill_net = models.FloatField()
    quantity = models.FloatField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["bill", "position"], name="precedent_line")]
        indexes = [
            models.Index(fields=["phrase", *NEWEST_FIRST], name="phrase_precedents"),
            *(
                models.Index(
                    fields=[by, *NEWEST_FIRST], condition=CONFIRMED, name=f"{by}_precedents"
                )
                for by in ("business", "supplier")
            ),
        ]

    def __str__(self) -> str:
        return f"line {self.position} of {self.bill}"


class TrialQuerySet(models.QuerySet["Trial"]):
    def judged(self) -> "TrialQuerySet":
        return self.filter(wrong__isnull=False)


TrialManager = BusinessManager.from_queryset(TrialQuerySet)


class Trial(BusinessRecord):
    """What was proposed for a bill before its answer was known, and how that fared."""

    bill = models.OneToOneField(Bill, models.CASCADE, related_name="trial")
    date = models.DateField()
    supplier = models.ForeignKey(Supplier, models.CASCADE, null=True, related_name="+")
    stored_codings = models.JSONField(default=list)
    # None if it is not to calibrate: rules and orders settled it, or it may not teach.
    score = models.FloatField(null=True)
    # By the gate, at the owner's budget.
    passed = models.BooleanField(default=False)
    spot_check = models.BooleanField(default=False)
    unseen_on = models.DateField(null=True)
    # None until a person has seen the bill. Silence never settles it.
    wrong = models.BooleanField(null=True)
    # None for a bill that came already booked.
    judged_at = models.DateTimeField(null=True)
    # The bill's revision when it was last set beside the proposal.
    revision = models.PositiveIntegerField(default=0)

    objects: ClassVar[TrialManager["Trial"]] = TrialManager()

    class Meta:
        indexes = [
            models.Index(fields=["business", "-date", "-bill"], name="latest_trials"),
            models.Index(fields=["business"], condition=Q(spot_check=True), name="spot_checks"),
        ]

    def __str__(self) -> str:
        return f"trial of {self.bill}"

    @property
    def codings(self) -> list[Coding | None]:
        return [each and Coding(each[0], each[1], tuple(each[2])) for each in self.stored_codings]


class Study(BusinessRecord):
    """The ranker that the business's history has taught. See `Ranker`."""

    version = models.PositiveIntegerField(default=0)
    slopes = ArrayField(models.FloatField(), default=list)
    trees = models.BinaryField(default=b"")
    examples = models.PositiveIntegerField(default=0)
    lines = models.PositiveIntegerField(default=0)
    lines_when_due = models.PositiveIntegerField(default=1)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["business"], name="one_study")]

    def __str__(self) -> str:
        return f"study of {self.lines:,} lines"
