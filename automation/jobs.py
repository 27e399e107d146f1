from django.db import transaction

from automation.models import OutboxEntry
from invoices import bills
from invoices.models import Bill
from tenants import audit
from tenants.jobs import Queue, job


@job(Queue.LEDGER)
@transaction.atomic
def publish(entry_id: int) -> None:
    """Puts an approved bill in the purchase register."""
    bill = Bill.objects.lock(OutboxEntry.objects.get(pk=entry_id).bill_id)
    waiting = OutboxEntry.objects.filter(pk=entry_id, state=OutboxEntry.State.WAITING)
    if waiting.update(state=OutboxEntry.State.SENT):
        bills.move(bill, Bill.State.PUBLISHED)
        audit.record("published", bill, by=None, note="To the purchase register.")
