"""The bill's page as forms, and back to a bill's content."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from django import forms
from django.http import QueryDict

from autopilot.verdicts import VERBS
from invoices.bills import MOST_LINES
from invoices.chart import Chart
from invoices.content import BillContent, LineContent, PaidWith
from invoices.models.bills import KINDS, PAYMENT_METHODS
from invoices.reading.values import Kind
from tenants.places import currencies


class AmountField(forms.DecimalField):
    def __init__(self, *, required: bool = False) -> None:
        widget = forms.TextInput({"inputmode": "decimal", "class": "figure"})
        super().__init__(max_digits=24, required=required, widget=widget)


class DayField(forms.DateField):
    def __init__(self, **options: Any) -> None:
        super().__init__(
            required=False, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"), **options
        )


class PickField(forms.CharField):
    """A record, typed or picked from a list. Any part of its name that no other has will do."""

    def __init__(self, *, noun: str, records: Mapping[Any, Any]) -> None:
        super().__init__(required=False)
        self.noun, self.records = noun, records

    def to_python(self, value: Any) -> Any:
        return self.pick(super().to_python(value) or "")

    def pick(self, typed: str) -> int | None:
        if not typed:
            return None
        wanted = typed.casefold()
        names = {pk: str(record).casefold() for pk, record in self.records.items()}
        live = {pk: name for pk, name in names.items() if not self.records[pk].archived}
        found = (
            [pk for pk, name in live.items() if name == wanted][:1]
            or [pk for pk, name in names.items() if name == wanted][:1]
            or [pk for pk in live if getattr(self.records[pk], "code", "").casefold() == wanted]
            or [pk for pk, name in live.items() if wanted in name]
        )
        if len(found) != 1:
            many = f"More than one {self.noun} matches" if found else f"No {self.noun} matches"
            raise forms.ValidationError(f"{many} “{typed}”.")
        return int(found[0])


class HeaderForm(forms.Form):
    revision = forms.IntegerField(widget=forms.HiddenInput)
    kind = forms.TypedChoiceField(choices=KINDS, coerce=Kind)
    supplier_name = forms.CharField(
        label="Supplier",
        required=False,
        max_length=500,
        widget=forms.TextInput({"list": "suppliers"}),
    )
    supplier_tax_number = forms.CharField(label="Tax number", required=False, max_length=100)
    number = forms.CharField(required=False, max_length=255)
    date = DayField()
    due_date = DayField()
    posting_date = DayField()
    po_number = forms.CharField(label="Order", required=False, max_length=255)
    currency = forms.CharField(required=False, max_length=3)
    paid_with = forms.TypedChoiceField(
        choices=[("", "Not paid yet"), *PAYMENT_METHODS],
        coerce=PaidWith,
        empty_value=None,
        required=False,
    )
    iban = forms.CharField(label="IBAN", required=False, max_length=100)
    bank_code = forms.CharField(label="Sort or routing code", required=False, max_length=100)
    bank_account = forms.CharField(label="Account number", required=False, max_length=100)
    tax = AmountField()
    rounding = AmountField()
    total = AmountField()

    def clean_currency(self) -> str:
        code: str = self.cleaned_data["currency"].upper()
        if code and code not in dict(currencies()):
            raise forms.ValidationError(f"{code} is not the code of a currency.")
        return code


class LineForm(forms.Form):
    # Which of the bill's lines this was, so that what the form does not show is kept.
    origin = forms.IntegerField(required=False, min_value=0)
    description = forms.CharField(required=False, strip=False)
    quantity = AmountField()
    unit_price = AmountField()
    net = AmountField(required=True)

    def __init__(self, *args: Any, chart: Chart, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["account_id"] = PickField(noun="account", records=chart.accounts)
        self.fields["tax_code_id"] = PickField(noun="tax code", records=chart.tax_codes)


LineFormSet = forms.formset_factory(
    LineForm, extra=0, max_num=MOST_LINES, absolute_max=MOST_LINES, validate_max=True
)


class BillForm:
    """The header and the lines together."""

    def __init__(
        self, data: QueryDict | None, *, was: BillContent, revision: int, chart: Chart
    ) -> None:
        self.was = was
        shown = {name: getattr(was, name, revision) for name in HeaderForm.base_fields}
        self.header = HeaderForm(data, initial=shown)
        rows = None if data else list(_rows(was.lines, chart))
        self.lines = LineFormSet(data, initial=rows, prefix="lines", form_kwargs={"chart": chart})

    def is_valid(self) -> bool:
        return self.header.is_valid() & self.lines.is_valid()

    @property
    def revision(self) -> int:
        return int(self.header.cleaned_data["revision"])

    def content(self) -> BillContent:
        header = {
            name: value for name, value in self.header.cleaned_data.items() if name != "revision"
        }
        lines = tuple(self._line(**row) for row in self.lines.cleaned_data if row)
        # Saving confirms the date that is shown, beside which the page put the other reading.
        return replace(self.was, **header, other_date=None, lines=lines)

    def _line(self, origin: int | None, **entered: Any) -> LineContent:
        if origin is None or origin >= len(self.was.lines):
            return LineContent(**entered)
        return replace(self.was.lines[origin], **entered)


def _rows(lines: Iterable[LineContent], chart: Chart) -> Iterable[dict[str, Any]]:
    for origin, line in enumerate(lines):
        yield {
            "origin": origin,
            "description": line.description,
            "quantity": line.quantity,
            "unit_price": line.unit_price,
            "net": line.net,
            "account_id": chart.accounts.get(line.account_id),
            "tax_code_id": chart.tax_codes.get(line.tax_code_id),
        }


class VerdictForm(forms.Form):
    verdict = forms.ChoiceField(choices=[(name, name) for name in VERBS])
    revision = forms.IntegerField()
    note = forms.CharField(required=False, max_length=2000)
