"""The small forms of the reviewer's pages."""

from typing import Any

from django import forms

from autopilot.verdicts import VERBS
from tenants.models import Member

MOST_SELECTED = 200


class VerdictForm(forms.Form):
    verdict = forms.ChoiceField(choices=[(name, name) for name in VERBS])
    revision = forms.IntegerField(required=False)
    note = forms.CharField(required=False, max_length=2000)
    seen = forms.CharField(required=False)
    previewed = forms.CharField(required=False)


class SelectionField(forms.Field):
    """Values of the form ID:REVISION, as a mapping."""

    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> dict[int, int]:
        try:
            return {
                int(pk): int(seen) for pk, seen in (x.split(":") for x in value[:MOST_SELECTED])
            }
        except ValueError as error:
            raise forms.ValidationError("That is not a list of bills.") from error


class AssignForm(forms.Form):
    assignee = forms.ModelChoiceField(Member.objects.all(), required=False)


class SelectionForm(AssignForm):
    bills = SelectionField()
    action = forms.ChoiceField(
        choices=[(x, x) for x in ("approve", "reject", "withdraw", "assign")]
    )


class DisputeForm(forms.Form):
    disputed = forms.BooleanField(required=False)
    reason = forms.CharField(required=False, max_length=2000)


class AreaForm(forms.Form):
    """A place on a page that a reviewer pointed at."""

    page = forms.IntegerField(min_value=1, max_value=10_000)
    left = forms.FloatField()
    top = forms.FloatField()
    right = forms.FloatField()
    bottom = forms.FloatField()
    kind = forms.ChoiceField(choices=[(x, x) for x in ("text", "amount", "date")])


class RevisionForm(forms.Form):
    """What a save is a change to."""

    # The revision whose values the form began with, and the latest that the reviewer knows of.
    base = forms.IntegerField(min_value=1, max_value=1_000_000)
    revision = forms.IntegerField()
    correcting = forms.BooleanField(required=False)
    # The fingerprint of the correction that the reviewer has seen.
    confirmed = forms.CharField(required=False)
