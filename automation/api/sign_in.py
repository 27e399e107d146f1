from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from automation import connections
from automation.ledgers.kinds import KINDS
from automation.models import Connection
from automation.views.forms import PasswordForm
from tenants.api.base import FirmViewSet
from tenants.models import Ability


class SignInSerializer(serializers.Serializer[Connection]):
    kind = serializers.CharField(default="odoo-browser")
    address = serializers.CharField()
    database = serializers.CharField(required=False, allow_blank=True)
    login = serializers.CharField()
    secret = serializers.CharField(
        write_only=True, trim_whitespace=False, help_text="The password."
    )
    state = serializers.CharField(read_only=True)
    problem = serializers.CharField(read_only=True)
    companies = serializers.DictField(
        child=serializers.CharField(), read_only=True, help_text="To choose from, by id."
    )


class CompanySerializer(serializers.Serializer[Any]):
    company = serializers.CharField()


class SignInViewSet(FirmViewSet):
    """Connects a ledger by a user's password. A browser tries it, so ask how that has gone."""

    queryset = Connection.objects.none()
    serializer_class = SignInSerializer
    to_read = to_write = Ability.MANAGE

    def state(self, request: Request, **route: Any) -> Response:
        trying = Connection.objects.filter(state=Connection.State.CHOOSING).first()
        connection = trying or get_object_or_404(Connection.objects.current())
        return Response(SignInSerializer(connection).data)

    @extend_schema(responses={202: SignInSerializer})
    def begin(self, request: Request, **route: Any) -> Response:
        asked = self.validated(SignInSerializer)
        kind = asked.pop("kind")
        if kind not in KINDS or not (plan := KINDS[kind].plan):
            raise serializers.ValidationError({"kind": ["No plan drives this ledger's pages."]})
        if not (form := PasswordForm(asked, plan)).is_valid():
            told: dict[str, Any] = {x: list(map(str, y)) for x, y in form.errors.items()}
            raise serializers.ValidationError(told)
        connection = connections.connect_by_password(
            business=self.business, kind=kind, by=self.member, **form.cleaned_data
        )
        return Response(SignInSerializer(connection).data, status=202)

    @extend_schema(request=CompanySerializer, responses=SignInSerializer)
    def choose(self, request: Request, **route: Any) -> Response:
        trying = get_object_or_404(Connection, state=Connection.State.CHOOSING)
        company = self.validated(CompanySerializer).get("company", "")
        connection = connections.choose_company(trying, company, by=self.member)
        return Response(SignInSerializer(connection).data)
