"""A bill's content as a form, and back."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from typing import Any

from django import forms
from django.http import QueryDict

from invoices.bills import MOST_LINES
from invoices.chart import Chart
from invoices.content import BillContent, LineContent, PaidWith
from invoices.models import Bill
from invoices.models.bills import KINDS, PAYMENT_METHODS
from invoices.reading.values import Kind
from tenants.places import currencies

FIGURE = {"inputmode": "decimal", "class": "figure"}
# The reader's names for the form's fields, where they differ.
READ_AS = {"supplier_name": "supplier"}
NEEDED = ("supplier_name", "number", "date", "currency", "total")
CONFIDENT = 0.9


class AmountField(forms.DecimalField):
    def __init__(self, *, required: bool = False, **options: Any) -> None:
        widget = forms.TextInput(FIGURE)
        super().__init__(max_digits=24, required=required, widget=widget, **options)


class DayField(forms.DateField):
    def __init__(self) -> None:
        super().__init__(required=False, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"))


class PickField(forms.CharField):
    """A record, typed or picked from a list. Any part of its name that no other has will do."""

    def __init__(self, *, noun: str, records: Mapping[Any, Any]) -> None:
        super().__init__(required=False)
        self.noun, self.records = noun, records

    def to_python(self, value: Any) -> Any:
        typed = super().to_python(value)
        return self.pick(typed) if typed else None

    def pick(self, typed: str) -> int:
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
    supplier_name = forms.CharField(
        label="Supplier",
        required=False,
        max_length=500,
        widget=forms.TextInput({"list": "suppliers"}),
    )
    number = forms.CharField(required=False, max_length=255)
    kind = forms.TypedChoiceField(choices=KINDS, coerce=Kind)
    date = DayField()
    due_date = DayField()
    po_number = forms.CharField(label="Order", required=False, max_length=255)
    paid_with = forms.TypedChoiceField(
        choices=[("", "Not paid yet"), *PAYMENT_METHODS],
        coerce=PaidWith,
        empty_value=None,
        required=False,
    )
    currency = forms.CharField(required=False, max_length=3)
    exchange_rate = AmountField(min_value=Decimal("1e-12"))
    rate_source = forms.CharField(label="Rate's source", required=False, max_length=300)
    posting_date = DayField()
    supplier_tax_number = forms.CharField(label="Tax number", required=False, max_length=100)
    iban = forms.CharField(label="IBAN", required=False, max_length=100)
    bank_code = forms.CharField(label="Sort or routing code", required=False, max_length=100)
    bank_account = forms.CharField(label="Account number", required=False, max_length=100)
    addressee = forms.CharField(label="Addressed to", required=False, max_length=500)
    paid = AmountField(label="Shown as paid")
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
    description = forms.CharField(required=False)
    quantity = AmountField()
    unit_price = AmountField()
    net = AmountField(required=True)
    tax_rate = AmountField()

    def __init__(self, *args: Any, chart: Chart, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["account_id"] = PickField(noun="account", records=chart.accounts)
        self.fields["tax_code_id"] = PickField(noun="tax code", records=chart.tax_codes)
        for at, (category, options) in enumerate(chart.categories.items()):
            self.fields[f"tracking{at}"] = PickField(noun=category, records=options)


LineFormSet = forms.formset_factory(
    LineForm, extra=0, max_num=MOST_LINES, absolute_max=MOST_LINES, validate_max=True
)


class BillForm:
    """The header and the lines together, as changes to one revision's content."""

    def __init__(self, data: QueryDict | None, *, was: BillContent, chart: Chart) -> None:
        self.data, self.was, self.chart = data, was, chart
        shown = {name: getattr(was, name) for name in HeaderForm.base_fields}
        # A date that can be read two ways is a question, so neither is filled in.
        self.header = HeaderForm(data, initial=shown | ({"date": None} if was.other_date else {}))
        self.lines = LineFormSet(data, prefix="lines", form_kwargs={"chart": chart})

    def is_valid(self) -> bool:
        return self.header.is_valid() & self.lines.is_valid()

    def content(self) -> BillContent:
        header: dict[str, Any] = self.header.cleaned_data | {"other_date": None}
        if self.was.other_date and not header["date"]:
            header |= {"date": self.was.date, "other_date": self.was.other_date}
        lines = tuple(self._line(**row) for row in self.lines.cleaned_data if row)
        return replace(self.was, **header, lines=lines)

    def rows(self) -> Iterator[dict[str, Any]]:
        """The grid's values, as they were typed if the form is bound. A formset renders slowly."""
        if self.data is None:
            yield from (self._row(origin, line) for origin, line in enumerate(self.was.lines))
            return
        for form in self.lines:
            typed = {name: form[name].value() or "" for name in form.fields}
            tracking = [typed[name] for name in typed if name.startswith("tracking")]
            yield typed | {"tracking": tracking, "errors": form.errors.values()}

    def blank_row(self) -> dict[str, Any]:
        return {"tracking": [""] * len(self.chart.categories)}

    def mark_unsure(self, bill: Bill) -> None:
        """Flags what the reader doubts or missed, unless a person has since changed it."""
        reading = bill.reading
        if reading is None or reading.sure:
            return
        for name, field in self.header.fields.items():
            evidence = reading.evidence.get(READ_AS.get(name, name))
            value, as_read = (
                getattr(self.was, name),
                getattr(reading, READ_AS.get(name, name), None),
            )
            doubted = evidence and evidence.confidence < CONFIDENT and value == as_read
            if doubted or (name in NEEDED and not self.header.initial[name] and value != 0):
                field.widget.attrs["data-unsure"] = True

    def _row(self, origin: int, line: LineContent) -> dict[str, Any]:
        numbers = {
            "quantity": line.quantity and line.quantity.normalize(),
            "unit_price": line.unit_price,
            "net": line.net,
            "tax_rate": line.tax_rate and line.tax_rate.normalize(),
        }
        chosen = [
            next((options[pk] for pk in line.tracking_ids if pk in options), "")
            for options in self.chart.categories.values()
        ]
        return {
            "origin": str(origin),
            "description": " ".join(line.description.splitlines()),
            **{name: "" if x is None else f"{x:f}" for name, x in numbers.items()},
            "account_id": self.chart.accounts.get(line.account_id, ""),
            "tax_code_id": self.chart.tax_codes.get(line.tax_code_id, ""),
            "tracking": chosen,
        }

    def _line(self, origin: int | None, **entered: Any) -> LineContent:
        tracking = [entered.pop(name) for name in list(entered) if name.startswith("tracking")]
        entered["tracking_ids"] = tuple(pk for pk in tracking if pk)
        if origin is None or origin >= len(self.was.lines):
            return LineContent(**entered)
        return replace(self.was.lines[origin], **entered)
