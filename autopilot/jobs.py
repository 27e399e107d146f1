from django.db import transaction
from django.utils import timezone

from autopilot import explaining, search
from autopilot.coding import jobs as coding  # noqa: F401
from autopilot.policy.rules import Lane
from invoices import topics
from invoices.models import Bill
from tenants.businesses import take_turn
from tenants.jobs import Queue, job
from tenants.language_model import has_model


@topics.bill_needs_checks.subscribe
@job(Queue.DECIDE)
@transaction.atomic
def decide_bill(bill_id: int) -> None:
    from autopilot.pipeline import decide

    take_turn(Bill.objects.get(pk=bill_id).business)
    bill = Bill.objects.lock(bill_id)
    if bill.state != Bill.State.CHECKING:
        return
    decision = decide(bill, today=timezone.localdate())
    if decision.lane != Lane.AUTO and has_model():
        word_decision.enqueue(bill.business, decision.pk)


@decide_bill.on_give_up
@transaction.atomic
def hold_bill(bill_id: int) -> None:
    from autopilot.pipeline import hold

    bill = Bill.objects.lock(bill_id)
    if bill.state == Bill.State.CHECKING:
        hold(bill, today=timezone.localdate())


# On the queue for slow outside work, so that no bill waits behind a model.
@job(Queue.BROWSER)
def word_decision(decision_id: int) -> None:
    explaining.word(decision_id)


@topics.bill_corrected.subscribe
@topics.bill_noted.subscribe
@job(Queue.DECIDE)
def index_bill(bill_id: int) -> None:
    search.index([bill_id])


@topics.table_imported.subscribe
@job(Queue.DECIDE)
def index_imported_bills(kind: str) -> None:
    search.index(list(Bill.objects.filter(text=None).values_list("pk", flat=True)))
