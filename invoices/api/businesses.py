from django.db.models import QuerySet
from rest_framework import mixins, serializers

from invoices.onboarding import onboard
from tenants.api.base import FirmViewSet
from tenants.models import Ability, Business


class BusinessSerializer(serializers.ModelSerializer[Business]):
    class Meta:
        model = Business
        fields = [
            "name",
            "slug",
            "country",
            "currency",
            "tax_registered",
            "tax_number",
            "is_sample",
        ]


class BusinessViewSet(
    mixins.ListModelMixin, mixins.RetrieveModelMixin, mixins.CreateModelMixin, FirmViewSet
):
    """The firm's clients, as far as this token may see them. A new one gets a starting chart."""

    queryset = Business.objects.none()
    serializer_class = BusinessSerializer
    lookup_field, lookup_url_kwarg, lookup_value_converter = "slug", "business", "slug"
    to_read, to_write = Ability.SEE_DOCUMENTS, Ability.MANAGE

    def get_queryset(self) -> QuerySet[Business]:
        return self.member.businesses

    def perform_create(self, serializer: serializers.BaseSerializer[Business]) -> None:
        serializer.instance = onboard(Business(**serializer.validated_data), by=self.member)
