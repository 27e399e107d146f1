from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse, Http404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from automation.exports import batches
from automation.models import ExportBatch
from tenants.api.base import FirmViewSet


class ExportSerializer(serializers.ModelSerializer[ExportBatch]):
    bills = serializers.SerializerMethodField()

    class Meta:
        model = ExportBatch
        fields = ["number", "bills", "created_at"]

    def get_bills(self, batch: ExportBatch) -> list[int]:
        return sorted({entry.bill_id for entry in batch.entries.all() if entry.bill_id})


class ExportViewSet(mixins.ListModelMixin, FirmViewSet):
    """Export batches. Each holds what was published since the one before."""

    queryset = ExportBatch.objects.none()
    serializer_class = ExportSerializer
    lookup_field = "number"

    def get_queryset(self) -> QuerySet[ExportBatch]:
        return ExportBatch.objects.prefetch_related("entries")

    @extend_schema(request=None, responses={201: ExportSerializer})
    def create(self, request: Request, **route: Any) -> Response:
        batch = batches.export(business=self.business, by=self.member)
        return Response(ExportSerializer(batch).data, status=201)

    @extend_schema(
        parameters=[OpenApiParameter("form", location="path", enum=list(map(str, batches.Format)))],
        responses={(200, "application/octet-stream"): bytes},
    )
    @action(detail=True, url_path="<slug:form>")
    def file(self, request: Request, form: str, **route: Any) -> FileResponse:
        """A workbook, or a ZIP of import files."""
        if form not in list(batches.Format):
            raise Http404
        return batches.download(self.get_object(), batches.Format(form))
