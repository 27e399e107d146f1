from typing import Any, cast

from django.core.files import File
from django.db.models import QuerySet
from django.http import FileResponse
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.generics import get_object_or_404
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.settings import api_settings

from invoices.intake import splitting
from invoices.intake.receiving import receive
from invoices.models import Document
from invoices.views.documents import download
from tenants.api.base import FirmViewSet
from tenants.models import Ability

_FOR_REVIEWERS: dict[str, Any] = {
    "to_write": Ability.REVIEW,
    "parser_classes": api_settings.DEFAULT_PARSER_CLASSES,
}


class UploadSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(allow_empty_file=True)


def one_file(request: Request) -> File[Any]:
    UploadSerializer(data=request.data).is_valid(raise_exception=True)
    files = request.FILES.getlist("file")
    if len(files) > 1:
        raise serializers.ValidationError({"file": ["Send one file a request. None was kept."]})
    return cast("File[Any]", files[0])


class DocumentSerializer(serializers.ModelSerializer[Document]):
    class Meta:
        model = Document
        fields = [
            "id",
            "name",
            "size",
            "sha256",
            "state",
            "reason",
            "parent",
            "bills",
            "created_at",
        ]


class SplitSerializer(serializers.Serializer[Any]):
    starts = serializers.ListField(
        child=serializers.IntegerField(), help_text="The pages on which a bill starts."
    )


class MergeSerializer(serializers.Serializer[Any]):
    document = serializers.IntegerField(help_text="The one whose pages follow this one's.")


class DocumentViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, FirmViewSet):
    """Uploaded files. `state` goes from `received` to `read`, or to `failed` with a reason.

    Each file in an archive or an email becomes a document, with that as its `parent`.
    """

    queryset = Document.objects.none()
    serializer_class = DocumentSerializer
    parser_classes = [MultiPartParser]
    to_read, to_write = Ability.SEE_DOCUMENTS, Ability.UPLOAD

    def get_queryset(self) -> QuerySet[Document]:
        return Document.objects.prefetch_related("bills")

    @extend_schema(request=UploadSerializer, responses={202: DocumentSerializer})
    def create(self, request: Request, **route: Any) -> Response:
        document = receive(business=self.business, file=one_file(request), by=self.member)
        return Response(DocumentSerializer(document).data, status=202)

    @extend_schema(responses={(200, "application/octet-stream"): bytes})
    @action(detail=True)
    def original(self, request: Request, **route: Any) -> FileResponse:
        """The file, byte for byte as it was received."""
        return download(self.get_object())

    @extend_schema(request=SplitSerializer, responses={202: DocumentSerializer})
    @action(detail=True, methods=["post"], **_FOR_REVIEWERS)
    def split(self, request: Request, **route: Any) -> Response:
        """A bill whose pages change is rejected, and they are read afresh."""
        pk = self.get_object().pk
        splitting.resplit(document_id=pk, by=self.member, **self.validated(SplitSerializer))
        return Response(DocumentSerializer(self.get_object()).data, status=202)

    @extend_schema(request=MergeSerializer, responses={202: DocumentSerializer})
    @action(detail=True, methods=["post"], **_FOR_REVIEWERS)
    def merge(self, request: Request, **route: Any) -> Response:
        """The two become a new document of one bill, and their own bills are rejected."""
        first, other = self.get_object(), self.validated(MergeSerializer)["document"]
        second = get_object_or_404(self.get_queryset(), pk=other)
        merged = splitting.merge(first_id=first.pk, second_id=second.pk, by=self.member)
        return Response(DocumentSerializer(merged).data, status=202)
