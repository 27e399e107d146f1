from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import mixins
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from autopilot import corrections, handling
from autopilot.api.serializers import (
    BillSerializer,
    CorrectionSerializer,
    DisputeSerializer,
    EditSerializer,
    StepsSerializer,
    VerdictSerializer,
    edited,
)
from autopilot.verdicts import VERBS
from invoices import bills
from invoices.models import Bill
from tenants.api.base import FirmViewSet

FILTERS = [
    OpenApiParameter("source", enum=["all"], description="Adds imported and synced bills."),
    OpenApiParameter("state", enum=Bill.State.values),
]


@extend_schema_view(list=extend_schema(parameters=FILTERS))
class BillViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, FirmViewSet):
    """Bills as they now stand, with what the checks found."""

    queryset = Bill.objects.none()
    serializer_class = BillSerializer

    def get_queryset(self) -> QuerySet[Bill]:
        rows, query = Bill.objects.all(), self.request.query_params
        if self.action == "list" and query.get("source") != "all":
            rows = rows.from_documents()
        if self.action == "list" and "state" in query:
            rows = rows.filter(state__in=set(query.getlist("state")) & set(Bill.State.values))
        return rows.select_related("document", "review__decision").prefetch_related("lines")

    @extend_schema(request=EditSerializer)
    def partial_update(self, request: Request, **route: Any) -> Response:
        """Corrects and codes a bill. That voids its approvals, and it is checked again."""
        bill, changes = self.get_object(), self.validated(EditSerializer)
        revision = changes.pop("revision", bill.revision)
        content = edited(bill.content(), changes)
        bills.edit(bill_id=bill.pk, revision=revision, content=content, by=self.member)
        bills.await_checks(bill.pk)
        return self.retrieve(request)

    @extend_schema(request=VerdictSerializer)
    @action(detail=True, methods=["post"])
    def verdict(self, request: Request, **route: Any) -> Response:
        """409 if the bill is settled or has changed. 422 if it is blocked or cannot be posted."""
        bill, details = self.get_object(), self.validated(VerdictSerializer)
        bills.await_checks(bill.pk)
        VERBS[details.pop("verdict")](bill=bill, reviewer=self.member, **details)
        return self.retrieve(request)

    @extend_schema(request=CorrectionSerializer, responses=StepsSerializer)
    @action(detail=True, methods=["post"])
    def correction(self, request: Request, **route: Any) -> Response:
        """Changes a published bill. The steps say how that reaches the books."""
        bill, changes = self.get_object(), self.validated(CorrectionSerializer)
        details = {"note": changes.pop("note"), "only_plan": changes.pop("preview")}
        details["revision"] = changes.pop("revision", bill.revision)
        content = edited(bill.content(), changes)
        plan = corrections.correct(bill=bill, content=content, by=self.member, **details)
        return Response({"steps": plan.steps})

    @extend_schema(request=DisputeSerializer)
    @action(detail=True, methods=["post"])
    def dispute(self, request: Request, **route: Any) -> Response:
        """Holds a bill as disputed, for a reason, or ends that."""
        bill = self.get_object()
        handling.set_dispute(bill=bill, by=self.member, **self.validated(DisputeSerializer))
        bills.await_checks(bill.pk)
        return self.retrieve(request)
