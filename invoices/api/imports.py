from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.settings import api_settings

from invoices.api.documents import UploadSerializer, one_file
from invoices.imports.verbs import confirm, upload
from invoices.models import Import
from invoices.tables.table import Mapping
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
            "mapping",
            "created_at",
        ]


class MappingSerializer(serializers.Serializer[Any]):
    columns = serializers.DictField(
        child=serializers.CharField(), help_text="The file's heading for each column's name."
    )
    answers = serializers.DictField(child=serializers.CharField(), default=dict)

    def validate_columns(self, columns: dict[str, str]) -> dict[str, str]:
        kind = kind_or_404(self.context["view"].kwargs["kind"])
        names = [each.name for each in kind.columns if each.wordings]
        if columns.keys() - set(names):
            raise serializers.ValidationError(f"The columns are: {', '.join(names)}.")
        return columns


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

    @extend_schema(request=MappingSerializer, responses={202: ImportSerializer})
    @action(detail=True, methods=["post"], parser_classes=api_settings.DEFAULT_PARSER_CLASSES)
    def mapping(self, request: Request, **route: Any) -> Response:
        """Runs a failed or previewed import with these columns, which are then remembered."""
        pk, mapping = self.get_object().pk, Mapping(**self.validated(MappingSerializer))
        confirm(import_id=pk, mapping=mapping, by=self.member)
        return Response(ImportSerializer(self.get_object()).data, status=202)
