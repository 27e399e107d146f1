from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from investigations import verdicts
from investigations.models import Hypothesis, PaymentException, Verdict
from investigations.models.lines import CAUSES, Category
from investigations.reconciling.values import Cause
from tenants.api.base import FirmViewSet
from tenants.api.fields import Amount, Text


class HypothesisSerializer(serializers.ModelSerializer[Hypothesis]):
    class Meta:
        model = Hypothesis
        fields = ["id", "cause", "statement", "confidence", "evidence"]


class PaymentVerdictSerializer(serializers.ModelSerializer[Verdict]):
    verdict = serializers.CharField(source="kind")
    cause = Text()
    reviewer = serializers.CharField()

    class Meta:
        model = Verdict
        fields = ["id", "verdict", "cause", "note", "reviewer", "supersedes", "created_at"]


class ExceptionSerializer(serializers.ModelSerializer[PaymentException]):
    date = serializers.DateField(source="line.date")
    description = serializers.CharField(source="line.description")
    amount = Amount(source="line.amount")
    currency = serializers.CharField(source="line.currency")
    state = serializers.CharField()
    outcome = Text()
    cause = Text()
    hypotheses = HypothesisSerializer(many=True)
    verdicts = PaymentVerdictSerializer(many=True)

    class Meta:
        model = PaymentException
        fields = [
            *("id", "line", "date", "description", "amount", "currency", "state", "outcome"),
            *("cause", "hypotheses", "drafts_deleted", "verdicts"),
        ]


class JudgementSerializer(serializers.Serializer[Any]):
    verdict = serializers.ChoiceField(Verdict.Kind.choices, source="kind")
    hypothesis = serializers.IntegerField(source="hypothesis_id", required=False, min_value=1)
    cause = serializers.ChoiceField(CAUSES, required=False)
    bills = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=2**62),
        source="bill_ids",
        required=False,
        max_length=500,
    )
    category = serializers.ChoiceField(Category.choices, required=False)
    always = serializers.BooleanField(required=False)
    note = serializers.CharField(required=False, allow_blank=True, max_length=2000)
    supersedes = serializers.IntegerField(required=False)

    def validate_cause(self, cause: str) -> Cause:
        return Cause(cause)


@extend_schema_view(list=extend_schema(parameters=[OpenApiParameter("state", enum=["all"])]))
class ExceptionViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, FirmViewSet):
    """Payments that matching could not close. The list leaves out closed ones unless asked."""

    queryset = PaymentException.objects.none()
    serializer_class = ExceptionSerializer

    def get_queryset(self) -> QuerySet[PaymentException]:
        every = self.action != "list" or self.request.query_params.get("state") == "all"
        found = PaymentException.objects.all() if every else PaymentException.objects.unresolved()
        return found.select_related("line").prefetch_related(
            "hypotheses", "verdicts__reviewer__user"
        )

    @extend_schema(request=JudgementSerializer, responses={201: ExceptionSerializer})
    @action(detail=True, methods=["post"])
    def verdict(self, request: Request, **route: Any) -> Response:
        """A second verdict is a 409, unless an owner names the one that it `supersedes`."""
        exception_id = self.get_object().pk
        verdicts.judge(
            exception_id=exception_id, by=self.member, **self.validated(JudgementSerializer)
        )
        return Response(ExceptionSerializer(self.get_object()).data, status=201)
