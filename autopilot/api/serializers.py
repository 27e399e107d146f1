from dataclasses import replace
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from autopilot.verdicts import VERBS
from invoices.content import BillContent, LineContent, PaidWith
from invoices.models import Bill
from invoices.models.bills import KINDS, PAYMENT_METHODS
from invoices.reading.values import Kind
from tenants.api.fields import OPTIONAL, Amount, Text
from tenants.places import currencies


class LineSerializer(serializers.Serializer[Any]):
    description = Text()
    quantity = Amount(**OPTIONAL)
    unit_price = Amount(**OPTIONAL)
    net = Amount()
    tax_rate = Amount(**OPTIONAL)
    sku = Text()
    unit = Text()
    po_number = Text()
    account = serializers.IntegerField(source="account_id", **OPTIONAL)
    tax_code = serializers.IntegerField(source="tax_code_id", **OPTIONAL)
    tracking = serializers.ListField(
        source="tracking_ids", child=serializers.IntegerField(), required=False
    )


class FindingSerializer(serializers.Serializer[Any]):
    code = serializers.CharField()
    message = serializers.CharField()
    figures = serializers.DictField(child=serializers.CharField())
    bills = serializers.ListField(source="bill_ids", child=serializers.IntegerField())


class HeaderSerializer(serializers.Serializer[Bill]):
    kind = serializers.ChoiceField(KINDS, required=False)
    supplier = Text(source="supplier_name", max_length=500)
    supplier_id = serializers.IntegerField(**OPTIONAL)
    supplier_tax_number = Text(max_length=100)
    addressee = Text(max_length=500)
    number = Text(max_length=255)
    date = serializers.DateField(**OPTIONAL)
    other_date = serializers.DateField(
        help_text="Set while `date` can be read two ways.", **OPTIONAL
    )
    due_date = serializers.DateField(**OPTIONAL)
    posting_date = serializers.DateField(**OPTIONAL)
    currency = Text()
    exchange_rate = Amount(min_value=0, **OPTIONAL)
    rate_source = Text(max_length=300)
    paid = Amount(**OPTIONAL)
    tax = Amount(**OPTIONAL)
    rounding = Amount(**OPTIONAL)
    total = Amount(**OPTIONAL)
    po_number = Text()
    iban = Text(max_length=100)
    bank_code = Text(max_length=100)
    bank_account = Text(max_length=100)
    paid_with = serializers.ChoiceField(PAYMENT_METHODS, **OPTIONAL)


class BillSerializer(HeaderSerializer):
    id = serializers.IntegerField()
    state = serializers.ChoiceField(Bill.State.choices)
    revision = serializers.IntegerField()
    source = serializers.ChoiceField(Bill.Source.choices)  # type: ignore[assignment]
    document = serializers.IntegerField(source="document_id", allow_null=True)
    file = serializers.CharField(source="document.name", allow_null=True)
    net = Amount(allow_null=True)
    disputed = serializers.BooleanField()
    sure = serializers.BooleanField(source="reading.sure", default=False)
    lines = serializers.SerializerMethodField()
    charges = serializers.SerializerMethodField()
    findings = serializers.SerializerMethodField()
    risk = serializers.CharField(source="review.get_risk_display", allow_null=True)
    scenario = serializers.CharField(source="review.scenario", allow_null=True)
    lane = serializers.CharField(source="review.decision.lane", allow_null=True)
    reasons = serializers.ListField(
        source="review.decision.route.reasons", child=serializers.CharField(), allow_null=True
    )

    @extend_schema_field(LineSerializer(many=True))
    def get_lines(self, bill: Bill) -> Any:
        return LineSerializer([x for x in bill.lines.all() if not x.is_charge], many=True).data

    @extend_schema_field(LineSerializer(many=True))
    def get_charges(self, bill: Bill) -> Any:
        return LineSerializer([x for x in bill.lines.all() if x.is_charge], many=True).data

    @extend_schema_field(FindingSerializer(many=True))
    def get_findings(self, bill: Bill) -> Any:
        findings = bill.review.decision.findings if hasattr(bill, "review") else ()
        return FindingSerializer(findings, many=True).data


class EditSerializer(HeaderSerializer):
    """What is left out stays as it is. `lines` and `charges` each replace their whole list."""

    revision = serializers.IntegerField(required=False)
    lines = LineSerializer(many=True, required=False)
    charges = LineSerializer(many=True, required=False)

    def validate_currency(self, code: str) -> str:
        if code not in dict(currencies()):
            raise serializers.ValidationError("This is not the code of a currency.")
        return code


class CorrectionSerializer(EditSerializer):
    note = serializers.CharField(allow_blank=True, default="", max_length=2000)
    preview = serializers.BooleanField(default=False, help_text="Gives the steps, and takes none.")


class StepsSerializer(serializers.Serializer[Any]):
    steps = serializers.ListField(child=serializers.CharField())


class DisputeSerializer(serializers.Serializer[Any]):
    disputed = serializers.BooleanField()
    reason = serializers.CharField(allow_blank=True, default="", max_length=2000)


def edited(content: BillContent, changes: dict[str, Any]) -> BillContent:
    lines: list[LineContent] = []
    for name, is_charge in (("lines", False), ("charges", True)):
        old = [line for line in content.lines if line.is_charge == is_charge]
        lines += _lines(changes.pop(name), old, is_charge) if name in changes else old
    if "kind" in changes:
        changes["kind"] = Kind(changes["kind"])
    if changes.get("paid_with"):
        changes["paid_with"] = PaidWith(changes["paid_with"])
    if "date" in changes:
        changes.setdefault("other_date", None)
    return replace(content, **changes, lines=tuple(lines))


def _lines(rows: list[dict[str, Any]], old: list[LineContent], charge: bool) -> list[LineContent]:
    boxes = {line.description: line.box for line in old}
    for row in rows:
        row["box"] = boxes.get(row.setdefault("description", ""))
        row["tracking_ids"] = tuple(row.get("tracking_ids", ()))
    return [LineContent(**row, is_charge=charge) for row in rows]


class VerdictSerializer(serializers.Serializer[Any]):
    verdict = serializers.ChoiceField(list(VERBS))
    revision = serializers.IntegerField(allow_null=True, default=None)
    note = serializers.CharField(allow_blank=True, default="", max_length=2000)
