import datetime as dt
from dataclasses import replace
from decimal import Decimal

import pytest
from django.template import RequestContext, Template
from django.test import RequestFactory
from django.utils import timezone

from automation import outbox
from automation.exports.batches import export
from automation.health import health
from automation.models import OutboxEntry
from automation.preview import preview, steps
from invoices.models import Account, LockDate
from tests.automation.making import a_payment, corrected, recoded
from tests.making import a_bill, published, run_jobs


@pytest.fixture
def bill(business, owner):
    return published(a_bill(business, "10 bolts at 2.00", "1 sign at 5.00", number="B1"), by=owner)


def register():
    entries = OutboxEntry.objects.in_register().for_bills().order_by("pk")
    return [
        (
            each.posting.kind,
            each.posting.supplier,
            [(x.account.code, x.net) for x in each.posting.lines],
        )
        for each in entries
    ]


def test_with_no_ledger_the_steps_the_panel_and_the_health_name_the_register(bill, owner):
    request = RequestFactory().get("/")
    request.member, request.user = owner, owner.user
    context = RequestContext(request, {"bill": bill})

    assert steps(bill, preview(bill))[0] == (
        "Enter a bill in the purchase register for 30.00 GBP from Acme Supplies Ltd, numbered B1, "
        "dated 14 March 2026 and due 13 April 2026."
    )
    assert "purchase register" in Template("{% load publishing %}{% publishing bill %}").render(
        context
    )
    assert health([bill.business])[bill.business_id].label == "Register"


def test_a_bill_that_is_still_open_is_amended_in_place(bill, owner):
    assert not corrected(bill, recoded(bill, 2, "400"), by=owner).is_adjustment
    assert register() == [("invoice", "Acme Supplies Ltd", [("310", 20), ("400", 5)])]


@pytest.mark.parametrize("why", ["exported", "paid", "locked"])
def test_otherwise_only_the_difference_is_posted_in_an_open_period(bill, business, owner, why):
    today = timezone.localdate()
    if why == "exported":
        export(business=business, by=owner)
    elif why == "paid":
        a_payment(bill.total, bill)
    else:
        LockDate.objects.create(business=business, date=today)

    plan = corrected(bill, recoded(bill, 2, "400"), by=owner)

    assert plan.is_adjustment
    assert why in plan.steps[0]
    assert [lines for *_, lines in register()] == [
        [("310", 20), ("310", 5)],
        [("310", -5), ("400", 5)],
    ]
    assert plan.postings[0].posting_date == today + dt.timedelta(why == "locked")


def test_a_second_correction_starts_from_the_first(bill, business, owner):
    export(business=business, by=owner)
    corrected(bill, recoded(bill, 2, "400"), by=owner)
    content = bill.content()
    smaller = replace(content, lines=content.lines[:1], tax=Decimal(4), total=Decimal(24))

    corrected(bill, smaller, by=owner)

    assert register()[-1] == ("credit_note", "Acme Supplies Ltd", [("400", 5)])


def test_a_bill_that_changes_supplier_is_reversed_and_booked_again(bill, business, owner):
    export(business=business, by=owner)
    corrected(bill, replace(bill.content(), supplier_name="Bolt Bros"), by=owner)
    assert [each[:2] for each in register()[1:]] == [
        ("credit_note", "Acme Supplies Ltd"),
        ("invoice", "Bolt Bros"),
    ]


def test_with_no_ledger_a_payment_and_its_fee_are_listed_once_as_still_to_post(bill, web):
    payment = a_payment(bill.total + 2, bill)
    for _ in range(2):
        outbox.add_payment(payment, account=Account.objects.get(code="310"), fee=Decimal(2))
    run_jobs()

    listed = OutboxEntry.objects.in_register().for_payments().order_by("pk")
    assert [(each.kind, each.paying.amount) for each in listed] == [("payment", 30), ("fee", 2)]
    assert "Bank fee" in web.get("/b/cafe/register/").text


def test_a_change_that_moves_no_amount_leaves_an_exported_entry_as_it_was(bill, business, owner):
    export(business=business, by=owner)
    corrected(bill, recoded(bill, 2, "400"), by=owner)
    before = register()

    corrected(bill, replace(bill.content(), addressee="The Cafe"), by=owner)

    assert register() == before
