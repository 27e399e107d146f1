"""Bills against each other, in whatever order they are decided, edited and rejected."""

import datetime as dt
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from decimal import Decimal
from threading import Barrier

import pytest
from django.core.files.base import ContentFile
from django.db import connection
from django.urls import reverse
from django_scopes import scope
from django_tenants.utils import schema_context

from autopilot import corrections, jobs, verdicts
from invoices import bills, generator
from invoices.imports.verbs import upload
from invoices.models import Account, Bill, Document, ExchangeRate
from invoices.reading.values import Kind
from invoices.suppliers import add_supplier
from invoices.tables.history import HISTORY
from matching.examination import rejected_twin
from matching.models import Order, Tolerance
from matching.orders.quantities import links_of
from tests.invoices.reading.papers import a_pdf
from tests.making import (
    a_bill,
    a_document,
    a_reading,
    codes,
    edited,
    published,
    run_jobs,
    settled,
    signed_in,
)
from tests.matching.ordering import an_order, receive


def billing(business, *lines, day=14, **fields):
    return a_bill(business, *lines, po_number="PO-1001", date=dt.date(2026, 3, day), **fields)


def give(verb, bill, by):
    verb(bill=bill, revision=None, reviewer=by)
    return settled(bill)


def test_a_bill_waiting_for_goods_is_checked_again_when_they_arrive(business):
    an_order(business, "1 saw at 9.00", number="PO-5", received=[1])
    order, bill = an_order(business), billing(business)
    assert codes(bill) == {"awaiting_receipt"}
    receive(order, 10)
    assert codes(bill) == {"three_way_match"}
    receive(order, -2)
    assert codes(bill) == {"quantity_variance"}


def test_a_bill_is_matched_when_its_order_turns_up_and_takes_its_coding(business):
    bill, stock = billing(business), Account.objects.get(code="310")
    an_order(business, each={"account_id": stock.pk})
    assert codes(bill) == {"two_way_match"}
    assert settled(bill).lines.get().account == stock


def test_billing_starts_from_what_was_billed_elsewhere(business):
    an_order(business, each={"billed_elsewhere": 8})
    assert codes(billing(business, "5 bolts at 2.00")) == {"overbilling"}


def test_a_rejection_gives_the_goods_back_and_its_withdrawal_takes_them_again(business, owner):
    an_order(business, received=[10])
    first, second = billing(business), billing(business, day=25)
    assert "overbilling" in codes(second)
    give(verdicts.reject, first, owner)
    assert codes(second) == {"three_way_match"}
    give(verdicts.withdraw, first, owner)
    assert (codes(first), "overbilling" in codes(second)) == ({"three_way_match"}, True)


def test_an_edit_that_takes_more_unsettles_the_bill_behind_it(business, owner):
    an_order(business)
    first, second = billing(business, "4 bolts at 2.00"), billing(business, "6 bolts at 2.00")
    more = replace(first.content().lines[0], quantity=Decimal(5), net=Decimal(10))
    edited(first, by=owner, lines=(more,))
    assert codes(second) == {"overbilling"}


def test_a_bill_brought_back_finds_its_goods_gone_to_one_published_meanwhile(business, owner):
    an_order(business)
    first = give(verdicts.reject, billing(business), owner)
    published(billing(business, day=25), by=owner)
    assert Order.objects.get().billed_in_full
    assert codes(give(verdicts.withdraw, first, owner)) == {"overbilling"}


def test_a_credit_note_gives_goods_back_only_once_it_is_published(business, owner):
    an_order(business)
    published(billing(business), by=owner)
    credit = billing(business, "3 bolts at 2.00", kind=Kind.CREDIT_NOTE)
    again = billing(business, "3 bolts at 2.00", day=25)
    assert codes(again) == {"overbilling"}
    published(credit, by=owner)
    assert codes(again) == {"two_way_match"}


def test_a_blocked_copy_keeps_no_goods_from_the_next_bill(business):
    an_order(business)
    for _ in range(2):
        copy = billing(business, "5 bolts at 2.00", number="A1")
    assert "duplicate" in codes(copy)
    assert codes(billing(business, "5 bolts at 2.00", day=25)) == {"two_way_match"}


def test_two_bills_racing_for_one_receipt_cannot_both_have_it(committed, business):
    an_order(business, "20 bolts at 2.00", received=[10])
    document = Document.objects.create(business=business, name="two.pdf", size=1, sha256="1")
    readings = [a_reading(po_number="PO-1001", date=dt.date(2026, 3, day)) for day in (14, 25)]
    racers, start = [bills.add_bill(document=document, reading=x) for x in readings], Barrier(2)

    def decide(bill):
        with schema_context("firm_north"), scope(business=business):
            start.wait()
            jobs.decide_bill.run(bill.pk)
        connection.close()

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(decide, racers))
    assert (
        Bill.objects.filter(state="needs_review", review__codes=["partial_shipment"]).count() == 1
    )
    run_jobs()
    assert list(map(codes, racers)) == [{"partial_shipment"}, {"awaiting_receipt"}]


def test_a_reviewer_can_pair_a_line_and_take_that_back(business, web):
    order = an_order(business, "10 bolts at 2.00", "4 fixings kit at 3.00")
    bill = billing(business, "10 bolts at 2.00", "2 sundries at 3.00")
    assert codes(bill) == {"unordered_line"}
    assert "No order line" in web.get(bill.get_absolute_url()).text
    address, kit = reverse("pair-lines", args=["cafe", bill.pk]), order.lines.last()
    web.post(address, {"revision": bill.revision, "line-2": kit.pk})
    assert codes(settled(bill)) == {"two_way_match"}
    assert [(x.line, x.quantity) for x in links_of(bill)][1] == (kit, 2)
    web.post(address, {"revision": bill.revision, "line-2": ""})
    assert codes(settled(bill)) == {"unordered_line"}


def test_the_nearest_tolerance_wins_and_a_change_has_history_and_takes_effect(business, web):
    order = an_order(business)
    bill = billing(business, "10 bolts at 2.10")
    Tolerance.objects.create(price_percent=10)
    Tolerance.objects.create(business=business, price_percent=1)
    web.post(
        reverse("admin:matching_tolerance_add"), {"supplier": order.supplier_id, "price_percent": 5}
    )
    assert codes(settled(bill)) == {"two_way_match"}
    row = Tolerance.objects.get(supplier=order.supplier, business=business)
    web.post(reverse("admin:matching_tolerance_change", args=[row.pk]), {"price_amount": 50})
    assert codes(settled(bill)) == {"price_variance"}
    assert (
        "<del>5.00</del>"
        in web.get(reverse("admin:matching_tolerance_history", args=[row.pk])).text
    )


def test_a_new_lock_date_reaches_the_bills_that_wait(business, web):
    bill = a_bill(business)
    web.post(
        reverse("admin:invoices_lockdate_add"), {"business": business.pk, "date": "2026-03-31"}
    )
    assert "locked_period" in codes(settled(bill))


def test_a_copy_is_freed_by_its_twins_rejection_and_then_one_of_them_is_a_copy(business, owner):
    first, second = a_bill(business, number="003411"), a_bill(business, number="3411")
    assert [x.state for x in (edited(first, by=owner, due_date=None), settled(second))] == [
        "needs_review",
        "blocked",
    ]
    give(verdicts.reject, first, owner)
    assert settled(second).state == "needs_review"
    assert give(verdicts.withdraw, first, owner).state == "blocked"


def test_an_earlier_bill_edited_into_a_copy_of_a_later_one_is_caught(business, owner):
    first, _ = a_bill(business, "1 saw at 9.00", number="1"), a_bill(business, number="2")
    assert "duplicate" in codes(edited(first, by=owner, number="2"))


def test_a_copy_is_freed_when_its_twin_is_edited_into_another_bill(business, owner):
    first, second = a_bill(business, "1 saw at 9.00", number="1"), a_bill(business, number="1")
    edited(first, by=owner, number="7")
    assert "duplicate" not in codes(second)


@pytest.mark.parametrize(
    ("paid", "amount", "is_suspect"),
    [("2026-03-30", "82.10", True), ("2026-02-14", "82.10", False), ("2026-03-30", "95", False)],
)
def test_a_foreign_bill_is_found_in_a_history_that_gives_what_it_cost_at_home(
    business, paid, amount, is_suspect
):
    rate = {"date": dt.date(2026, 3, 1), "rate": Decimal("0.8"), "source": "HMRC"}
    ExchangeRate.objects.create(business=business, currency="USD", **rate)
    history = f"date,supplier,amount,account\n{paid},Acme Supplies Ltd,{amount},Stock"
    upload(business=business, kind=HISTORY, file=ContentFile(history.encode(), "h.csv"), by=None)
    run_jobs()
    bill = a_bill(business, "1 licence at 100.00", currency="USD", rate=0)
    assert ("possible_duplicate" in codes(bill)) == is_suspect


def test_the_scenario_decides_whether_the_comparison_or_the_fields_come_first(business, web):
    an_order(business, "10 bolts at 2.00", "10 nuts at 1.00", received=(10, 10))
    pages = [
        web.get(billing(business, line, day=day).get_absolute_url()).text
        for line, day in (("10 bolts at 2.00", 1), ("10 nuts at 1.90", 14))
    ]
    assert [x.index("Against order") < x.index('id="ingest"') for x in pages] == [False, True]


def test_approving_the_copy_blocks_the_original(business, owner):
    first, second = a_bill(business, number="1"), a_bill(business, number="1")
    verdicts.release(bill=second, revision=None, reviewer=owner, note="This scan is clearer.")
    published(settled(second), by=owner)
    assert settled(first).state == "blocked"


@pytest.mark.parametrize("again", [generator.pdf, generator.photo])
def test_the_same_file_and_a_photo_of_it_are_copies(business, again):
    reading = a_reading(number="INV-50731", supplier_country="GB")
    a_document(business, generator.pdf(reading, seed=2))
    assert "duplicate" in codes(a_document(business, again(reading, seed=2)).bills.get())


def test_a_rejected_bill_sent_again_is_kept_for_a_person_but_a_rejected_copy_taints_nothing(
    business, owner
):
    first, second = a_bill(business, number="1"), a_bill(business, number="1")
    give(verdicts.reject, second, owner)
    assert not rejected_twin(first, first.supplier_id)
    give(verdicts.reject, first, owner)
    again = a_bill(business, number="001")
    assert "duplicate" not in codes(again)
    assert again.review.decision.inputs.rejected_twin == first.pk
    assert again.review.get_risk_display().lower() == "high"
    assert "Rejected before" in signed_in(owner).get(again.get_absolute_url()).text


def test_a_rejected_bill_sent_again_in_another_spelling_is_kept_for_a_person(business, owner):
    add_supplier(business=business, name="Acme Supplies Ltd", by=None)
    give(verdicts.reject, a_bill(business, number="1"), owner)
    again = a_bill(business, number="1", supplier="Acme Supplies Limited")
    assert again.review.decision.inputs.rejected_twin


def test_a_release_from_one_twin_is_no_release_from_another(business, owner):
    published(a_bill(business, "1 saw at 9.00", number="1"), by=owner)
    bill, copy = a_bill(business, number="1"), a_bill(business, number="1")
    assert copy.review.decision.findings[0].bill_ids == (bill.pk,)
    for each in (bill, copy):
        verdicts.release(bill=each, revision=None, reviewer=owner, note="They reused the number.")
    assert settled(bill).state == "needs_review"
    published(settled(copy), by=owner)
    assert settled(bill).state == "blocked"


def test_a_correction_keeps_the_goods_of_an_order_that_was_never_quoted(business, owner):
    an_order(business)
    bill = published(a_bill(business), by=owner)
    rival = an_order(business, number="PO-2002")

    def correct(**changes):
        content = replace(bill.content(), **changes)
        corrections.correct(bill=bill, revision=bill.revision, content=content, by=owner)
        return [link.line.order.number for link in links_of(settled(bill))]

    assert correct(due_date=dt.date(2026, 5, 1)) == ["PO-1001"]
    assert correct(po_number=rival.number) == ["PO-2002"]


@pytest.mark.parametrize(("tax", "is_wrong"), [("1.50", False), ("1.70", True)])
def test_a_till_receipt_may_mix_rates_without_marking_its_lines(business, tax, is_wrong):
    items = [("Bread", "3.00"), ("Wine", "9.00"), ("Milk", "2.40"), ("TOTAL", "14.40")]
    rows = [*items, ("CARD", "14.40"), ("Includes VAT 20%", tax)]

    def till(canvas):
        canvas.setFont("Courier", 9)
        for at, text in enumerate(["CORNER STORES LTD", "RECEIPT", "17/03/2026 10:42"]):
            canvas.drawString(15, 180 - 13 * at, text)
        for at, (name, amount) in enumerate(rows):
            canvas.drawString(15, 125 - 13 * at, name)
            canvas.drawRightString(165, 125 - 13 * at, f"£{amount}")

    bill = a_document(business, a_pdf(till, size=(180, 200))).bills.get()

    assert (bill.lines.count(), bill.tax) == (3, Decimal(tax))
    assert ("tax_mismatch" in codes(bill)) == is_wrong
