"""A worker's turn at one connection: its outbox first, then its sync.

One worker at a time attends a connection, for a few seconds, and then goes to the back of the
queue. So a slow ledger occupies one thread at most, and one that is down or throttled none.
"""

import datetime as dt
import time
from contextlib import AbstractContextManager, nullcontext
from typing import Protocol, runtime_checkable

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from automation.ledgers.interface import Ledger, SignedOut, Unavailable
from automation.models import Connection, OutboxEntry
from automation.publishing.sending import Sender
from automation.sync import rounds
from tenants import live
from tenants.locks import if_free

TURN_SECONDS = 3
BUSY = dt.timedelta(seconds=1)
LONGEST_PAUSE = dt.timedelta(minutes=15)


@runtime_checkable
class Watched(Protocol):
    """A ledger whose work on each entry is shown as one run."""

    def sending(self, entry: OutboxEntry) -> AbstractContextManager[None]: ...


def opened(connection: Connection) -> AbstractContextManager[Ledger]:
    ledger: AbstractContextManager[Ledger] = import_string(f"{connection.ledger.module}.opened")(
        connection
    )
    return ledger


def attend(connection: Connection) -> dt.datetime | None:
    """Returns when there will next be something to do, if anything is waiting."""
    with if_free(f"ledger {connection.business_id}") as is_mine:
        if not is_mine:
            return timezone.now() + BUSY
        connection.refresh_from_db()
        if (due := _next_due(connection)) and due <= timezone.now():
            try:
                _take_turn(connection)
            except SignedOut as error:
                connection.store(signed_out=True, problem=str(error))
            except Unavailable as error:
                _pause(connection, error)
            live.announce("ledger", connection.business_id)
        return _next_due(connection)


def _take_turn(connection: Connection) -> None:
    ends = time.monotonic() + TURN_SECONDS
    with opened(connection) as ledger:
        sender = Sender(connection, ledger)
        while time.monotonic() < ends:
            now = timezone.now()
            entry = (
                _outbox(connection)
                .filter(due_at__lte=now)
                .select_related("supplier", "bill__document")
                .first()
            )
            # Neither a long outbox nor a feed that keeps failing holds up the other for ever.
            overdue = connection.sync_due_at + connection.ledger.sync_every < now
            if entry and (connection.failures or not overdue):
                with ledger.sending(entry) if isinstance(ledger, Watched) else nullcontext():
                    sender.send(entry)
            elif connection.sync_due_at <= now:
                rounds.step(connection, ledger)
                sender = Sender(connection, ledger)  # The chart may have changed.
            else:
                return
            if connection.failures:
                connection.store(failures=0, problem="", paused_until=None)


def _outbox(connection: Connection) -> QuerySet[OutboxEntry]:
    """Nothing is sent until the books are in, since the ledger may already hold it."""
    waiting = OutboxEntry.objects.filter(connection=connection, state=OutboxEntry.State.SENDING)
    ready = connection.state == Connection.State.CONNECTED
    return waiting.order_by("due_at", "pk") if ready else waiting.none()


def _next_due(connection: Connection) -> dt.datetime | None:
    if connection.signed_out or connection.state not in Connection.CURRENT:
        return None
    due = _outbox(connection).values_list("due_at", flat=True).first()
    if connection.sync_due_at <= timezone.now():
        due = connection.sync_due_at
    return due and max(due, connection.paused_until or due)


def _pause(connection: Connection, error: Unavailable) -> None:
    wait = error.wait or min(
        dt.timedelta(seconds=2 ** min(connection.failures + 1, 10)), LONGEST_PAUSE
    )
    connection.store(
        failures=connection.failures + 1,
        problem=f"{error} Ledgerlane will try again by itself.",
        paused_until=timezone.now() + wait,
    )
