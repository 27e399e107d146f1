"""Recording how an entry ended, on it, on its bill and in the trail."""

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from automation.ledgers.values import LedgerBill
from automation.links import Links
from automation.models import Connection, Link, OutboxEntry
from automation.models.outbox import LEDGER_BILL_JSON
from automation.publishing.checks import Difference
from invoices import bills
from invoices.models import Allocation, Bill
from tenants import audit, live
from tenants.businesses import take_turn

State = OutboxEntry.State


def move(entry: OutboxEntry, state: Bill.State) -> Bill | None:
    """Only a bill's own entry changes its state. A correction leaves it published."""
    live.announce("ledger", entry.business_id)
    if entry.bill_id is None:
        return None
    bill = Bill.objects.lock(entry.bill_id)
    if entry.kind == OutboxEntry.Kind.BILL and bill.state != state:
        bills.move(bill, state)
    else:
        live.announce("bills", entry.business_id)
    return bill


def record(action: str, entry: OutboxEntry, bill: Bill | None, note: str) -> None:
    if entry.kind != OutboxEntry.Kind.BILL:
        note = f"{entry.get_kind_display()}: {note[0].lower()}{note[1:]}"
    audit.record(action, bill or entry.payment or entry, by=None, note=note)


@transaction.atomic
def registered(entry: OutboxEntry) -> None:
    bill = move(entry, Bill.State.PUBLISHED)
    entry.store(state=State.SENT, connection=None, sent_at=timezone.now(), error="", obstacle="")
    record("published", entry, bill, "To the purchase register.")


@transaction.atomic
def sent(
    entry: OutboxEntry,
    connection: Connection,
    seen: LedgerBill | None = None,
    differences: list[Difference] | None = None,
) -> None:
    take_turn(connection.business)
    bill = move(entry, Bill.State.PUBLISHED)
    entry.store(
        state=State.SENT,
        sent_at=entry.sent_at or timezone.now(),
        in_doubt_since=None,
        error="",
        obstacle="",
        read_back=seen and LEDGER_BILL_JSON.dump_python(seen, mode="json"),
        differences=differences or [],
    )
    if bill and entry.kind == OutboxEntry.Kind.BILL:
        _link(bill, entry.ref, connection)
    note = f"{connection} already held it." if entry.adopted else f"To {connection}."
    for name, approved, shown in differences or []:
        note += f" It shows {shown} for {name}, not {approved}."
    record("published", entry, bill, note)


def _link(bill: Bill, ref: str, connection: Connection) -> None:
    """If sync had brought the ledger's record in as a bill, ours takes that one's place."""
    links = Links(connection, Link.Kind.BILL)
    for link in links.rows.filter(Q(ref=ref) | Q(record_id=bill.pk)):
        if (pk := link.record_id) != bill.pk:
            copy = Bill.objects.lock(pk)
            Allocation.objects.filter(bill=copy).exclude(payment__allocations__bill=bill).update(
                bill=bill
            )
            bills.move(copy, Bill.State.REJECTED)
            audit.record("replaced", copy, by=None, note=f"By its own document, {bill}.")
        link.delete()
    links.add([(bill.pk, ref)])


@transaction.atomic
def failed(entry: OutboxEntry, sentence: str, obstacle: str = "") -> None:
    take_turn(entry.business)
    if OutboxEntry.objects.filter(pk=entry.pk, state=State.SENDING).exists():
        bill = move(entry, Bill.State.PUBLISH_FAILED)
        entry.store(state=State.FAILED, error=sentence, obstacle=obstacle)
        record("could not publish", entry, bill, sentence)
