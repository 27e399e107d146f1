"""The agent in a real Odoo, with only a password. The tests' own key reads back what it did."""

import datetime as dt
import io
from dataclasses import replace
from decimal import Decimal

from PIL import Image

from automation import outbox
from automation.browser.stops import Aborted
from automation.models import Connection, OutboxEntry, Run
from invoices import generator
from invoices.content import PaidWith
from invoices.models import Account, TaxCode, TrackingOption
from invoices.reading.values import Kind
from tests.automation.browser.making import (
    a_published_sheet,
    before_each_step,
    entered_despite,
    kill_browser,
    kill_worker,
    titles,
)
from tests.automation.making import (
    ACME,
    a_payment,
    approved,
    connected,
    corrected,
    entry_of,
    only,
    ready,
    recoded,
    remedy,
    sent,
    work,
)
from tests.making import a_document, a_reading, edited

pytestmark = only("odoo-browser")


def troubles():
    return [(x.error, x.differences) for x in OutboxEntry.objects.all() if x.error or x.differences]


def test_a_bill_is_linked_to_the_order_lines_that_it_charges_for_and_stays_so_when_corrected(
    ledger, web, business, owner
):
    lines = [("Hinges", 5, 3, 0), ("Galvanised bolts", 10, 2, 0), ("Brass screws", 4, 10, 25)]
    billed = ledger.order_of(ACME, "P00042", lines)
    connected(ledger, web)
    charged = "4 Brass screws at 7.50", "8 Galvanised bolts at 2.00"
    paper = a_reading(*charged, po_number="P00042", number="A-1001")
    bill = approved(a_document(business, generator.pdf(paper, seed=1)).bills.get(), by=owner)

    (held,) = ledger.held()
    assert (bill.state, troubles(), billed()) == ("published", [], [0, 8, 4])
    assert (held.supplier, held.number, held.date) == (ACME, "A-1001", "2026-03-14")
    assert (held.total, held.draft, held.files) == (Decimal("55.20"), False, 1)

    corrected(bill, replace(recoded(bill, 2, "400"), posting_date=dt.date(2026, 4, 2)), by=owner)

    (held,) = ledger.held()
    assert (troubles(), billed(), held.draft) == ([], [0, 8, 4], False)
    assert (held.accounts, held.date) == (["Advertising", "Stock"], "2026-04-02")


def test_a_bill_of_several_lines_and_its_credit_note_read_back_equal_and_are_paid_together(
    books, business, owner
):
    lines = "1000 clips at 0.1648", "1 advert at 100.00", "250 kWh at 0.30"
    printed = {"number": "B/1", "tax": Decimal("56.72"), "total": Decimal("396.52")}
    bill = ready(business, *lines, by=owner, supplier="O'Neill & Sons", **printed)
    clips, advert, power = bill.content().lines
    advert = replace(advert, account_id=Account.objects.get(code="400").pk)
    advert = replace(advert, tracking_ids=(TrackingOption.objects.get(name="Harbour").pk,))
    power = replace(power, account_id=Account.objects.get(code="445").pk, tax_rate=Decimal(5))
    power = replace(power, tax_code_id=TaxCode.objects.get(name="Reduced").pk)
    approved(edited(bill, by=owner, lines=(clips, advert, power)), by=owner)
    odd = {"tax": Decimal("0.47"), "total": Decimal("2.77"), "kind": Kind.CREDIT_NOTE}
    returned = "7 pins at 0.1648", "7 pegs at 0.1648"
    credit = sent(business, *returned, by=owner, supplier="O'Neill & Sons", **odd)

    first, second = books.held()
    assert (troubles(), books.suppliers()) == ([], ["O'Neill & Sons"])
    assert (first.number, first.due, first.tracked) == ("B/1", "2026-04-13", True)
    assert (first.tax, first.total, first.draft) == (printed["tax"], printed["total"], False)
    assert first.accounts == ["Stock", "Advertising", "Light and heat"]
    assert first.prices == [Decimal("0.1648"), 100, Decimal("0.3")]
    assert (second.is_credit, second.tax, second.total) == (True, odd["tax"], odd["total"])

    payment = a_payment(bill.total - credit.total, bill, credit)
    outbox.add_payment(payment, account=Account.objects.get(name="Bank"))
    work()
    assert (troubles(), [each.owed for each in books.held()]) == ([], [0, 0])


def test_a_foreign_bill_a_paid_receipt_and_a_draft_go_in_where_commas_mark_decimals(
    ledger, web, business, owner
):
    spelling = {"date_format": "%d.%m.%Y", "decimal_point": ",", "thousands_sep": "."}
    ledger.call("res.lang", "write", ledger.id("res.lang", code="en_US"), vals=spelling)
    terms = ledger.id("account.payment.term", name="45 Days")
    usual = {"property_supplier_payment_term_id": terms, "vat": "GB123456789"}
    ledger.call("res.partner", "write", ledger.supplier(ACME), vals=usual)
    connected(ledger, web)
    euros = {"currency": "EUR", "rate": 0, "edits": {"exchange_rate": Decimal("0.85")}}

    sent(business, "1 advert at 1200.50", by=owner, tax_code="Reverse", **euros)
    sent(business, "1 mop at 5.00", by=owner, kind=Kind.RECEIPT, edits={"paid_with": PaidWith.CARD})
    Connection.objects.get().store(as_drafts=True)
    sent(business, "10 bolts at 2.00", by=owner)

    assert troubles() == []
    assert [(x.currency, x.total, x.owed, x.draft) for x in ledger.held()] == [
        ("EUR", Decimal("1200.5"), Decimal("1200.5"), False),
        ("GBP", 6, 0, False),
        ("GBP", 24, 24, True),
    ]


def test_an_order_in_a_spreadsheet_is_checked_against_the_receipt_in_odoo(
    books, web, business, owner
):
    books.receive("S-9", 12, "Rye flour")

    with a_published_sheet(web, f"S-9|2026-02-01|{ACME}|Rye flour|20|4.00"):
        too_many = sent(business, "20 Rye flour at 4.00", by=owner, po_number="S-9")
        right = sent(business, "12 Rye flour at 4.00", by=owner, po_number="S-9")

    assert "in Odoo: 12 of Rye flour have arrived and 20 are billed." in entry_of(too_many).error
    assert (right.state, [each.total for each in books.held()]) == ("published", [right.total])
    progress = Run.objects.get(bill=right).steps.last().progress
    assert [name for name, *_ in progress] == ["Spreadsheet", "Odoo"]


def test_a_wrong_password_is_named_and_a_sign_in_that_lapses_in_the_form_is_renewed(
    ledger, web, business, owner, monkeypatch
):
    ledger.connect(web, "cafe", "not the password")
    assert "Wrong login/password" in web.get("/b/cafe/ledger/signing-in/").text
    connected(ledger, web)

    def lapse(session, title):
        if title.startswith("Choose Account") and "Discard the saved sign-in" not in titles():
            session.page.evaluate("fetch('/web/session/logout').then(() => 0)")

    before_each_step(monkeypatch, lapse)
    bill = sent(business, by=owner)

    assert (bill.state, titles().count("Discard the saved sign-in")) == ("published", 1)
    assert [each.draft for each in ledger.held()] == [False]


def test_an_aborted_correction_says_that_it_left_a_draft_and_a_large_photo_is_attached_once(
    books, web, business, owner, monkeypatch
):
    bill = ready(business, by=owner)
    Image.new("RGB", (2500, 2000), "white").save(photo := io.BytesIO(), "JPEG")
    bill.document.name, bill.document.media_type = "photo.jpg", "image/jpeg"
    bill.document.original.save("photo.jpg", photo)
    approved(bill, by=owner)
    assert (troubles(), books.held()[0].files) == ([], 1)

    def abort(session, title):
        if title == "Press Confirm":
            raise Aborted("Ann stopped the browser.")

    with monkeypatch.context() as patch:
        before_each_step(patch, abort)
        corrected(bill, recoded(bill, 1, "400"), by=owner)
    entry = entry_of(bill)
    assert entry.error == "Ann stopped the browser. It is a draft in Odoo. Retry to finish it."
    assert entry.remedies == ["retry"]

    remedy(web, bill, "retry")
    assert [(x.accounts, x.draft) for x in books.held()] == [(["Advertising"], False)]


# Odoo can save a form that is left from the moment that it has a Bill Date.
DEATHS = [(kill_worker, x) for x in ("Price", "Bill Date", "Accounting Date", "Save", "Confirm")]
DEATHS += [(kill_browser, x) for x in ("Due Date", "Confirm")]


def test_a_death_midway_leaves_no_stray_draft_and_no_second_bill(
    books, business, owner, monkeypatch
):
    books.supplier(ACME)
    bills = []
    for count, (kill, step) in enumerate(DEATHS, 2):
        bills.append(bill := ready(business, f"{count} bolts at 2.00", by=owner))
        assert entered_despite(kill, monkeypatch, bill, by=owner, at=lambda _, x, s=step: s in x)

    assert troubles() == []
    assert [(x.number, x.total, x.date, x.due, x.draft) for x in books.held()] == [
        (x.number, x.total, "2026-03-14", "2026-04-13", False) for x in bills
    ]
    assert "Press Delete row" in titles(), "No half-filled draft had to be filled in again."
