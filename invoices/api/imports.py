from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from invoices.api.documents import UploadSerializer, one_file
from invoices.imports.verbs import upload
from invoices.models import Import
from invoices.views.imports import kind_or_404
from tenants.api.base import FirmViewSet


class ImportSerializer(serializers.ModelSerializer[Import]):
    class Meta:
        model = Import
        fields = [
            "id",
            "kind",
            "name",
            "state",
            "reason",
            "rows",
            "added",
            "summary",
            "warning",
            "created_at",
        ]


class ImportViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, FirmViewSet):
    """CSV and Excel tables. `state` goes from `importing` to `done`, or `failed` with a reason."""

    queryset = Import.objects.none()
    serializer_class = ImportSerializer
    parser_classes = [MultiPartParser]

    def get_queryset(self) -> QuerySet[Import]:
        return Import.objects.filter(kind=kind_or_404(self.kwargs["kind"]).name)

    @extend_schema(request=UploadSerializer, responses={202: ImportSerializer})
    def create(self, request: Request, **route: Any) -> Response:
        """Imports with the mapping last used for these headings, or else the one recognised."""
        kind = kind_or_404(route["kind"])
        table = upload(business=self.business, kind=kind, file=one_file(request), by=self.member)
        return Response(ImportSerializer(table).data, status=202)
