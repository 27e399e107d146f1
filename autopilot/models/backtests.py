from functools import cached_property

from django.db import models
from pydantic import TypeAdapter

from autopilot.backtest.summary import Summary
from tenants.models import BusinessRecord

SUMMARY_JSON = TypeAdapter(Summary)


class Backtest(BusinessRecord):
    """The business's latest replay of its history."""

    class State(models.TextChoices):
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    state = models.CharField(max_length=10, choices=State, default=State.RUNNING)
    percent = models.PositiveSmallIntegerField(default=0)
    reason = models.TextField(blank=True)
    started_at = models.DateTimeField()
    error_budget = models.FloatField(null=True)
    stored_summary = models.JSONField(null=True)
    stored_strict = models.JSONField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["business"], name="one_backtest")]

    def __str__(self) -> str:
        return f"backtest of {self.business}"

    @cached_property
    def summary(self) -> Summary:
        return SUMMARY_JSON.validate_python(self.stored_summary)

    @cached_property
    def strict(self) -> Summary:
        return SUMMARY_JSON.validate_python(self.stored_strict)
