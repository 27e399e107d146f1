"""The policy as an admin form, made from its own fields."""

import hashlib
import json
from decimal import Decimal
from typing import Any

from django import forms
from unfold import widgets

from autopilot.coding.settings import AutopilotSettings
from autopilot.policy.rules import LANE_PREFIX, Policy, allowed_lanes
from matching.findings import Code

AUTOPILOT = list(AutopilotSettings.model_fields)
ROUTING = [name for name in Policy.model_fields if name not in {*AUTOPILOT, "lanes"}]
LANES = {LANE_PREFIX + code: code for code in Code}
SECTIONS = {
    "Amounts and approvals": ROUTING,
    "The lane for each scenario": list(LANES),
    "Autopilot": AUTOPILOT,
}


class PolicyForm(forms.Form):
    """An empty field takes its value from the level above, which it shows."""

    reason = forms.CharField(label="Why", max_length=500, widget=widgets.UnfoldAdminTextInputWidget)
    replaces = forms.IntegerField(required=False, widget=forms.HiddenInput)

    def __init__(self, *args: Any, inherited: Policy, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        above = inherited.settings()
        for name in ROUTING + AUTOPILOT:
            self.fields[name] = _setting_field(name, above[name])
        for name, code in LANES.items():
            choices = [(lane.value, lane.title()) for lane in allowed_lanes(code)]
            self.fields[name] = _choice_field(choices, above[name], label=code.label)

    def settings(self) -> dict[str, Any]:
        entered = {name: self.cleaned_data[name] for names in SECTIONS.values() for name in names}
        return {
            name: str(value) if isinstance(value, Decimal) else value
            for name, value in entered.items()
            if value is not None
        }

    def fingerprint(self) -> str:
        """Ties a preview to what it was a preview of."""
        return hashlib.sha256(json.dumps(self.settings(), sort_keys=True).encode()).hexdigest()


def _setting_field(name: str, inherited: object) -> forms.Field:
    field = Policy.model_fields[name]
    words: dict[str, Any] = {"label": field.title, "help_text": field.description}
    if field.annotation is bool:
        choices = [("True", "Yes"), ("False", "No")]
        return _choice_field(choices, "yes" if inherited else "no", coerce="True".__eq__, **words)
    kinds: dict[Any, Any] = {int: forms.IntegerField, float: forms.FloatField}
    widget = widgets.UnfoldAdminDecimalFieldWidget({"placeholder": inherited})
    number: forms.Field = kinds.get(field.annotation, forms.DecimalField)(
        required=False, widget=widget, **words
    )
    return number


def _choice_field(choices: list[tuple[str, str]], inherited: str, **options: Any) -> forms.Field:
    return forms.TypedChoiceField(
        choices=[("", f"Not set: {inherited}"), *choices],
        required=False,
        empty_value=None,
        widget=widgets.UnfoldAdminSelectWidget,
        **options,
    )
