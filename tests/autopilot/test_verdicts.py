import pytest

from automation.models import OutboxEntry
from autopilot import verdicts
from invoices.models import Supplier
from invoices.reading.values import Kind
from tenants.refusals import Conflict, Refusal
from tests.making import a_bill, coded, codes, edited, published, settled


def test_an_approved_bill_reaches_the_register_and_adds_its_supplier(business, reviewer):
    bill = a_bill(business, "10 bolts at 2.00")
    assert (bill.state, Supplier.objects.count()) == ("needs_review", 0)

    published(bill, by=reviewer)

    assert (bill.state, bill.supplier.name) == ("published", "Acme Supplies Ltd")
    assert str(OutboxEntry.objects.in_register().get().posting.total) == "24.00"


def test_an_uncoded_bill_cannot_be_approved_and_adds_no_supplier(business, reviewer):
    bill = a_bill(business)
    lines = bill.content().lines
    edited(bill, by=reviewer, lines=lines, total=bill.total + 5)
    with pytest.raises(Refusal, match="add up to the total"):
        verdicts.approve(bill=bill, revision=None, reviewer=reviewer)
    assert not Supplier.objects.exists()


def test_a_verdict_on_an_earlier_revision_is_refused(business, reviewer):
    bill = coded(a_bill(business), by=reviewer)
    seen = bill.revision
    edited(bill, by=reviewer, number="other")
    with pytest.raises(Conflict, match="has been changed"):
        verdicts.approve(bill=bill, revision=seen, reviewer=reviewer)


def test_a_second_verdict_is_refused(business, reviewer, owner):
    bill = published(a_bill(business), by=reviewer)
    with pytest.raises(Conflict, match="published"):
        verdicts.reject(bill=bill, revision=None, reviewer=owner)


def test_an_approval_taken_back_publishes_nothing(business, reviewer):
    bill = coded(a_bill(business), by=reviewer)
    verdicts.approve(bill=bill, revision=None, reviewer=reviewer)
    verdicts.withdraw(bill=bill, revision=None, reviewer=reviewer)

    assert settled(bill, delayed=True).state == "needs_review"
    assert not OutboxEntry.objects.in_register().exists()


def test_a_copy_of_a_bill_is_blocked_and_cannot_be_approved(business, reviewer):
    first = a_bill(business, number="003411")
    copy = coded(a_bill(business, number="3411"), by=reviewer)

    assert (first.state, copy.state) == ("needs_review", "blocked")
    assert "duplicate" in codes(copy)
    with pytest.raises(Refusal, match="blocked"):
        verdicts.approve(bill=copy, revision=None, reviewer=reviewer)


def test_a_statement_is_blocked_until_someone_says_that_it_is_a_bill(business, reviewer):
    bill = a_bill(business, kind=Kind.OTHER)
    assert bill.state == "blocked"
    assert edited(bill, by=reviewer, kind=Kind.INVOICE).state == "needs_review"


def test_a_currency_that_the_supplier_has_never_billed_in_needs_a_person(business, reviewer):
    published(a_bill(business, "1 pail at 3.00"), by=reviewer)
    usual, odd = a_bill(business, "2 mops at 4.00"), a_bill(business, currency="USD")

    gap = "The supplier has not billed in {} before."
    assert gap.format("USD") in odd.review.decision.inputs.gaps
    assert gap.format("GBP") not in usual.review.decision.inputs.gaps
