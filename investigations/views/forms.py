from typing import Any

from django import forms

from investigations.models import PaymentSettings, Verdict
from investigations.models.lines import CAUSES, Category
from investigations.reconciling.values import Cause
from invoices.models import Bill
from invoices.names import number_key
from tenants.refusals import Refusal


class VerdictForm(forms.Form):
    kind = forms.TypedChoiceField(choices=Verdict.Kind.choices, coerce=Verdict.Kind)
    hypothesis_id = forms.IntegerField(required=False)
    cause = forms.TypedChoiceField(choices=CAUSES, coerce=Cause, empty_value=None, required=False)
    bills = forms.ModelMultipleChoiceField(Bill.objects.none(), required=False)
    number = forms.CharField(required=False, max_length=255)
    category = forms.TypedChoiceField(
        choices=Category.choices, coerce=Category, empty_value=Category.OTHER, required=False
    )
    always = forms.BooleanField(required=False)
    note = forms.CharField(required=False, max_length=2000)
    supersedes = forms.IntegerField(required=False)

    def judgement(self) -> dict[str, Any]:
        """The arguments of `verdicts.judge`."""
        self.fields["bills"] = forms.ModelMultipleChoiceField(Bill.objects.all(), required=False)
        if not self.is_valid():
            name, errors = next(iter(self.errors.items()))
            raise Refusal(f"{self[name].label}: {errors[0]}")
        said = dict(self.cleaned_data)
        bill_ids = {each.pk for each in said.pop("bills")}
        if number := said.pop("number"):
            bill_ids.add(_numbered(number))
        return said | {"bill_ids": bill_ids}


def _numbered(number: str) -> int:
    found = Bill.objects.standing().filter(number_key=number_key(number)).exclude(number_key="")
    if len(found) != 1:
        raise Refusal(f"{'More than one' if found else 'No'} bill has the number “{number}”.")
    return found[0].pk


class SettingsForm(forms.ModelForm[PaymentSettings]):
    class Meta:
        model = PaymentSettings
        fields = ["start_date", "batch_cap"]
        widgets = {"start_date": forms.DateInput(attrs={"type": "date"}, format="%Y-%m-%d")}
