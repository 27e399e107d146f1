from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from django import forms
from django.db.models import Model

from invoices.bills import MOST_LINES
from invoices.chart import Chart
from invoices.models import Supplier
from matching.models import OrderLine
from matching.orders.receiving import Delivery
from matching.orders.verbs import LineDetails
from tenants.places import currencies

SPARE_LINES = 4


class DateField(forms.DateField):
    widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")


def _number(label: str, **options: Any) -> forms.DecimalField:
    widget = forms.NumberInput({"class": "figure", "step": "any", "aria-label": label})
    return forms.DecimalField(label=label, max_digits=20, widget=widget, **options)


class OrderForm(forms.Form):
    number = forms.CharField(max_length=100)
    date = DateField()
    supplier = forms.CharField(
        max_length=500,
        widget=forms.TextInput({"list": "suppliers", "autocomplete": "off"}),
    )
    add_supplier = forms.BooleanField(label="Add it as a new supplier", required=False)
    currency = forms.ChoiceField(choices=currencies)


class LineForm(forms.Form):
    id = forms.IntegerField(widget=forms.HiddenInput, required=False)
    description = forms.CharField(max_length=4000)
    sku = forms.CharField(label="Code", max_length=100, required=False)
    quantity = _number("Quantity", min_value=0)
    unit = forms.CharField(max_length=100, required=False)
    unit_price = _number("Unit price")
    billed_elsewhere = _number("Billed elsewhere", min_value=0, required=False)
    account_id = forms.TypedChoiceField(label="Account", coerce=int, required=False)
    tax_code_id = forms.TypedChoiceField(label="Tax code", coerce=int, required=False)
    is_service = forms.BooleanField(label="Service", required=False)

    def __init__(self, *args: Any, chart: Chart, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        options: dict[str, dict[int | None, Any]] = {
            "account_id": chart.accounts,
            "tax_code_id": chart.tax_codes,
        }
        for name, records in options.items():
            live = [
                (pk, x)
                for pk, x in records.items()
                if not x.archived or pk == self.initial.get(name)
            ]
            self.fields[name].choices = [("", ""), *live]  # type: ignore[attr-defined]
        for field in self.visible_fields():
            field.field.widget.attrs["aria-label"] = field.label

    def details(self) -> LineDetails:
        values = {name: self.cleaned_data[name] for name in LineForm.base_fields}
        values["billed_elsewhere"] = values["billed_elsewhere"] or Decimal(0)
        values |= {name: values[name] or 0 for name in ("account_id", "tax_code_id")}
        if not values["id"]:
            values["is_service"] = values["is_service"] or None  # Its unit may still say so.
        return LineDetails(**values)


class RemovableLines(forms.BaseFormSet[LineForm]):
    def get_deletion_widget(self) -> Any:  # type: ignore[override]
        return forms.CheckboxInput({"aria-label": "Remove this line"})


LineFormSet = forms.formset_factory(
    LineForm,
    formset=RemovableLines,
    extra=SPARE_LINES,
    can_delete=True,
    max_num=MOST_LINES,
    validate_max=True,
)


def line_entries(line: Model) -> dict[str, object]:
    return {name: getattr(line, name) or None for name in LineForm.base_fields} | {
        name: getattr(line, name) for name in ("quantity", "unit_price")
    }


class ReceiptForm(forms.Form):
    date = DateField()
    reference = forms.CharField(label="Delivery note", max_length=200, required=False)

    def __init__(self, *args: Any, lines: Sequence[OrderLine], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.lines = lines
        for line in lines:
            self.fields[f"line-{line.pk}"] = _number(f"Received of {line}", required=False)

    def rows(self) -> list[tuple[OrderLine, forms.BoundField]]:
        return [(line, self[f"line-{line.pk}"]) for line in self.lines]

    def clean(self) -> None:
        if not self.errors and not self.deliveries():
            raise forms.ValidationError("Enter the quantity that arrived on at least one line.")

    def deliveries(self) -> list[Delivery]:
        entered = self.cleaned_data
        return [
            Delivery(
                line_id=line.pk,
                date=entered["date"],
                quantity=quantity,
                reference=entered["reference"],
            )
            for line in self.lines
            if (quantity := entered[f"line-{line.pk}"])
        ]


def supplier_names() -> list[str]:
    return list(Supplier.objects.current().values_list("name", flat=True))
