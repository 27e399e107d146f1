from typing import Any

from django.db import models
from django.urls import reverse

from automation.browser.perception.values import Element, Way
from automation.models.connections import Connection, SharedRecord
from invoices.models import Bill
from tenants.models import BusinessRecord
from tenants.secrets import EncryptedTextField

WAYS = {
    Way.SELECTOR: "the plan's locator",
    Way.LABEL: "its label",
    Way.ACCESSIBILITY: "the accessibility tree",
    Way.RANKER: "the learned ranker",
    Way.OCR: "sight (OCR)",
    Way.VISION: "the vision model",
}


class Run(SharedRecord):
    """One errand of the browser agent in a ledger's pages."""

    class State(models.TextChoices):
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        ABORTED = "aborted"

    # A sign-in that was refused leaves no connection, and its run says why.
    connection = models.ForeignKey(Connection, models.SET_NULL, null=True, related_name="runs")
    bill = models.ForeignKey(Bill, models.CASCADE, null=True, related_name="runs")
    purpose = models.TextField()
    state = models.CharField(max_length=10, choices=State, default=State.RUNNING)
    # What it is waiting for a person to do.
    question = models.TextField(blank=True)
    error = models.TextField(blank=True)
    # The page as the run left it.
    screenshot = models.FileField(max_length=255, blank=True)
    started_at = models.DateTimeField(auto_now_add=True)
    ended_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["id"], condition=models.Q(state="running"), name="running_runs")
        ]

    def __str__(self) -> str:
        return self.purpose

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.business.slug, self.pk])

    @property
    def folder(self) -> str:
        return f"{self.business.folder}/runs/{self.pk}"

    @property
    def is_running(self) -> bool:
        return self.state == self.State.RUNNING

    @property
    def seconds(self) -> float | None:
        return (self.ended_at - self.started_at).total_seconds() if self.ended_at else None


class Step(SharedRecord):
    """What the agent saw before one action, what it chose, and what came of it."""

    class Outcome(models.TextChoices):
        BEGUN = "begun"
        WORKED = "worked"
        FAILED = "failed"

    run = models.ForeignKey(Run, models.CASCADE, related_name="steps", db_index=False)
    number = models.PositiveIntegerField()
    title = models.TextField()
    action = models.CharField(max_length=30, blank=True)
    reason = models.TextField(blank=True)
    following = models.TextField(blank=True)

    # The observation. Each tab has a name, an address and `current`.
    screenshot = models.FileField(max_length=255, blank=True)
    tabs = models.JSONField(default=list)
    # For each system that the run works in: its name, the steps done and the steps in all.
    progress = models.JSONField(default=list)
    # A `Target`, the `Element`s that the page offered, and the one chosen, by `asdict`.
    target = models.JSONField(null=True)
    candidates = models.JSONField(default=list)
    choice = models.JSONField(null=True)
    way = models.CharField(max_length=20, choices=WAYS, blank=True)
    confidence = models.FloatField(null=True)

    outcome = models.CharField(max_length=10, choices=Outcome, default=Outcome.BEGUN)
    error = models.TextField(blank=True)
    seconds = models.FloatField(null=True)

    class Meta:
        ordering = ["run", "number"]
        constraints = [models.UniqueConstraint(fields=["run", "number"], name="step_number")]

    def __str__(self) -> str:
        return self.title

    def scene(self) -> dict[str, Any]:
        """What a viewer is shown of it, live or in replay."""
        shown = "number", "title", "reason", "following", "tabs", "progress", "outcome", "error"
        found = self.choice and {
            "element": str(Element.restored(self.choice)),
            "box": self.choice["box"],
            "way": self.get_way_display(),
            "confidence": self.confidence,
        }
        return {name: getattr(self, name) for name in shown} | {"found": found}


class SavedSignIn(BusinessRecord):
    """A connection's cookies and local storage, so that a second factor is not asked each time."""

    connection = models.OneToOneField(Connection, models.CASCADE, related_name="+")
    # It holds only for the address, login and password that this is a keyed digest of.
    fingerprint = models.CharField(max_length=64)
    state = EncryptedTextField()
    saved_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"the saved sign-in to {self.connection}"
