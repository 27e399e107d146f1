"""Two-factor sign-in, by an authenticator app or a recovery code. The steps are allauth's."""

from typing import Any

from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.mfa.models import Authenticator
from allauth.mfa.totp import views
from django.contrib.auth import update_session_auth_hash
from django.db import transaction

from tenants import audit, secrets
from tenants.firms.current import current_firm
from tenants.members import end_sessions
from tenants.models import Member
from tenants.refusals import Conflict


class TwoFactorAdapter(DefaultMFAAdapter):  # type: ignore[misc]
    encrypt = staticmethod(secrets.encrypt)
    decrypt = staticmethod(secrets.decrypt)

    def get_totp_issuer(self) -> str:
        return f"{current_firm()} (Ledgerlane)"


class TurnOn(views.ActivateTOTPView):  # type: ignore[misc]
    @transaction.atomic
    def form_valid(self, form: Any) -> Any:
        member = self.request.user.member
        audit.record("turned on two-factor sign-in for", member, by=member)
        # Their other sessions were opened without it.
        end_sessions(member)
        update_session_auth_hash(self.request, member.user)
        return super().form_valid(form)


class TurnOff(views.DeactivateTOTPView):  # type: ignore[misc]
    @transaction.atomic
    def form_valid(self, form: Any) -> Any:
        member = self.request.user.member
        audit.record("turned off two-factor sign-in for", member, by=member)
        return super().form_valid(form)


@transaction.atomic
def reset_two_factor(member: Member, *, by: Member | None) -> None:
    """For someone who has lost their device, which may still be signed in, and their codes."""
    if member == by:
        raise Conflict("Turn your own two-factor sign-in off on your account's page.")
    removed, _ = Authenticator.objects.filter(user=member.user).delete()
    if not removed:
        raise Conflict(f"{member} has no two-factor sign-in to reset.")
    end_sessions(member)
    audit.record("reset two-factor sign-in for", member, by=by)
