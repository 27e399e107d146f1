import datetime as dt

import pytest

from automation import outbox
from automation.ledgers.xero.ledger import Xero
from automation.models import OutboxEntry
from automation.publishing import checks, sending
from invoices.models import Bill
from tests.automation.making import (
    Clock,
    a_payment,
    approved,
    entry_of,
    only,
    ready,
    sent,
    sync,
    work,
)
from tests.automation.simulation import simulate


def once(books, fault):
    """The fault strikes the next write."""
    books.trouble = lambda request: request.method != "GET" and not books.faults[fault] and fault


@only("xero", "quickbooks")
@pytest.mark.usefixtures("publishing_alone")
@pytest.mark.parametrize("count", [15, pytest.param(1000, marks=pytest.mark.simulation)])
def test_once_the_faults_stop_every_bill_is_in_the_ledger_exactly_once(books, business, web, count):
    made, deaths = simulate(books, business, count, seed=7)
    sync(web)

    print(f"\n{books.title}: {deaths} workers killed, {dict(books.faults)}")  # noqa: T201
    assert sorted(each.total for each in books.held()) == sorted(each.total for each in made)
    assert len(books.suppliers()) == len({each.supplier_id for each in made})
    assert list(Bill.objects.values_list("state", flat=True)) == ["published"] * count
    assert not OutboxEntry.objects.exclude(differences=[]).exists()
    assert min(
        deaths, books.faults["lost reply"], books.faults["throttled"], books.faults["expired"]
    )


@only("xero")
@pytest.mark.parametrize(("looks_first", "copies"), [(False, 2), (True, 1)])
def test_a_lost_reply_is_looked_up_since_the_key_may_have_expired(
    books, business, owner, monkeypatch, looks_first, copies
):
    sent(business, "1 nut at 1.00", by=owner)
    if not looks_first:
        monkeypatch.setattr(checks, "itself", lambda bill, survey: None)

    def trouble(request):
        if request.method == "PUT" and not books.faults["lost reply"]:
            return "lost reply"
        return books.faults["lost reply"] and Clock.ahead < dt.timedelta(minutes=10) and "down"

    books.trouble = trouble
    sent(business, by=owner, number="B1")

    assert [each.number for each in books.held()].count("B1") == copies


@only("quickbooks")
@pytest.mark.parametrize(("settling", "copies"), [(70, 2), (sending.SETTLING.seconds, 1)])
def test_a_request_that_may_still_be_running_is_not_repeated(
    books, business, owner, monkeypatch, settling, copies
):
    sent(business, "1 nut at 1.00", by=owner)
    monkeypatch.setattr(sending, "SETTLING", dt.timedelta(seconds=settling))
    books.key_life = dt.timedelta()  # As in Odoo, which has no keys.
    once(books, "late")

    sent(business, by=owner, number="B1")
    Clock.ahead += dt.timedelta(minutes=5)
    sent(business, "1 saw at 9.00", by=owner)

    assert [each.number for each in books.held()].count("B1") == copies


@only("xero", "quickbooks")
def test_a_payment_whose_reply_is_lost_is_made_once(books, business, owner):
    bill = sent(business, by=owner)
    payment = a_payment(bill.total / 2, bill)
    payment.allocations.update(amount=payment.amount)
    books.key_life = dt.timedelta()
    once(books, "lost reply")

    outbox.add_payment(payment)
    work()

    assert (books.held()[0].owed, payment.outbox_entries.get().state) == (12, "sent")


@only("xero")
def test_a_bill_that_keeps_causing_a_fault_fails_and_lets_the_others_by(
    books, business, owner, monkeypatch
):
    enter = Xero.enter
    monkeypatch.setattr(
        Xero,
        "enter",
        lambda self, bill, key: {}["odd"] if bill.number == "ODD" else enter(self, bill, key),
    )
    odd = ready(business, by=owner, number="ODD")

    approved(odd, by=owner)

    assert (odd.state, entry_of(odd).can_go_back) == ("publish_failed", True)
    assert sent(business, "1 saw at 9.00", by=owner).state == "published"


@only("xero")
@pytest.mark.parametrize(("outage", "state"), [(False, "publish_failed"), (True, "publishing")])
def test_a_bill_that_always_times_out_fails_unless_everything_does(
    books, business, owner, outage, state
):
    bill = ready(business, by=owner)
    books.trouble = lambda request: (
        (outage or ("Invoices" in request.path and request.body)) and "down"
    )

    approved(bill, by=owner)
    work(dt.timedelta(hours=5))

    bill.refresh_from_db()
    assert (bill.state, entry_of(bill).can_go_back) == (state, not outage)
