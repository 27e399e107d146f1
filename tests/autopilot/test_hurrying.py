from invoices.bills import await_checks, check_again
from invoices.models import Bill
from invoices.topics import bill_needs_checks
from tenants.jobs import Queue
from tenants.jobs.running import run_next
from tests.making import a_bill


def test_a_bill_that_a_reviewer_waits_for_is_checked_before_the_backlog(business):
    *_, last = [a_bill(business, f"{count} bolts at 2.00") for count in (1, 2, 3)]
    check_again(Bill.objects.all())
    await_checks(last.pk)
    for _ in bill_needs_checks.subscribers:
        run_next(Queue.DECIDE)
    assert list(Bill.objects.exclude(state=Bill.State.CHECKING)) == [last]
