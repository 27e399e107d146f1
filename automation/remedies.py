"""What a reviewer can do about an entry that failed, or that came back different."""

from django.db import transaction

from automation import outbox
from automation.corrections import Correction, own_entry, plan_adjustment
from automation.jobs import call_worker, dispatch
from automation.models import Connection, OutboxEntry, Remedy
from automation.publishing import outcomes
from automation.publishing.translation import Translation
from automation.sync import edits
from tenants import audit, live
from tenants.businesses import take_turn
from tenants.models import Member
from tenants.refusals import Conflict, Refusal


@transaction.atomic
def apply(entry: OutboxEntry, remedy: Remedy, *, by: Member) -> None:
    take_turn(entry.business)
    entry.refresh_from_db()
    if remedy not in entry.remedies or entry.connection is None:
        raise Conflict("Things have moved on since you opened this page. Look at it again.")
    subject = entry.bill or entry.payment or entry
    audit.record(
        "decided on publishing", subject, by=by, note=f"{remedy.label}. {entry.error}".strip()
    )
    live.announce("bills", entry.business_id)
    live.announce("ledger", entry.business_id)
    if remedy == Remedy.ACCEPT:
        entry.store(differences_accepted=True)
    elif remedy == Remedy.REGISTER:
        outcomes.registered(entry)
    elif remedy in (Remedy.ADJUST, Remedy.DISCARD):
        _give_up_amending(entry, entry.connection, adjust=remedy == Remedy.ADJUST)
    else:
        _send_again(entry, entry.connection, remedy)


@transaction.atomic
def retry_all(connection: Connection, *, obstacle: str | None = None) -> None:
    take_turn(connection.business)
    failed = connection.entries.filter(state=OutboxEntry.State.FAILED).order_by("pk")
    for entry in failed if obstacle is None else failed.filter(obstacle=obstacle):
        if Remedy.RETRY in entry.remedies:
            dispatch(entry, connection)
    call_worker(connection)


def adjustment_instead(amendment: OutboxEntry) -> Correction | None:
    """What `Remedy.ADJUST` would post."""
    own = amendment.bill and own_entry(amendment.bill)
    if not (amendment.bill and own):
        return None
    return plan_adjustment(amendment.bill, own, amendment.posting, "it can no longer be amended")


def _send_again(entry: OutboxEntry, connection: Connection, remedy: Remedy) -> None:
    if connection.state not in Connection.CURRENT:
        raise Refusal(f"Connect {connection} again first.")
    if remedy == Remedy.SAME:
        ref = entry.obstacle.partition(" ")[2]
        if other := OutboxEntry.objects.standing().filter(connection=connection, ref=ref).first():
            raise Conflict(f"That record has since been taken for {other}. Retry this one.")
        entry.store(ref=ref, adopted=True)
    elif remedy == Remedy.ANYWAY:
        entry.store(overruled=[*entry.overruled, entry.obstacle])
    dispatch(entry, connection)
    call_worker(connection)


def _give_up_amending(entry: OutboxEntry, connection: Connection, *, adjust: bool) -> None:
    entry.store(state=OutboxEntry.State.WITHDRAWN)
    bill, plan = entry.bill, adjustment_instead(entry)
    own = bill and own_entry(bill)
    if not (bill and own and own.seen and plan):
        return
    if adjust:
        outbox.carry_out(plan, bill, own, entry.posting)
    else:
        edits.take_whole(own, own.seen, Translation(connection))
