from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from automation import remedies
from automation.health import Health, health
from automation.models import Connection, OutboxEntry, Remedy
from tenants.api.base import FirmViewSet


class HealthSerializer(serializers.Serializer[Health]):
    ledger = serializers.CharField(help_text="Empty if none is connected.")
    status = serializers.CharField(source="label")
    detail = serializers.CharField()
    synced_at = serializers.DateTimeField(allow_null=True)
    waiting = serializers.IntegerField()
    failed = serializers.IntegerField()
    differing = serializers.IntegerField()


class LedgerViewSet(FirmViewSet):
    """How the business's ledger connection is doing."""

    queryset = Connection.objects.none()
    serializer_class = HealthSerializer

    def state(self, request: Request, **route: Any) -> Response:
        return Response(HealthSerializer(health([self.business])[self.business.pk]).data)


class EntrySerializer(serializers.ModelSerializer[OutboxEntry]):
    kind = serializers.CharField()
    state = serializers.CharField()
    ledger = serializers.CharField(source="connection", allow_null=True)
    remedies = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = OutboxEntry
        fields = [
            *("id", "kind", "state", "bill", "payment", "ledger", "ref", "sent_at"),
            *("error", "differences", "remedies"),
        ]


class RemedySerializer(serializers.Serializer[Any]):
    remedy = serializers.ChoiceField(Remedy.choices)


@extend_schema_view(list=extend_schema(parameters=[OpenApiParameter("state")]))
class OutboxViewSet(mixins.ListModelMixin, FirmViewSet):
    """Each bill, correction and payment that is in the books or on its way to them."""

    queryset = OutboxEntry.objects.none()
    serializer_class = EntrySerializer

    def get_queryset(self) -> QuerySet[OutboxEntry]:
        entries = OutboxEntry.objects.select_related("connection").order_by("pk")
        state = self.request.query_params.get("state")
        return entries.filter(state=state) if state else entries

    @extend_schema(request=RemedySerializer, responses=EntrySerializer)
    @action(detail=True, methods=["post"])
    def remedy(self, request: Request, **route: Any) -> Response:
        """Applies one of the entry's `remedies`."""
        asked = RemedySerializer(data=request.data)
        asked.is_valid(raise_exception=True)
        entry = self.get_object()
        remedies.apply(entry, Remedy(asked.validated_data["remedy"]), by=self.member)
        return Response(EntrySerializer(entry).data)
