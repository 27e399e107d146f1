"""API tokens."""

import hashlib
import secrets

from django.db import transaction
from django.utils import timezone

from tenants import audit
from tenants.models import ApiToken, Member


@transaction.atomic
def issue_token(member: Member, *, name: str) -> str:
    token = f"ll_{secrets.token_urlsafe(32)}"
    stored = ApiToken.objects.create(member=member, name=name, digest=_digest(token))
    audit.record("created API token", stored, by=member)
    return token


@transaction.atomic
def revoke_token(token: ApiToken, *, by: Member) -> None:
    audit.record("revoked API token", token, by=by)
    token.delete()


def member_with(token: str) -> Member | None:
    tokens = ApiToken.objects.filter(digest=_digest(token))
    stored = tokens.select_related("member__user").filter(member__user__is_active=True).first()
    if stored is None:
        return None
    if stored.last_used_on != timezone.localdate():
        tokens.update(last_used_on=timezone.localdate())
    return stored.member


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
