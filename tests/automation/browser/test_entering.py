"""A ledger that the product knows by nothing but its plan."""

import re
from decimal import Decimal

import pytest

from automation.models import Connection, Run, SavedSignIn
from automation.preview import preview, steps
from invoices import generator
from invoices.content import PaidWith
from invoices.models import Account, Bill, Supplier
from invoices.reading.values import Kind
from matching.models import OrderLine
from tests.automation.browser.making import FLOUR, a_published_sheet, answering, signed_in, titles
from tests.automation.browser.small_ledger.books import Order
from tests.automation.browser.small_ledger.books import OrderLine as SmallOrderLine
from tests.automation.browser.small_ledger.server import EMAIL, PASSWORD
from tests.automation.making import (
    approved,
    corrected,
    entry_of,
    ready,
    recoded,
    remedy,
    sent,
    sync,
    work,
)
from tests.making import a_document, a_reading

pytestmark = pytest.mark.browser


def test_with_only_a_password_the_books_come_in_and_the_previewed_steps_enter_a_bill(
    small, web, business, owner
):
    signed_in(small, web)
    assert Account.objects.filter(name="Equipment", kind="asset").exists()
    assert set(Supplier.objects.values_list("name", flat=True)) == {FLOUR, "Northern Power"}
    assert [(x.quantity, x.receipts.get().quantity) for x in OrderLine.objects.order_by("pk")] == [
        (10, 10),
        (4, 2),
    ]
    lines = "10 Bread flour at 12.50", "2 Yeast at 3.20"
    paper = a_reading(*lines, supplier=FLOUR, po_number="PO-1", number="F-7")
    bill = a_document(business, generator.pdf(paper, seed=1)).bills.get()
    previewed = " ".join(steps(bill, preview(bill)))

    approved(bill, by=owner)

    assert (entry_of(bill).error, entry_of(bill).differences) == ("", [])
    (held,) = small.books.bills.values()
    assert (held.number, held.total, len(held.files)) == ("F-7", bill.total, 1)
    assert [line.order_line for line in held.lines] == ["PO-1/1", "PO-1/2"]
    run = Run.objects.get(bill=bill)
    taken = run.steps.filter(action__in=["fill", "choose"]).values_list("target", flat=True)
    fields = [re.escape(each) for each in dict.fromkeys(x["labels"][0] for x in taken)]
    assert re.search(".*".join([*fields, "screenshot", "Press Confirm"]), previewed)
    assert (run.state, small.sign_ins) == ("done", 1)

    sync(web)
    assert list(Bill.objects.all()) == [bill]


def test_a_credit_note_adds_its_supplier_and_what_the_plan_cannot_do_is_declined(
    small, web, business, owner
):
    signed_in(small, web)
    name = "O'Neill <b>& Sons"
    odd = {"tax": Decimal("0.24"), "total": Decimal("1.39")}

    credit = sent(
        business, "7 pins at 0.1648", by=owner, supplier=name, kind=Kind.CREDIT_NOTE, **odd
    )
    assert (entry_of(credit).error, entry_of(credit).differences) == ("", [])
    paid = sent(business, by=owner, supplier=FLOUR, edits={"paid_with": PaidWith.BANK})
    corrected(credit, recoded(credit, 1, "400"), by=owner)

    (held,) = small.books.bills.values()
    assert (held.kind, held.tax, held.total) == ("Credit note", odd["tax"], odd["total"])
    assert small.books.suppliers[held.supplier][0] == name
    assert "cannot enter what is already paid in Small Ledger's pages" in entry_of(paid).error
    assert "cannot change a bill" in entry_of(credit).error


def test_a_wrong_password_is_shown_and_forgotten_and_a_second_factor_is_asked_for_once(
    small, web, api, monkeypatch
):
    signed_in(small, web, "not the password")
    assert "The email or the password is wrong." in web.get("/b/cafe/ledger/signing-in/").text
    assert Connection.objects.get().secret == ""

    def enter_code(page):
        page.fill("#code", "246810")
        page.click("#verify")
        page.wait_for_selector("nav")

    small.code, questions = "246810", answering(monkeypatch, enter_code)
    route = "/api/v1/businesses/cafe/ledger/sign-in/"
    asked = {"kind": "small", "address": small.url, "login": EMAIL, "secret": PASSWORD}
    assert api.post(route, asked).status_code == 202
    work()

    answer = api.get(route)
    assert (answer.json()["state"], PASSWORD in answer.text) == ("connected", False)
    assert (len(questions), small.sign_ins, SavedSignIn.objects.count()) == (1, 1, 1)
    assert web.get("/b/cafe/ledger/signing-in/").url == "/b/cafe/ledger/"


@pytest.mark.simulation
def test_bills_wait_while_the_password_is_out_of_date_and_go_once_it_is_renewed(
    small, web, business, owner
):
    signed_in(small, web)
    Connection.objects.get().store(secret="changed since")

    bill = sent(business, by=owner, supplier=FLOUR)
    assert (bill.state, Connection.objects.get().signed_out) == ("publishing", True)
    assert "Sign in again" in web.get("/b/cafe/ledger/").text

    signed_in(small, web)
    bill.refresh_from_db()
    assert (bill.state, len(small.books.bills), small.sign_ins) == ("published", 1, 2)


def test_an_order_is_looked_up_in_a_second_tab_and_checked_against_what_arrived(
    small, web, business, owner
):
    signed_in(small, web)
    short = SmallOrderLine("S-9/1", "Rye flour", Decimal(20), Decimal(0), Decimal(12))
    small.books.orders["S-9"] = Order("S-9", "S1", [short])

    def bill(line, order="S-9"):
        return ready(business, line, by=owner, supplier=FLOUR, po_number=order)

    with a_published_sheet(web, f"S-9|2026-02-01|{FLOUR}|Rye flour|20|£4.00") as pages:
        first = bill("12 Rye flour at 4.00")
        assert "Look up order S-9 in the spreadsheet" in steps(first, preview(first))[1]
        assert approved(first, by=owner).state == "published"
        second = approved(bill("8 Rye flour at 4.00"), by=owner)
        unknown = approved(bill("1 sack at 1.00", "S-10"), by=owner)
        pages.clear()
        unread = approved(bill("2 sacks at 1.00"), by=owner)

    assert entry_of(second).error == (
        "The bill does not agree with order S-9 in the spreadsheet and its receipt in Small "
        "Ledger: 12 of Rye flour have arrived and 20 are billed."
    )
    assert entry_of(unknown).error == "Order S-10 is not in the spreadsheet of orders."
    assert "HTTP 404. Is it still published?" in entry_of(unread).error
    assert len(small.books.bills) == 1
    looked = Run.objects.get(bill=first).steps.get(title="Look up order S-9")
    assert [(x["name"], x["current"]) for x in looked.tabs] == [
        ("Small Ledger", False),
        ("Spreadsheet", True),
    ]

    remedy(web, second, "anyway")
    assert (second.state, titles().count("Look up order S-9")) == ("published", 2)
