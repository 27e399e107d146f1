"""How each business's ledger connection is doing."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Count, Exists, OuterRef, Q

from automation.models import Connection, OutboxEntry, Run
from tenants.models import Business


@dataclass(frozen=True, kw_only=True)
class Health:
    # The ledger's name, or nothing for a business that keeps to the purchase register.
    ledger: str = ""
    # As a badge has it: good, warn, bad, accent or nothing.
    tone: str = ""
    label: str = "Register"
    detail: str = "No ledger is connected."
    synced_at: dt.datetime | None = None
    waiting: int = 0
    failed: int = 0
    differing: int = 0


DIFFERING = Q(state=OutboxEntry.State.SENT, differences_accepted=False) & ~Q(differences=[])


def health(businesses: Iterable[Business]) -> dict[int, Health]:
    """By business id, in two queries."""
    found = {business.pk: Health() for business in businesses}
    connections = Connection.objects.current().filter(business__in=found)
    sending, failed = (Q(state=each) for each in ("sending", "failed"))
    counts = {
        pk: numbers
        for pk, *numbers in OutboxEntry.objects.filter(sending | failed | DIFFERING)
        .filter(connection__in=connections)
        .values("connection")
        .annotate(
            waiting=Count("pk", filter=sending),
            failed=Count("pk", filter=failed),
            differing=Count("pk", filter=DIFFERING),
        )
        .values_list("connection", "waiting", "failed", "differing")
    }
    asking = Run.objects.filter(connection=OuterRef("pk"), state="running").exclude(question="")
    for each in connections.defer("secret", "cursors").annotate(asks=Exists(asking)):
        found[each.business_id] = _health(each, each.asks, *counts.get(each.pk, ()))
    return found


def _health(
    connection: Connection, asks: bool, waiting: int = 0, failed: int = 0, differing: int = 0
) -> Health:
    cases = [
        (connection.signed_out, "bad", "Signed out", connection.problem),
        (asks, "warn", "Needs a person", "The browser has stopped to ask something."),
        (failed, "bad", f"{failed:,} failed", f"Not everything has reached {connection}."),
        (connection.problem, "warn", "Waiting", connection.problem),
        (connection.sync_problem, "warn", "Sync failed", connection.sync_problem),
        (differing, "warn", f"{differing:,} to check", "The ledger differs from an approval."),
        (not connection.synced_at, "accent", "Importing", "The books are being brought in."),
        (True, "good", "Connected", f"Connected to {connection.company_name}."),
    ]
    tone, label, detail = next(case[1:] for case in cases if case[0])
    return Health(
        ledger=str(connection),
        tone=tone,
        label=label,
        detail=detail,
        synced_at=connection.synced_at,
        waiting=waiting,
        failed=failed,
        differing=differing,
    )
