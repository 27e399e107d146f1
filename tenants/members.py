"""Who belongs to the firm, and what they may see."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import F

from tenants import audit
from tenants.models import Business, Member, Role
from tenants.refusals import Conflict, Refusal
from tenants.sockets import close_sockets
from tenants.users.models import User


@transaction.atomic
def add_member(
    *,
    email: str,
    role: Role,
    businesses: Sequence[Business] = (),
    name: str = "",
    by: Member | None,
) -> Member:
    if User.objects.filter(email__iexact=email).exists():
        raise Conflict(f"{email} is already a member.")
    _check_assignment(role, businesses)
    member = Member.objects.create(user=User.objects.create_user(email, name), role=role)
    member.assigned.set(businesses)
    audit.record("added member", member, by=by, after=_access_of(member))
    return member


@transaction.atomic
def change_access(
    *, member: Member, role: Role, businesses: Sequence[Business], active: bool, by: Member
) -> None:
    _check_assignment(role, businesses)
    owners = Member.objects.filter(role=Role.OWNER, user__is_active=True).select_for_update()
    if list(owners) == [member] and not (role == Role.OWNER and active):
        raise Refusal("A firm needs an owner. Make someone else an owner first.")
    before = _access_of(member)
    member.role, member.user.is_active = role, active
    member.save()
    member.user.save(update_fields=["is_active"])
    member.assigned.set(businesses)
    if active:
        close_sockets(member)
    else:
        # Neither may come back to life if the member does.
        end_sessions(member)
        member.tokens.all().delete()
    audit.record("changed the access of", member, by=by, before=before, after=_access_of(member))


def end_sessions(member: Member) -> None:
    User.objects.filter(pk=member.user_id).update(session_round=F("session_round") + 1)
    member.user.refresh_from_db(fields=["session_round"])
    close_sockets(member)


def _check_assignment(role: Role, businesses: Sequence[Business]) -> None:
    if role == Role.CLIENT and len(businesses) != 1:
        raise Refusal("A client belongs to exactly one business.")


def _access_of(member: Member) -> dict[str, object]:
    return audit.values_of(member) | {"user": member.user.email, "active": member.user.is_active}
