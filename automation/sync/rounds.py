"""A round of sync: the chart, each feed a page at a time, then a look for what has vanished."""

import datetime as dt
import logging
from collections.abc import Sequence
from typing import TypeVar

from django.db import transaction
from django.utils import timezone

from automation.ledgers.interface import Ledger, Record, SignedOut, Unavailable
from automation.ledgers.values import (
    LedgerBill,
    LedgerOrder,
    LedgerPayment,
    LedgerSupplier,
    Status,
)
from automation.models import Connection
from automation.publishing.translation import Translation
from automation.sync import bills, chart, orders, payments, suppliers
from invoices import topics
from invoices.bills import check_again
from invoices.models import Bill, Payment
from tenants import audit
from tenants.businesses import take_turn
from tenants.refusals import Refusal

logger = logging.getLogger(__name__)
T = TypeVar("T")

CHART, VANISHED = "chart", "vanished"
# A change is stamped when its transaction starts, and by another clock than ours.
OVERLAP = dt.timedelta(minutes=10)
# How many bills, and how many payments, a round looks for. The next round takes the next lot.
ROLL_CALL = 2000


def step(connection: Connection, ledger: Ledger) -> None:
    """Reads one page. Each is stored together with the place reached, so none is read twice."""
    if not connection.unread_feeds:
        connection.store(unread_feeds=[CHART], sync_problem="")
    feed = connection.unread_feeds[0]
    try:
        if feed == CHART:
            _read_chart(connection, ledger)
        elif feed == VANISHED:
            _call_roll(connection, ledger)
        else:
            _read_page(connection, ledger, feed)
    except (Unavailable, SignedOut):
        raise
    except Exception as error:
        # The feed keeps its place for the next round, and the others are still read.
        if not isinstance(error, Refusal):
            logger.exception("Could not sync %s", feed)
        reason = error if isinstance(error, Refusal) else "The answer was not understood."
        connection.refresh_from_db()
        problem = f"Could not read the {feed} from {connection}. {reason}"
        connection.store(sync_problem=problem, unread_feeds=connection.unread_feeds[1:])
    if not connection.unread_feeds:
        _finish(connection, complete=feed != CHART)


def _read_chart(connection: Connection, ledger: Ledger) -> None:
    found, feeds = ledger.chart(), [*ledger.feeds, VANISHED]
    with transaction.atomic():
        take_turn(connection.business)
        if chart.store(connection, found):
            _note_news(connection, CHART)
        connection.store(unread_feeds=feeds, cursors=connection.cursors)


def _read_page(connection: Connection, ledger: Ledger, feed: str) -> None:
    cursor = connection.cursors.get(feed, {})
    since = cursor.get("since") and dt.datetime.fromisoformat(cursor["since"]) - OVERLAP
    began = cursor.get("began") or timezone.now().isoformat()
    page = ledger.changes(feed, since, cursor.get("start", ""))
    with transaction.atomic():
        _store(connection, page.records)
        if page.following:
            connection.cursors[feed] = cursor | {"began": began, "start": page.following}
        else:
            connection.cursors[feed] = {"since": began}
            del connection.unread_feeds[0]
        connection.store(cursors=connection.cursors, unread_feeds=connection.unread_feeds)


def _call_roll(connection: Connection, ledger: Ledger) -> None:
    reached = connection.cursors.get(VANISHED, [0, 0])
    standing = Bill.objects.filter(state=Bill.State.PUBLISHED).values("pk")
    links = Translation(connection).bills.rows.filter(record_id__in=standing, pk__gt=reached[0])
    paid = Payment.objects.filter(ledger_id__startswith=connection.ledger_id(""), pk__gt=reached[1])
    bill_refs = dict(links.order_by("pk").values_list("pk", "ref")[:ROLL_CALL])
    payment_ids = dict(paid.order_by("pk").values_list("pk", "ledger_id")[:ROLL_CALL])
    payment_refs = [connection.ref_in(each) for each in payment_ids.values()]
    gone = ledger.vanished([*bill_refs.values(), *payment_refs])
    records: list[Record] = [
        LedgerBill(ref=x, status=Status.GONE) for x in bill_refs.values() if x in gone
    ]
    records += [LedgerPayment(ref=x, status=Status.GONE) for x in payment_refs if x in gone]
    with transaction.atomic():
        _store(connection, records)
        connection.cursors[VANISHED] = [
            max(x) if len(x) == ROLL_CALL else 0 for x in (bill_refs, payment_ids)
        ]
        connection.store(cursors=connection.cursors, unread_feeds=connection.unread_feeds[1:])


def _store(connection: Connection, records: Sequence[Record]) -> None:
    def of(kind: type[T]) -> list[T]:
        # A record that changed while it was being paged through can come twice.
        return list({x.ref: x for x in records if isinstance(x, kind)}.values())

    take_turn(connection.business)
    links = Translation(connection)
    changed = {
        "suppliers": suppliers.store(links, of(LedgerSupplier)),
        "history": bills.store(links, of(LedgerBill)),
        "payments": payments.store(links, of(LedgerPayment)),
    }
    orders.store(links, of(LedgerOrder))
    for name in filter(changed.get, changed):
        _note_news(connection, name)


def _note_news(connection: Connection, name: str) -> None:
    """Kept until the round ends, so that the autopilot learns once and not after each page."""
    connection.cursors["news"] = sorted({name, *connection.cursors.get("news", [])})


@transaction.atomic
def _finish(connection: Connection, *, complete: bool) -> None:
    business, now = connection.business, timezone.now()
    take_turn(business)
    news = connection.cursors.pop("news", [])
    for name in {"history", "payments"}.intersection(news):
        topics.table_imported.post(business, name)
    if news:
        check_again(Bill.objects.filter(business=business))
    connection.store(cursors=connection.cursors, sync_due_at=now + connection.ledger.sync_every)
    if complete:
        connection.store(synced_at=now)
        importing = Connection.objects.filter(pk=connection.pk, state=Connection.State.IMPORTING)
        if importing.update(state=Connection.State.CONNECTED):
            connection.state = Connection.State.CONNECTED
            audit.record("brought in the books from", connection, by=None)
