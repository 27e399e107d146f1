from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from investigations import patterns, statement_accounts
from investigations.models import BankLine, Rule, StatementAccount
from invoices.models import Account, Allocation
from tenants.api.base import FirmViewSet
from tenants.api.fields import Amount, Text


class AllocationSerializer(serializers.ModelSerializer[Allocation]):
    number = Text(source="bill.number")
    amount = Amount()
    written_off = Amount()

    class Meta:
        model = Allocation
        fields = ["bill", "number", "amount", "written_off"]


class BankLineSerializer(serializers.ModelSerializer[BankLine]):
    amount = Amount()
    state = serializers.CharField()
    allocations = AllocationSerializer(source="payment.allocations", many=True, default=[])

    class Meta:
        model = BankLine
        fields = [
            *("id", "date", "description", "amount", "currency", "state", "reason", "rule"),
            *("statement_account", "allocations"),
        ]


class BankLineViewSet(mixins.ListModelMixin, FirmViewSet):
    """Every line of the imported bank statements, with the bills that it settled."""

    queryset = BankLine.objects.none()
    serializer_class = BankLineSerializer

    def get_queryset(self) -> QuerySet[BankLine]:
        return BankLine.objects.prefetch_related("payment__allocations__bill")


class StatementAccountSerializer(serializers.ModelSerializer[StatementAccount]):
    name = Text(read_only=True)
    account = serializers.IntegerField(source="account_id", allow_null=True)

    class Meta:
        model = StatementAccount
        fields = ["id", "name", "currency", "account"]
        read_only_fields = ["currency"]


class StatementAccountViewSet(mixins.ListModelMixin, FirmViewSet):
    """The accounts that bank statements are of, each with its chosen account in the books."""

    queryset = StatementAccount.objects.none()
    serializer_class = StatementAccountSerializer

    def get_queryset(self) -> QuerySet[StatementAccount]:
        return StatementAccount.objects.all()

    def partial_update(self, request: Request, **route: Any) -> Response:
        found, said = self.get_object(), self.validated(StatementAccountSerializer)
        account = Account.objects.filter(pk=said["account_id"]).first()
        statement_accounts.choose(found, account, by=self.member)
        return Response(StatementAccountSerializer(found).data)


class RuleSerializer(serializers.ModelSerializer[Rule]):
    cause = Text()
    category = Text()
    limit = Amount()
    state = serializers.CharField()

    class Meta:
        model = Rule
        fields = ["id", "payee", "supplier", "cause", "category", "limit", "verdicts", "state"]


class RuleViewSet(mixins.ListModelMixin, FirmViewSet):
    """Rules that were proposed from like verdicts."""

    queryset = Rule.objects.none()
    serializer_class = RuleSerializer

    def get_queryset(self) -> QuerySet[Rule]:
        return Rule.objects.all()

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def accept(self, request: Request, **route: Any) -> Response:
        return self._decide(Rule.State.ACCEPTED)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def retire(self, request: Request, **route: Any) -> Response:
        return self._decide(Rule.State.RETIRED)

    def _decide(self, state: Rule.State) -> Response:
        rule = patterns.decide(rule_id=self.get_object().pk, state=state, by=self.member)
        return Response(RuleSerializer(rule).data)
