from typing import Any

from django.db.models import QuerySet
from rest_framework import mixins, serializers

from invoices.models import Account, Supplier, TaxCode, TrackingOption
from tenants.api.base import FirmViewSet
from tenants.api.fields import Amount


class AccountSerializer(serializers.ModelSerializer[Account]):
    class Meta:
        model = Account
        fields = ["id", "code", "name", "kind", "default_tax_code", "archived"]
        read_only_fields = fields


class TaxCodeSerializer(serializers.ModelSerializer[TaxCode]):
    rate = Amount()

    class Meta:
        model = TaxCode
        fields = ["id", "code", "name", "rate", "reverse_charge", "archived"]


class TrackingOptionSerializer(serializers.ModelSerializer[TrackingOption]):
    class Meta:
        model = TrackingOption
        fields = ["id", "category", "name", "archived"]


class SupplierSerializer(serializers.ModelSerializer[Supplier]):
    class Meta:
        model = Supplier
        fields = ["id", "name", "tax_number", "country", "merged_into"]


class ListViewSet(mixins.ListModelMixin, FirmViewSet):
    def get_queryset(self) -> QuerySet[Any]:
        rows: QuerySet[Any] = self.get_serializer_class().Meta.model.objects.all()  # type: ignore[attr-defined]
        return rows


class AccountViewSet(ListViewSet):
    """The chart of accounts."""

    queryset = Account.objects.none()
    serializer_class = AccountSerializer


class TaxCodeViewSet(ListViewSet):
    """Tax codes. Rates are in percent."""

    queryset = TaxCode.objects.none()
    serializer_class = TaxCodeSerializer


class TrackingOptionViewSet(ListViewSet):
    """Departments, classes, jobs and projects."""

    queryset = TrackingOption.objects.none()
    serializer_class = TrackingOptionSerializer


class SupplierViewSet(ListViewSet):
    """Suppliers. One is added by an import, or by approving its first bill."""

    queryset = Supplier.objects.none()
    serializer_class = SupplierSerializer
