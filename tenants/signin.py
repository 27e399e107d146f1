"""One-time sign-in links and invitations. Passwords and their reset are django-allauth's."""

import time
from typing import Any, cast

from allauth.account.adapter import DefaultAccountAdapter, get_adapter
from allauth.account.forms import default_token_generator as reset_tokens
from allauth.account.utils import perform_login, user_pk_to_url_str
from allauth.core.exceptions import ImmediateHttpResponse
from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_GET

from tenants.firms.current import absolute_url, current_firm, current_schema, in_public
from tenants.models import Member
from tenants.throttling import too_many_attempts
from tenants.users.models import User

SIGNED_IN_AT = "signed_in_at"
RECENT_SECONDS = 600


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def pre_login(self, request: HttpRequest, user: User, **details: Any) -> Any:
        # allauth asks no one who is signed in for a code, and would leave them as they were.
        if request.user.is_authenticated and request.user != user:
            self.logout(request)
        return super().pre_login(request, user, **details)

    def login(self, request: HttpRequest, user: User) -> None:
        super().login(request, user)
        request.session[SIGNED_IN_AT] = time.time()

    def is_reauthentication_required(self, **details: Any) -> bool:
        """Not of someone who has just signed in, or has neither a password nor a code to give."""
        since = time.time() - self.request.session.get(SIGNED_IN_AT, 0)
        return bool(
            since > RECENT_SECONDS
            and self.get_reauthentication_methods(self.request.user)
            and super().is_reauthentication_required(**details)
        )

    def validation_error(self, code: str, *args: Any) -> Any:
        if code == "too_many_login_attempts":
            raise ImmediateHttpResponse(too_many_attempts(self.request, settings.LOCKOUT_SECONDS))
        return super().validation_error(code, *args)


class SignInTokens(PasswordResetTokenGenerator):
    """A token holds for one user of one firm, until that user next signs in."""

    key_salt = "tenants.signin"

    def _make_hash_value(self, user: Any, timestamp: int) -> str:
        return f"{current_schema()} {user.pk} {user.password} {user.last_login} {timestamp}"


def sign_in_path(user: User) -> str:
    return reverse("enter", args=[user.pk, SignInTokens().make_token(user)])


@require_GET
@transaction.atomic
def enter(request: HttpRequest, user_id: int, token: str) -> HttpResponse:
    user = User.objects.select_for_update().filter(pk=user_id, is_active=True).first()
    if user is None or not SignInTokens().check_token(user, token):
        if request.user.is_authenticated:
            return redirect("home")
        return render(request, "tenants/link_spent.html", status=403)
    if in_public():
        login(request, user)
        return redirect("home")
    # A link stands in for a password. This goes on to ask for the second factor.
    return cast(HttpResponse, perform_login(request, user))


def send_invitation(member: Member, *, by: Member) -> str:
    """Emails a link at which the member chooses a password, and returns the link."""
    user = member.user
    key = {"uidb36": user_pk_to_url_str(user), "key": reset_tokens.make_token(user)}
    link = absolute_url(reverse("account_reset_password_from_key", kwargs=key))
    context = {"link": link, "inviter": by, "firm": current_firm()}
    get_adapter().send_mail("account/email/invitation", user.email, context)
    return link
