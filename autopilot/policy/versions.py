"""Finding the policy in force, and changing it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.db import connection, transaction
from django.db.models import Q
from pydantic import ValidationError

from autopilot.models import Decision, PolicyVersion
from autopilot.policy.rules import Lane, Policy, label_of
from autopilot.router import route
from invoices import bills
from invoices.models import Bill
from tenants import audit
from tenants.businesses import take_turn
from tenants.models import Business, Member
from tenants.refusals import Conflict, Refusal

Settings = Mapping[str, Any]
RECENT_BILLS = 500


@dataclass(frozen=True)
class InForce:
    policy: Policy
    version: str


@dataclass(frozen=True)
class Move:
    bill: Bill
    before: Lane
    after: Lane


def policy_for(business: Business | None) -> InForce:
    versions = _latest(Q(business=None) | Q(business=business))
    firm, own = versions.pop(None, None), next(iter(versions.values()), None)
    names = [f"{name} version {v.pk}" for name, v in (("firm", firm), ("business", own)) if v]
    return InForce(Policy.of(_set_by(firm) | _set_by(own)), ", ".join(names) or "the defaults")


def current_version(business: Business | None) -> PolicyVersion | None:
    """What is set at just this level."""
    return PolicyVersion.objects.filter(business=business).first()


def without(version: PolicyVersion) -> dict[str, Any]:
    """What its level now sets, with that version's own changes undone and later ones kept."""
    earlier = PolicyVersion.objects.filter(business=version.business, pk__lt=version.pk).first()
    before, now = _set_by(earlier), _set_by(current_version(version.business))
    changed = {
        name for name in before | version.settings if before.get(name) != version.settings.get(name)
    }
    kept = {name: value for name, value in now.items() if name not in changed}
    return kept | {name: before[name] for name in changed if name in before}


@transaction.atomic
def change_policy(
    *, business: Business | None, settings: Settings, replaces: int | None, reason: str, by: Member
) -> PolicyVersion:
    """`settings` is all that this level sets. `replaces` is the version that the owner saw."""
    with connection.cursor() as cursor:
        cursor.execute(f"LOCK {PolicyVersion._meta.db_table} IN EXCLUSIVE MODE")
    # So that no bill is half way through its checks under the old policy.
    for each in [business] if business else Business.objects.order_by("pk"):
        take_turn(each)
    current = current_version(business)
    if (current and current.pk) != replaces:
        raise Conflict("Someone else has changed this policy since you opened it. Open it again.")
    if settings == _set_by(current):
        raise Refusal("Nothing was changed.")
    was, will_be = policy_for(business).policy, _proposed(business, settings)
    before, after = _labelled(was), _labelled(will_be[business.pk if business else None])
    version = PolicyVersion.objects.create(
        business=business,
        settings=settings,
        changes=audit.differences(before, after),
        author=by,
        reason=reason,
    )
    audit.record("saved", version, by=by, before=before, after=after, note=reason)
    bills.check_again(Bill.objects.filter(business=business) if business else Bill.objects.all())
    return version


def moves(business: Business | None, settings: Settings) -> tuple[int, list[Move]]:
    """How many recent bills were replayed, and those that these settings would have moved."""
    proposed = _proposed(business, settings)
    decisions = Decision.objects.filter(business=business) if business else Decision.objects.all()
    # A bill's first decision is the one that the policy alone made.
    first = decisions.order_by("-bill", "pk").distinct("bill").select_related("bill__business")
    recent, found = list(first[:RECENT_BILLS]), []
    in_force = {each: policy_for(each).policy for each in {each.bill.business for each in recent}}
    for decision in recent:
        before = route(decision.inputs, in_force[decision.bill.business]).lane
        after = route(decision.inputs, proposed.get(decision.business_id) or proposed[None]).lane
        if before != after:
            found.append(Move(decision.bill, before, after))
    return len(recent), found


def _proposed(business: Business | None, settings: Settings) -> dict[int | None, Policy]:
    """The policy that the firm, and each business with overrides, would then have."""
    levels = {key: _set_by(version) for key, version in _latest(Q()).items()}
    levels = {None: {}} | levels | {business.pk if business else None: dict(settings)}
    policies = {}
    for key, own in levels.items():
        try:
            policies[key] = Policy.of(levels[None] | own)
        except ValidationError as invalid:
            whose = f"For {Business.objects.get(pk=key)}: " if key else ""
            raise Refusal(whose + " ".join(map(_sentence, invalid.errors()))) from invalid
    return policies


def _sentence(error: Mapping[str, Any]) -> str:
    message = error["msg"].removeprefix("Value error, ").rstrip(".")
    setting = next((name for name in error["loc"][:1] if name != "lanes"), None)
    return f"{label_of(setting)}: {message}." if setting else f"{message}."


def _latest(which: Q) -> dict[int | None, PolicyVersion]:
    versions = PolicyVersion.objects.filter(which).order_by("business_id", "-pk")
    return {version.business_id: version for version in versions.distinct("business_id")}


def _set_by(version: PolicyVersion | None) -> dict[str, Any]:
    return dict(version.settings) if version else {}


def _labelled(policy: Policy) -> dict[str, object]:
    return {label_of(name): value for name, value in policy.settings().items()}
