"""One-time sign-in links and invitations. Passwords and their reset are django-allauth's."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter, get_adapter
from allauth.account.forms import default_token_generator as reset_tokens
from allauth.account.utils import user_pk_to_url_str
from django.contrib.auth import login
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_GET

from tenants.firms.current import absolute_url, current_firm, current_schema
from tenants.models import Member
from tenants.users.models import User


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False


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
    login(request, user)
    return redirect("home")


def send_invitation(member: Member, *, by: Member) -> str:
    """Emails a link at which the member chooses a password, and returns the link."""
    user = member.user
    key = {"uidb36": user_pk_to_url_str(user), "key": reset_tokens.make_token(user)}
    link = absolute_url(reverse("account_reset_password_from_key", kwargs=key))
    context = {"link": link, "inviter": by, "firm": current_firm()}
    get_adapter().send_mail("account/email/invitation", user.email, context)
    return link
