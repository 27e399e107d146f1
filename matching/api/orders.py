from typing import Any

from django.db.models import Prefetch, QuerySet
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from invoices.bills import MOST_LINES
from matching.models import GoodsReceipt, Order, OrderLine
from matching.orders import receiving, verbs
from matching.orders.quantities import with_quantities
from tenants.api.base import FirmViewSet
from tenants.api.fields import Amount, Text
from tenants.places import currencies
from tenants.refusals import Refusal

ID: dict[str, Any] = {"min_value": 1, "max_value": 10**15}


class OrderLineSerializer(serializers.Serializer[OrderLine]):
    id = serializers.IntegerField(required=False, **ID)
    description = serializers.CharField(max_length=4000)
    sku = Text(max_length=100)
    quantity = Amount(min_value=0)
    unit = Text(max_length=100)
    unit_price = Amount()
    is_service = serializers.BooleanField(required=False)
    billed_elsewhere = Amount(min_value=0, required=False)
    account = serializers.IntegerField(source="account_id", required=False, allow_null=True, **ID)
    tax_code = serializers.IntegerField(source="tax_code_id", required=False, allow_null=True, **ID)
    received = Amount(read_only=True)
    billed = Amount(read_only=True, help_text="Elsewhere, or on published bills.")


class OrderSerializer(serializers.Serializer[Order]):
    id = serializers.IntegerField(read_only=True)
    number = serializers.CharField(max_length=100)
    date = serializers.DateField()
    supplier = serializers.IntegerField(source="supplier_id", help_text="Its id.", **ID)
    currency = serializers.ChoiceField(currencies())
    closed = serializers.BooleanField(required=False)
    lines = OrderLineSerializer(many=True, allow_empty=False, max_length=MOST_LINES)  # type: ignore[call-arg]


class ReceiptSerializer(serializers.Serializer[GoodsReceipt]):
    id = serializers.IntegerField(read_only=True)
    line = serializers.IntegerField(source="line_id", help_text="The order line's id.", **ID)
    date = serializers.DateField()
    quantity = Amount(help_text="In the order line's unit. A return is negative.")
    reference = Text(max_length=200)


class OrderViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, FirmViewSet):
    """Purchase orders. Posting a number that is on file brings that order up to date."""

    queryset = Order.objects.none()
    serializer_class = OrderSerializer

    def get_queryset(self) -> QuerySet[Order]:
        lines = Prefetch("lines", with_quantities(OrderLine.objects.all()))
        return Order.objects.prefetch_related(lines)

    def create(self, request: Request, business: str) -> Response:
        given = self.validated(OrderSerializer)
        lines = [verbs.LineDetails(**line) for line in given.pop("lines")]
        details = verbs.OrderDetails(**given, lines=lines)
        order = verbs.save_order(business=self.business, details=details, by=self.member)
        return Response(OrderSerializer(self.get_queryset().get(pk=order.pk)).data, status=201)


class ReceiptViewSet(mixins.ListModelMixin, mixins.DestroyModelMixin, FirmViewSet):
    """Goods receipts, one for each order line that a delivery had."""

    queryset = GoodsReceipt.objects.none()
    serializer_class = ReceiptSerializer

    def get_queryset(self) -> QuerySet[GoodsReceipt]:
        return GoodsReceipt.objects.all()

    def create(self, request: Request, business: str) -> Response:
        delivery = receiving.Delivery(**self.validated(ReceiptSerializer))
        if not delivery.quantity:
            raise Refusal("A receipt needs a quantity other than zero.")
        (receipt,) = receiving.record_receipts(
            business=self.business, deliveries=[delivery], by=self.member
        )
        return Response(ReceiptSerializer(receipt).data, status=201)

    def perform_destroy(self, instance: GoodsReceipt) -> None:
        receiving.remove_receipt(instance, by=self.member)
