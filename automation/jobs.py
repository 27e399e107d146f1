from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django_scopes import scopes_disabled

from automation import attending
from automation.ledgers import oauth
from automation.models import Connection, Grant, OutboxEntry
from automation.publishing import outcomes
from invoices.models import Bill
from tenants.businesses import take_turn
from tenants.firms.current import firms_with
from tenants.jobs import Later, Queue, job
from tenants.models import Member


@job(Queue.LEDGER)
@transaction.atomic
def publish(entry_id: int) -> None:
    """Ends the time for undoing: the entry goes into the register, or sets off for the ledger."""
    entry = OutboxEntry.objects.select_related("business").get(pk=entry_id)
    take_turn(entry.business)
    entry.refresh_from_db(fields=["state"])
    if entry.state != OutboxEntry.State.WAITING:
        return
    connection = Connection.objects.current().select_related("business").first()
    # An adjustment belongs beside its bill, which may have stayed in the register.
    beside = OutboxEntry.objects.in_register().filter(bill=entry.bill_id or 0)
    if connection and not (entry.kind == OutboxEntry.Kind.ADJUSTMENT and beside.exists()):
        dispatch(entry, connection)
        call_worker(connection)
    else:
        outcomes.registered(entry)


def dispatch(entry: OutboxEntry, connection: Connection) -> None:
    """Puts an entry in line. Call for a worker afterwards."""
    outcomes.move(entry, Bill.State.PUBLISHING)
    entry.store(
        state=OutboxEntry.State.SENDING,
        connection=connection,
        due_at=timezone.now(),
        # A vendor would answer the last round's key with the last round's refusal.
        round=entry.round + (not entry.in_doubt_since),
        attempts=0,
        error="",
        obstacle="",
    )


@transaction.atomic
def call_worker(connection: Connection) -> None:
    """Earlier calls lapse, so a connection has one job at work however much is waiting."""
    Connection.objects.filter(pk=connection.pk).update(shift=F("shift") + 1)
    connection.refresh_from_db(fields=["shift"])
    attendant = attend_in_browser if connection.ledger.plan else attend
    attendant.enqueue(connection.business, connection.pk, connection.shift)


@job(Queue.LEDGER)
def attend(connection_id: int, shift: int) -> None:
    connection = Connection.objects.filter(pk=connection_id, shift=shift).first()
    if connection and (due := attending.attend(connection)):
        if due > timezone.now():
            raise Later(due - timezone.now())
        call_worker(connection)


@job(Queue.LEDGER)
def revoke(grant_id: int) -> None:
    if not oauth.revoke(grant_id):
        raise Later(timedelta(minutes=15))


@job(Queue.BROWSER)
def attend_in_browser(connection_id: int, shift: int) -> None:
    attend.run(connection_id, shift)


@job(Queue.BROWSER)
def try_password(connection_id: int, member_id: int) -> None:
    from automation import connections  # It imports this module.

    connections.try_sign_in(connection_id, by=Member.objects.get(pk=member_id))


@try_password.on_give_up
def give_up_signing_in(connection_id: int, member_id: int) -> None:
    trying = Connection.objects.filter(pk=connection_id, state=Connection.State.CHOOSING)
    trying.update(problem="The browser kept failing. The worker's log has the cause.", secret="")


def call_for_syncs() -> None:
    now = timezone.now()
    with scopes_disabled():
        due = Connection.objects.current().filter(signed_out=False, sync_due_at__lte=now)
        for _firm in firms_with(due):
            for connection in due.select_related("business"):
                call_worker(connection)


def forget_unused_grants() -> None:
    """Left by an erased business or an abandoned sign-in. A fresh one may be about to be used."""
    for _firm in firms_with(Grant.objects.all()):
        for grant in Grant.objects.unused().filter(expires_at__lt=timezone.now()):
            oauth.revoke(grant.pk)
