from django.db import transaction

from invoices import topics
from invoices.models import Bill
from tenants.businesses import take_turn
from tenants.jobs import Queue, job


@topics.bill_needs_checks.subscribe
@job(Queue.DECIDE)
@transaction.atomic
def decide_bill(bill_id: int) -> None:
    from autopilot.pipeline import decide

    take_turn(Bill.objects.get(pk=bill_id).business)
    bill = Bill.objects.lock(bill_id)
    if bill.state == Bill.State.CHECKING:
        decide(bill)
