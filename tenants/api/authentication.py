from typing import Any

from allauth.account.adapter import get_adapter
from django.conf import settings
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework import authentication
from rest_framework.exceptions import AuthenticationFailed, PermissionDenied, Throttled
from rest_framework.request import Request

from tenants.models import Member
from tenants.throttling import seconds_to_wait
from tenants.tokens import member_with
from tenants.users.models import User

WRONG_TOKENS_A_MINUTE = 120


class TokenAuthentication(authentication.TokenAuthentication):
    """Throttles too, because DRF's own throttles never see a call that is refused."""

    keyword = "Bearer"

    def authenticate(self, request: Request) -> tuple[Any, Any] | None:
        try:
            return super().authenticate(request)
        except AuthenticationFailed:
            _count(f"address:{get_adapter().get_client_ip(request)}", WRONG_TOKENS_A_MINUTE)
            raise

    def authenticate_credentials(self, key: str) -> tuple[User, Member]:
        member = member_with(key)
        if member is None:
            raise AuthenticationFailed("This token is not known here, or has been revoked.")
        _count(f"member:{member.pk}", settings.API_CALLS_A_MINUTE)
        if member.lacks_two_factor:
            raise PermissionDenied(
                "This firm requires two-factor sign-in. The token works once you have set it up."
            )
        return member.user, member


def _count(caller: str, a_minute: int) -> None:
    if seconds := seconds_to_wait(caller, a_minute=a_minute):
        raise Throttled(seconds, f"This is over the limit of {a_minute:,} calls a minute.")


class TokenScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = TokenAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
