from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from invoices.onboarding import onboard
from tenants.api.base import FirmViewSet
from tenants.businesses import erase_business, require_name
from tenants.exporting import export_business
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


class EraseSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(help_text="The business's name, to confirm.")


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

    @extend_schema(request=None, responses={(200, "application/octet-stream"): bytes})
    @action(detail=True, methods=["post"])
    def export(self, request: Request, **route: Any) -> HttpResponseBase:
        """A ZIP with all of the business's records and files, and none of its secrets."""
        return export_business(self.business, by=self.member)

    @extend_schema(request=EraseSerializer, responses={204: None})
    @action(detail=True, methods=["post"])
    def erase(self, request: Request, **route: Any) -> Response:
        """Deletes all of the business's records and files, for ever."""
        require_name(self.business, self.validated(EraseSerializer)["name"])
        erase_business(self.business, by=self.member)
        return Response(status=204)
