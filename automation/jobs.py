from django.db import transaction
from django.utils import timezone

from automation.models import OutboxEntry
from invoices import bills
from invoices.models import Bill
from tenants import audit
from tenants.jobs import Queue, job


@job(Queue.LEDGER)
@transaction.atomic
def publish(entry_id: int) -> None:
    """Puts an approved bill in the purchase register."""
    entry = OutboxEntry.objects.get(pk=entry_id)
    bill = Bill.objects.lock(entry.bill_id) if entry.bill_id else None
    waiting = OutboxEntry.objects.filter(pk=entry_id, state=OutboxEntry.State.WAITING)
    sent = waiting.update(state=OutboxEntry.State.SENT, sent_at=timezone.now())
    if sent and bill and entry.kind == OutboxEntry.Kind.BILL:
        bills.move(bill, Bill.State.PUBLISHED)
        audit.record("published", bill, by=None, note="To the purchase register.")
