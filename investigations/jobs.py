from django.db import transaction

from investigations import payments
from investigations.models import BankLine, Batch
from investigations.reconciliation import open_lines, reconcile_business
from investigations.topics import needs_a_pass
from invoices import topics
from invoices.models import Bill
from tenants import live
from tenants.businesses import take_turn
from tenants.jobs import Queue, job
from tenants.models import Business, PendingJob

_POSTED_AT_A_TIME = 200


@job(Queue.DECIDE)
@transaction.atomic
def reconcile(business_id: int) -> None:
    business = Business.objects.get(pk=business_id)
    if batch := reconcile_business(business):
        investigate.enqueue(business, batch.pk)


@job(Queue.DECIDE)
def investigate(batch_id: int) -> None:
    from investigations.investigating import runner

    batch = Batch.objects.get(pk=batch_id)
    if not runner.run(batch):
        investigate.enqueue(batch.business, batch_id)


@needs_a_pass.subscribe
@topics.note_written.subscribe
@topics.supplier_changed.subscribe
@topics.bill_published.subscribe
@topics.question_answered.subscribe
@topics.bill_needs_checks.subscribe
@job(Queue.DECIDE)
def notice_change(_subject_id: int) -> None:
    _reconcile_soon()


def _reconcile_soon() -> None:
    """A burst of changes is met by one pass, as long as that has not begun."""
    if line := open_lines().first():
        queued = PendingJob.objects.filter(business=line.business, name=reconcile.name, attempts=0)
        if not queued.exists():
            reconcile.enqueue(line.business, line.business_id)


@topics.table_imported.subscribe
@job(Queue.DECIDE)
def notice_import(_kind: str) -> None:
    _reconcile_soon()


@topics.bill_edited.subscribe
@topics.bill_corrected.subscribe
@topics.bill_rejected.subscribe
@job(Queue.DECIDE)
def match_afresh(bill_id: int) -> None:
    if BankLine.objects.exists():
        payments.release_bill(Bill.objects.get(pk=bill_id))
        _reconcile_soon()


@topics.bill_published.subscribe
@job(Queue.DECIDE)
def post_confirmed(bill_id: int) -> None:
    """A payment that was confirmed before its bill was published follows it."""
    lines = BankLine.objects.filter(payment__allocations__bill=bill_id, state="explained")
    if line := lines.first():
        with transaction.atomic():
            take_turn(line.business)
            payments.post(line.business, lines.values_list("pk", flat=True))


@job(Queue.DECIDE)
@transaction.atomic
def post_matched(business_id: int, line_ids: list[int]) -> None:
    business = Business.objects.get(pk=business_id)
    take_turn(business)
    payments.post(business, line_ids[:_POSTED_AT_A_TIME])
    if rest := line_ids[_POSTED_AT_A_TIME:]:
        post_matched.enqueue(business, business_id, rest)
    live.announce("payments", business_id)
