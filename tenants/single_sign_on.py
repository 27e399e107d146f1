"""Signing in through the firm's OpenID Connect provider. The exchange itself is allauth's."""

import logging
from collections.abc import Callable
from ipaddress import ip_address
from typing import Any

import httpx2
from allauth.account.adapter import get_adapter
from allauth.account.utils import perform_login
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialApp
from allauth.socialaccount.providers.openid_connect import views
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_GET

from tenants import audit
from tenants.addresses import AddressRefused, allowed_address, check_url, guarded_client
from tenants.models import Member, SignInSettings
from tenants.refusals import Refusal
from tenants.throttling import seconds_to_wait, too_many_attempts

logger = logging.getLogger(__name__)

PROVIDER_ID = "firm"
DISCOVERY = "/.well-known/openid-configuration"
ENDPOINTS = ("authorization_endpoint", "token_endpoint", "jwks_uri")
STEPS_A_MINUTE = 120
# What a provider that is away, or answers nonsense, raises inside allauth.
MISHAPS = (httpx2.HTTPError, httpx2.InvalidURL, AttributeError, LookupError, TypeError, ValueError)
FAILED = "The provider could not sign you in. Try again, or use your password."


def _provider_client() -> httpx2.Client:
    return guarded_client(timeout=10, event_hooks={"request": [_require_tls]})


def _require_tls(request: httpx2.Request) -> None:
    """It is TLS that vouches for an ID token, unless the operator vouches for the network."""
    if request.url.scheme != "https" and ip_address(allowed_address(request.url.host)).is_global:
        raise AddressRefused("The provider's addresses must start with https://.")


def check_provider(issuer: str) -> None:
    check_url(issuer)
    try:
        with _provider_client() as client:
            described = client.get(issuer + DISCOVERY).raise_for_status().json()
        named = described["issuer"].rstrip("/")
        for endpoint in ENDPOINTS:
            check_url(described[endpoint])
    except MISHAPS as error:
        raise Refusal(f"No OpenID Connect provider answers at {issuer}{DISCOVERY}.") from error
    if named != issuer:
        raise Refusal(f"This provider gives its address as {named}. Enter that.")


class ProviderAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def list_apps(self, request: HttpRequest, **wanted: Any) -> list[SocialApp]:
        """Never saved as allauth's own rows, which would hold the secret in the clear."""
        firms = SignInSettings.current()
        app = SocialApp(
            provider="openid_connect",
            provider_id=PROVIDER_ID,
            name=firms.provider_name,
            client_id=firms.client_id,
            secret=firms.client_secret,
            settings={
                "server_url": firms.issuer + DISCOVERY,
                "oauth_pkce_enabled": True,
            },
        )
        return [app] if firms.issuer and wanted.get("provider") in {None, PROVIDER_ID} else []

    def get_requests_session(self) -> httpx2.Client:
        return _provider_client()

    def pre_social_login(self, request: HttpRequest, sociallogin: Any) -> None:
        """The provider only proves an address. It adds no member, and no link to it is kept."""
        email = _verified_email(sociallogin.account.extra_data)
        member = Member.objects.filter(user__email=email, user__is_active=True).first()
        if member is None:
            raise Refusal(f"{email} is not a member here. Ask an owner to invite that address.")
        audit.record(f"was identified by {sociallogin.provider.name} as", member, by=member)
        onwards = sociallogin.get_redirect_url(request)
        raise ImmediateHttpResponse(perform_login(request, member.user, redirect_url=onwards))

    def on_authentication_error(self, request: HttpRequest, provider: Any, **details: Any) -> None:
        logger.warning("Single sign-on failed: %r", details["exception"] or details["error"])
        raise ImmediateHttpResponse(_turned_back(request, FAILED))


def _verified_email(answers: dict[str, Any]) -> str:
    token = answers["id_token"]
    for claims in (token, answers.get("userinfo", token)):
        # Microsoft Entra says it with an optional claim of its own.
        is_verified = claims.get("email_verified", claims.get("xms_edov")) in (True, "true")
        # Lowering other letters can turn one person's address into another's.
        email = str(claims.get("email", ""))
        if is_verified and email and email.isascii() and claims["sub"] == token["sub"]:
            return email.lower()
    raise Refusal("The provider has not verified your email address, so it cannot sign you in.")


def _turned_back(request: HttpRequest, reason: str) -> HttpResponse:
    messages.error(request, reason)
    return redirect("account_login")


def _step(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @require_GET
    def step(request: HttpRequest, provider_id: str) -> HttpResponse:
        # Anyone can take a step, and each makes this server call the provider.
        caller = f"provider:{get_adapter().get_client_ip(request)}"
        if seconds := seconds_to_wait(caller, a_minute=STEPS_A_MINUTE):
            return too_many_attempts(request, seconds)
        try:
            return view(request, provider_id)
        except Refusal as refusal:
            return _turned_back(request, str(refusal))
        except MISHAPS as error:
            logger.warning("Single sign-on failed: %r", error)
            return _turned_back(request, FAILED)

    return step


begin, finish = _step(views.login), _step(views.callback)
