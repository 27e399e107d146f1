from django.db.models import QuerySet
from rest_framework import mixins, serializers

from tenants.api.base import FirmViewSet
from tenants.models import AuditEvent


class AuditEventSerializer(serializers.ModelSerializer[AuditEvent]):
    actor = serializers.EmailField(source="actor.user.email", allow_null=True)

    class Meta:
        model = AuditEvent
        exclude = ["business"]


class TrailViewSet(mixins.ListModelMixin, FirmViewSet):
    """The audit trail. Each of `changes` is a field, what it was, and what it became."""

    queryset = AuditEvent.objects.none()
    serializer_class = AuditEventSerializer

    def get_queryset(self) -> QuerySet[AuditEvent]:
        return AuditEvent.objects.filter(business=self.business).select_related("actor__user")
