from django.db import transaction

from invoices import topics
from invoices.bills import check_again
from invoices.models import Bill
from invoices.suppliers import family
from matching import identity, rechecking
from matching.orders.quantities import mark_billed_in_full
from tenants import live
from tenants.businesses import take_turn
from tenants.jobs import Queue, job


def _in_turn(bill_id: int) -> Bill:
    take_turn(Bill.objects.get(pk=bill_id).business)
    return Bill.objects.lock(bill_id)


@topics.bill_approved.subscribe
@topics.bill_published.subscribe
@topics.bill_rejected.subscribe
@job(Queue.DECIDE)
@transaction.atomic
def follow_verdict(bill_id: int) -> None:
    """A verdict on one bill can change the truth about those that still wait."""
    bill = _in_turn(bill_id)
    if links := list(bill.order_links.values_list("line", "line__order")):
        mark_billed_in_full({order for _, order in links})
        rechecking.takings_changed({line for line, _ in links})
        live.announce("orders", bill.business_id)
    if bill.state == Bill.State.REJECTED:
        check_again(Bill.objects.filter(twins__original=bill))
        identity.unlearn(bill)
    elif bill.state not in Bill.UNSETTLED:
        check_again(Bill.objects.filter(copies__bill=bill))


@topics.bill_corrected.subscribe
@job(Queue.DECIDE)
@transaction.atomic
def follow_correction(bill_id: int) -> None:
    from matching.examination import relink

    bill = _in_turn(bill_id)
    if bill.source == Bill.Source.DOCUMENT:
        identity.unlearn(bill)
        relink(bill)
    check_again(Bill.objects.filter(supplier__in=family(bill.supplier_id)))


@topics.supplier_changed.subscribe
@job(Queue.DECIDE)
@transaction.atomic
def follow_supplier(supplier_id: int) -> None:
    suppliers = family(supplier_id)
    take_turn(suppliers[0].business)
    rechecking.supplier_changed(suppliers)
