"""API tokens."""

import hashlib
import secrets

from django.db import transaction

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
    members = Member.objects.select_related("user").filter(user__is_active=True)
    return members.filter(tokens__digest=_digest(token)).first()


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
