"""The way from an approval to the books."""

from datetime import timedelta

from automation.jobs import publish
from automation.models import POSTING_JSON, OutboxEntry
from automation.postings import Posting
from invoices import bills
from invoices.models import Bill

# How long an approval can be taken back.
UNDO_WINDOW = timedelta(seconds=5)


def add(bill: Bill, posting: Posting, *, delay: timedelta = UNDO_WINDOW) -> OutboxEntry:
    """Call it in the approval's transaction, so that a crash cannot lose an approved bill."""
    entry = OutboxEntry.objects.create(
        business=bill.business,
        bill=bill,
        revision=bill.revision,
        payload=POSTING_JSON.dump_python(posting, mode="json"),
    )
    bills.move(bill, Bill.State.APPROVED)
    publish.enqueue_in(delay, bill.business, entry.pk)
    return entry


def withdraw(bill: Bill) -> None:
    """Stops a locked bill that is still `approved` from being published."""
    waiting = bill.outbox_entries.filter(state=OutboxEntry.State.WAITING)
    waiting.update(state=OutboxEntry.State.WITHDRAWN)
