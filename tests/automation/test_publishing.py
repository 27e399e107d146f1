"""What every ledger must do: the stand-ins in `make test`, and Odoo in `make test-odoo`."""

import datetime as dt
from dataclasses import replace
from decimal import Decimal

import pytest

from automation import outbox
from automation.models import OutboxEntry
from automation.preview import preview, steps
from investigations.models import PaymentException
from investigations.reconciling.values import Cause
from investigations.statement_accounts import choose
from investigations.verdicts import judge
from invoices import generator
from invoices.content import PaidWith
from invoices.models import Account, Bill, Payment, TrackingOption
from invoices.reading.values import Kind
from tests.automation.making import (
    ACME,
    a_payment,
    approved,
    corrected,
    entry_of,
    only,
    ready,
    recoded,
    remedy,
    sent,
    sync,
    work,
)
from tests.investigations.banking import banked
from tests.making import a_document, a_reading, coded, settled

PAID = {"kind": Kind.RECEIPT, "edits": {"paid_with": PaidWith.CARD}}


def test_a_price_of_four_places_and_an_odd_penny_of_tax_survive(books, business, owner):
    site = {"tracking_ids": (TrackingOption.objects.get(name="Harbour").pk,)}
    printed = {"number": "B1", "tax": Decimal("32.97"), "total": Decimal("197.77")}

    bill = sent(business, "1000 clips at 0.1648", by=owner, each=site, **printed)

    assert (entry_of(bill).error, entry_of(bill).differences) == ("", [])
    (held,) = books.held()
    assert (held.prices, held.tax, held.total) == ([Decimal("0.1648")], bill.tax, bill.total)
    assert (held.supplier, held.number, held.accounts) == (ACME, "B1", ["Stock"])
    assert (held.date, held.due, held.tracked, held.draft) == (
        "2026-03-14",
        "2026-04-13",
        True,
        False,
    )


def test_credit_notes_other_currencies_and_reverse_charges_read_back_equal(books, business, owner):
    odd = {"tax": Decimal("0.47"), "total": Decimal("2.77")}
    euros = {"currency": "EUR", "rate": 0, "edits": {"exchange_rate": Decimal("0.85")}}
    bills = [
        sent(
            business, "7 pins at 0.1648", "7 pegs at 0.1648", by=owner, kind=Kind.CREDIT_NOTE, **odd
        ),
        sent(
            business,
            "1 advert at 100.00",
            by=owner,
            supplier="Anzeigen GmbH",
            tax_code="Reverse",
            **euros,
        ),
    ]

    assert [(entry_of(x).error, entry_of(x).differences) for x in bills] == [("", [])] * 2
    assert {(x.is_credit, x.currency, x.tax, x.total) for x in books.held()} == {
        (True, "GBP", odd["tax"], odd["total"]),
        (False, "EUR", 0, 100),
    }
    assert round(entry_of(bills[1]).seen.exchange_rate, 5) == Decimal("0.85")


def test_a_new_supplier_is_added_only_once_a_reviewer_has_approved(books, business, owner):
    bill = ready(business, by=owner, supplier="O'Neill & Sons")
    assert books.suppliers() == []
    assert steps(bill, preview(bill))[0].startswith(f"Add O'Neill & Sons to {books.title}")

    approved(bill, by=owner)
    sent(business, "1 nail at 1.00", by=owner, supplier="O'Neill & Sons")

    assert books.suppliers() == ["O'Neill & Sons"]


@only("xero", "odoo")
def test_bills_can_go_as_drafts(books, business, owner, web):
    web.post("/b/cafe/ledger/settings/", {"as_drafts": "on"})
    bill = sent(business, by=owner)
    assert ([each.draft for each in books.held()], entry_of(bill).differences) == ([True], [])


def test_a_paid_receipt_goes_as_spending_and_leaves_no_debt(books, business, owner, web):
    bill = sent(business, "1 mop at 5.00", by=owner, **PAID)
    sync(web)

    assert entry_of(bill).error == ""
    assert [(each.total, each.owed) for each in books.held()] == [(6, 0)]
    assert (list(Bill.objects.all()), Payment.objects.count()) == ([bill], 0)


def test_spending_that_the_ledger_holds_only_gets_its_document(books, business, owner, web):
    books.spend("Quayside Stores", 6)
    books.spend("Someone Else", 6, date="2026-03-14")
    sync(web)
    paper = a_reading("1 mop at 5.00", supplier="Quayside Stores")
    bill = a_document(business, generator.pdf(paper, seed=1)).bills.get()

    approved(coded(bill, by=owner, tax_code="Standard", paid_with=PaidWith.CARD), by=owner)

    assert [(each.date, each.files) for each in books.held()] == [
        ("2026-03-16", 1),
        ("2026-03-14", 0),
    ]
    assert Bill.objects.standing().count() == 2
    # The bank line was coded with no VAT, which the receipt shows to be wrong.
    assert ["tax", "1.00 GBP", "0.00 GBP"] in entry_of(bill).differences
    assert "1.00 GBP" in web.get("/b/cafe/ledger/").text


def test_a_locked_period_stops_a_bill_until_the_lock_is_moved(books, business, owner, web):
    bill = ready(business, by=owner)
    books.lock("2026-03-31")

    assert approved(bill, by=owner).state == "publish_failed"
    assert f"{books.title} is locked to 31 March 2026" in web.get("/b/cafe/ledger/").text
    assert books.held() == []

    books.lock(None)
    remedy(web, bill, "retry")
    assert (bill.state, len(books.held())) == ("published", 1)


def test_a_bill_on_an_archived_account_can_go_back_to_be_recoded(books, business, owner, web):
    bill = ready(business, by=owner)
    books.archive("Stock")
    assert "310 Stock is archived" in entry_of(approved(bill, by=owner)).error

    web.post(
        f"/b/cafe/bills/{bill.pk}/verdict/", {"verdict": "withdraw", "revision": bill.revision}
    )
    approved(coded(settled(bill), by=owner, account="400", tax_code="Standard"), by=owner)

    assert [each.accounts for each in books.held()] == [["Advertising"]]


def test_a_bill_keyed_in_by_hand_is_not_entered_again(books, business, owner, web):
    same, other = (
        ready(business, by=owner, number="INV-007"),
        ready(business, "1 saw at 9.00", by=owner, number="8"),
    )
    books.key_in(ACME, "inv 7", 20)
    books.key_in(ACME, "8", 50, date="2026-03-20")

    assert {approved(each, by=owner).state for each in (same, other)} == {"publish_failed"}
    assert "Someone has entered inv 7" in entry_of(same).error
    remedy(web, same, "same")
    remedy(web, other, "anyway")
    sync(web)

    assert [each.number for each in books.held()] == ["inv 7", "8", "8"]
    assert sorted(Bill.objects.standing().values_list("source", flat=True)) == ["document"] * 2 + [
        "ledger"
    ]


def test_an_order_is_billed_by_its_bill_unless_someone_got_there_first(books, business, owner, web):
    books.order(ACME, "PO-1", 10, "bolts", 2)
    books.order(ACME, "PO-2", 5, "hinges", 3)
    sync(web)
    late = ready(business, "5 hinges at 3.00", by=owner, po_number="PO-2")
    books.bill_order("PO-2")

    assert sent(business, "10 bolts at 2.00", by=owner, po_number="PO-1").state == "published"
    assert books.billed("PO-1") == 10
    assert approved(late, by=owner).state == "publish_failed"
    assert "hinges on order PO-2 has" in entry_of(late).error


def test_a_correction_amends_an_open_bill_and_adjusts_a_paid_one(books, business, owner, web):
    bill = sent(business, by=owner, number="B1")

    assert not corrected(bill, recoded(bill, 1, "400"), by=owner).is_adjustment
    assert [(x.accounts, x.total, x.draft) for x in books.held()] == [(["Advertising"], 24, False)]

    books.pay("B1")
    sync(web, bill)
    assert corrected(bill, recoded(bill, 1, "445"), by=owner).is_adjustment
    sync(web, bill)

    assert [(x.number, x.accounts, x.total) for x in books.held()] == [
        ("B1", ["Advertising"], 24),
        ("B1-ADJ1", ["Advertising", "Light and heat"], 0),
    ]
    assert [line.account.code for line in Bill.objects.get().lines.all()] == ["445"]
    assert {(x.state, str(x.differences)) for x in OutboxEntry.objects.all()} == {("sent", "[]")}


def test_an_amendment_that_comes_too_late_can_become_an_adjustment(books, business, owner, web):
    bill = sent(business, by=owner, number="B1")
    books.pay("B1")
    content = bill.content()
    smaller = (replace(content.lines[0], net=Decimal(10), quantity=Decimal(5)),)

    corrected(bill, replace(content, lines=smaller, tax=Decimal(2), total=Decimal(12)), by=owner)
    assert "Post an adjusting credit note for 12.00 GBP" in web.get("/b/cafe/ledger/").text
    remedy(web, bill, "adjust")

    assert [(each.is_credit, each.total) for each in books.held()] == [(False, 24), (True, 12)]


def test_an_amendment_does_not_overwrite_an_edit_made_in_the_ledger(books, business, owner, web):
    bill = sent(business, by=owner, number="B1")
    books.recode("B1", "Light and heat")

    corrected(bill, recoded(bill, 1, "400"), by=owner)
    assert "Someone changed this bill" in entry_of(bill).error
    remedy(web, bill, "discard")

    assert [books.held()[0].accounts, bill.lines.get().account.name] == [
        ["Light and heat"],
        "Light and heat",
    ]


def test_a_confirmed_payment_and_its_fee_reach_the_ledger_once(books, business, owner, web):
    bills = [
        sent(business, "10 bolts at 2.00", by=owner),
        sent(business, "1 saw at 10.00", by=owner),
        sent(business, "1 nut at 5.00", by=owner, kind=Kind.CREDIT_NOTE),
    ]
    payment = a_payment(Decimal(32), *bills)

    outbox.add_payment(payment, account=Account.objects.get(name="Bank"), fee=Decimal(2))
    work()
    sync(web, payment)

    assert [(x.state, x.error) for x in payment.outbox_entries.all()] == [("sent", "")] * 2
    assert sorted((x.total, x.owed) for x in books.held()) == [(2, 0), (6, 0), (12, 0), (24, 0)]
    assert (Payment.objects.exclude(amount=0).get(), bool(payment.ledger_id)) == (payment, True)
    assert (Bill.objects.count(), [x.allocations.count() for x in bills]) == (3, [1, 1, 1])


@only("quickbooks", "odoo")
def test_a_bill_that_the_ledger_shows_as_paid_is_not_paid_again(books, business, owner):
    bill = sent(business, by=owner, number="B1")
    books.pay("B1")

    (entry,) = outbox.add_payment(a_payment(bill.total, bill))
    work()

    entry.refresh_from_db()
    assert entry.error == f"In {books.title}, bill B1 has 0.00 GBP left to pay."


@only("xero")
def test_a_difference_in_the_read_back_is_shown_until_accepted(books, business, owner, web):
    def drop_the_places(request):
        request.query.pop("unitdp", None)

    books.trouble = drop_the_places
    bill = sent(business, "1000 clips at 0.1648", by=owner)

    assert entry_of(bill).differences == [["total", "197.76 GBP", "192.96 GBP"]]
    assert "192.96 GBP" in web.get(bill.get_absolute_url()).text
    books.recode(bill.number, "Advertising")
    sync(web)
    assert "1 to check" in web.get("/b/cafe/ledger/").text
    remedy(web, bill, "accept")
    assert "1 to check" not in web.get("/b/cafe/ledger/").text


@only("xero", "quickbooks")
def test_a_bill_keyed_in_by_its_digits_alone_is_not_entered_again(books, business, owner):
    books.key_in(ACME, "1001", 20, date="2026-03-20")
    bill = sent(business, by=owner, number="INV-1001")
    assert (bill.state, len(books.held())) == ("publish_failed", 1)


@only("xero", "quickbooks")
def test_spending_in_other_words_is_asked_about_and_stands_for_one_receipt(
    books, business, owner, web
):
    books.spend("Royal Oak", 6)
    inn, mail = (
        sent(business, "1 sundry at 5.00", by=owner, supplier=name, **PAID)
        for name in ("Oak Inns", "Royal Mail")
    )
    assert (inn.state, mail.state, len(books.held())) == ("publish_failed", "publish_failed", 1)
    assert "royal oak" in entry_of(mail).error.lower()

    remedy(web, inn, "same")
    remedy(web, mail, "same")
    assert (entry_of(inn).adopted, entry_of(mail).adopted) == (True, False)

    remedy(web, mail, "retry")
    inn.refresh_from_db()
    assert (inn.state, mail.state, len(books.held())) == ("published", "published", 2)


@only("quickbooks")
def test_a_part_payment_that_someone_keyed_in_is_not_made_again(books, business, owner, web):
    payment = a_payment(Decimal(12), sent(business, by=owner, number="B1"))
    payment.allocations.update(amount=payment.amount)
    payment.date = dt.date(2026, 4, 2)
    payment.save()
    books.pay("B1", payment.amount)

    (entry,) = outbox.add_payment(payment)
    work()
    sync(web, entry)
    assert "has had 12.00 GBP paid" in entry.error
    web.post("/b/cafe/ledger/retry/")
    sync(web, entry)

    assert (entry.state, entry.adopted, books.held()[0].owed) == ("sent", True, 12)


@pytest.mark.parametrize(("wording", "rate"), [("Hotel Adler", "0.70"), ("SumUp", "0.85")])
def test_a_foreign_receipt_finds_what_the_card_was_charged(
    books, business, owner, web, wording, rate
):
    books.spend("Someone Else", 60)
    books.spend(wording, 87)
    paid = {
        "kind": Kind.RECEIPT,
        "edits": {"paid_with": PaidWith.CARD, "exchange_rate": Decimal(rate)},
    }
    abroad = {"supplier": "Hotel Adler", "currency": "EUR", "rate": 0, "tax_code": "Zero"}

    bill = sent(business, "1 night at 100.00", by=owner, **abroad, **paid)
    assert "for 87.00 GBP" in entry_of(bill).error
    remedy(web, bill, "same")

    assert (bill.state, len(books.held())) == ("published", 2)
    assert entry_of(bill).differences[0] == ["total", "100.00 EUR", "87.00 GBP"]
    assert (entry_of(bill).booked.currency, entry_of(bill).booked.exchange_rate) == ("GBP", None)


@only("quickbooks")
def test_a_payment_that_the_ledger_books_otherwise_shows_its_differences(
    books, business, owner, web, monkeypatch
):
    def misbook(entity, row, write=books._write):
        row["TxnDate"], row["TotalAmt"], row["Line"][0]["Amount"] = "2026-04-01", 20, 20
        return write(entity, row)

    bill = sent(business, by=owner, number="B1")
    monkeypatch.setattr(books, "_write", misbook)
    (entry,) = outbox.add_payment(a_payment(bill.total, bill))
    work()
    sync(web)
    sync(web, entry)

    assert entry.differences == [
        ["paid on bill B1", "24.00 GBP", "20.00 GBP"],
        ["date", "14 March 2026", "1 April 2026"],
        ["amount", "24.00 GBP", "20.00 GBP"],
    ]
    assert "1 to check" in web.get("/b/cafe/ledger/").text


@only("xero", "quickbooks")
def test_a_currency_that_the_ledger_lacks_stops_a_bill_before_it_is_sent(books, business, owner):
    bill = sent(business, by=owner, currency="USD", edits={"exchange_rate": Decimal("0.8")})
    assert (books.held(), entry_of(bill).can_go_back) == ([], True)
    assert entry_of(bill).error.startswith(f"USD is not an active currency in {books.title}")


@only("quickbooks")
def test_the_rates_of_the_companys_currencies_come_with_its_chart(books, business, owner):
    assert ready(business, by=owner, currency="EUR").exchange_rate == Decimal("0.86")


def test_a_discount_and_a_payment_made_twice_reach_the_ledger(books, business, owner, web):
    bill = sent(business, by=owner, number="INV-1001")
    twice = sent(business, "1 saw at 100.00", by=owner, number="INV-2002")
    lines = [f"2026-03-{day},ACME SUPPLIES INV-2002,-120.00" for day in (20, 27)]
    second = banked(business, *lines)
    short = banked(business, "2026-03-18,ACME SUPPLIES INV-1001,-23.52")
    choose(short.statement_account, Account.objects.get(name="Bank"), by=owner)
    for line, cause, paid in [
        (short, "early_discount", bill),
        (second, "duplicate_payment", twice),
    ]:
        exception = PaymentException.objects.get(line=line)
        details = {"kind": "correct", "cause": Cause(cause), "bill_ids": [paid.pk]}
        judge(exception_id=exception.pk, by=owner, **details)
    work()
    chosen = {"write_off": "Advertising", "overpaid": "Stock", "bank": "Bank"}
    accounts = {purpose: Account.objects.get(name=name).pk for purpose, name in chosen.items()}
    web.post("/b/cafe/ledger/settings/", accounts)
    work()
    sync(web)

    posted = OutboxEntry.objects.for_payments()
    assert [(x.state, x.error, x.differences) for x in posted] == [("sent", "", [])] * 3
    assert sorted((x.total, x.owed, x.is_credit) for x in books.held()) == [
        (Decimal("0.48"), 0, True),
        (24, 0, False),
        (120, 0, False),
        (120, 120, False),
    ]
    assert [x.amount + x.written_off for x in bill.allocations.all()] == [24]


@only("quickbooks")
def test_a_payment_that_was_keyed_in_gets_no_write_off_and_no_overpayment(books, business, owner):
    bill = sent(business, by=owner, number="B1")
    books.pay("B1")
    short, twice = a_payment(Decimal(23), bill), a_payment(bill.total, bill)
    short.allocations.update(amount=23, written_off=1)
    twice.allocations.all().delete()
    stock = Account.objects.get(name="Stock").pk
    connection = entry_of(bill).connection
    connection.store(accounts=connection.accounts | {"write_off": stock, "overpaid": stock})
    outbox.add_payment(short)
    outbox.add_payment(twice, overpaid=twice.amount)
    Payment.objects.filter(pk=twice.pk).update(ledger_id="synced")

    work()

    assert [each.state for each in OutboxEntry.objects.for_payments()] == ["failed"] * 3
    assert len(books.held()) == 1
