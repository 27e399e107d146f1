"""What every ledger's books bring in, at first and later."""

import datetime as dt
from decimal import Decimal

from django.core.files.base import ContentFile

from automation.exports.batches import export
from automation.jobs import call_for_syncs
from automation.ledgers.quickbooks import company
from automation.ledgers.quickbooks import ledger as quickbooks
from automation.ledgers.xero import ledger as xero
from automation.models import Connection, OutboxEntry
from invoices.chart import lock_date
from invoices.imports.verbs import upload
from invoices.models import Account, Bill, LockDate, Payment, Supplier, TaxCode, TrackingOption
from invoices.suppliers import add_supplier
from invoices.tables.history import HISTORY
from tenants.models import AuditEvent
from tests.automation.making import (
    ACME,
    Clock,
    a_payment,
    connected,
    entry_of,
    only,
    sent,
    sync,
    work,
)


def test_connecting_brings_in_the_chart_and_the_past(ledger, business, web):
    ledger.key_in(ACME, "OLD-1", 100, account="Advertising")
    ledger.pay("OLD-1")
    ledger.spend("Quayside Stores", 6)
    ledger.lock("2026-01-31")
    stock = Account.objects.get(code="310")

    connected(ledger, web)
    sync(web)

    assert Connection.objects.get().sync_problem == ""
    assert set(Bill.objects.values_list("revision")) == {(0,)}
    old, spending = Bill.objects.order_by("pk")
    assert (old.source, old.supplier.name, old.number, old.tax, old.total) == (
        "ledger",
        ACME,
        "OLD-1",
        20,
        120,
    )
    assert [(x.account.name, x.tax_code.rate) for x in old.lines.all()] == [("Advertising", 20)]
    assert [(x.payment.amount, x.amount) for x in old.allocations.all()] == [(120, 120)]
    assert (spending.total, spending.paid_with, spending.lines.get().account) == (6, "bank", stock)
    assert old.may_teach == (ledger.title != "Xero")
    assert lock_date(business) == dt.date(2026, 1, 31)
    assert TaxCode.objects.get(name="Reverse", rate=20).reverse_charge
    assert TrackingOption.objects.filter(name="Harbour").exists()
    assert "Connected" in web.get("/b/cafe/ledger/").text


def test_our_own_bill_keeps_its_origin_and_an_edit_to_it_is_a_correction(
    books, business, owner, web
):
    bill = sent(business, "10 bolts at 2.00", "1 sign at 5.00", by=owner, number="B1")
    revision = bill.revision
    sync(web, bill)
    assert (list(Bill.objects.all()), bill.source, bill.revision) == ([bill], "document", revision)

    books.recode("B1", "Advertising")
    sync(web, bill)
    sync(web, bill)

    assert [line.account.name for line in bill.lines.all()] == ["Advertising", "Stock"]
    event = AuditEvent.objects.get(action="corrected")
    assert event.changes == [["line 1 account", "310 Stock", "400 Advertising"]]
    assert (event.note, bill.may_teach) == (f"Changed in {books.title}.", books.title != "Xero")


def test_a_deletion_in_the_ledger_is_noticed(books, business, owner, web):
    books.key_in(ACME, "THEIRS", 50, date="2026-03-01")
    ours = sent(business, by=owner, number="OURS")
    sync(web)

    books.delete("OURS")
    books.delete("THEIRS")
    sync(web)

    assert not Bill.objects.standing().exists()
    assert entry_of(ours).state == "deleted"
    assert AuditEvent.objects.filter(action="noticed the deletion of").count() == 2


@only("xero", "quickbooks")
def test_sync_pages_through_everything_and_later_asks_only_for_changes(ledger, web, monkeypatch):
    for module in (xero, company, quickbooks):
        monkeypatch.setattr(module, "PAGE", 3)
    for number in range(10):
        ledger.key_in(f"Supplier {number}", f"N{number}", 10)
    Clock.ahead += dt.timedelta(hours=1)
    connected(ledger, web)
    assert (Bill.objects.count(), Supplier.objects.count()) == (10, 10)

    Clock.ahead += dt.timedelta(hours=2)
    ledger.recode("N4", "Advertising")
    ledger.pay("N4")
    Bill.objects.update(number="unread")
    call_for_syncs()
    work()

    assert Bill.objects.exclude(number="unread").get().lines.get().account.name == "Advertising"
    assert Payment.objects.get().amount == 12


@only("quickbooks")
def test_connecting_later_maps_what_we_had_and_asks_what_to_send(ledger, business, owner, web):
    tools = Account.objects.create(business=business, code="777", name="Tools")
    Account.objects.create(business=business, code="999", name="Never used")
    history = "date,supplier,reference,description,amount,currency,account\n"
    history += f"2026-02-20,{ACME},OLD,x,50,GBP,Stock"
    upload(business=business, kind=HISTORY, file=ContentFile(history.encode(), "h.csv"), by=owner)
    work()
    imported = sent(business, by=owner, number="IMPORTED")
    export(business=business, by=owner)
    new = sent(business, "1 saw at 9.00", by=owner, account="Tools", supplier="Bolt Brothers")
    left = sent(business, "1 nut at 1.00", by=owner)
    ledger.key_in("ACME SUPPLIES LIMITED", "IMPORTED", 20)
    ledger.key_in("ACME SUPPLIES LIMITED", "OLD", 50, date="2026-02-20")
    ledger.key_in("BB Trading", "X", 1, date="2026-01-01")

    connected(ledger, web)

    assert sorted(Bill.objects.values_list("source", flat=True)) == ["document"] * 3 + [
        "history",
        "ledger",
    ]
    assert Account.objects.get(code="999").archived
    offered = [each.bill for each in web.get("/b/cafe/ledger/register/").context["page"]]
    assert (offered, entry_of(imported).adopted) == ([new, left], True)

    web.post(
        "/b/cafe/ledger/map/supplier/",
        {new.supplier_id: Supplier.objects.get(name="BB Trading").pk},
    )
    web.post("/b/cafe/ledger/register/", {"entry": entry_of(new).pk})
    work()
    assert (
        entry_of(new).error
        == "The account 777 Tools is not in QuickBooks. Map it on the Ledger tab."
    )
    assert "777 Tools" in web.get("/b/cafe/ledger/map/account/").text
    web.post("/b/cafe/ledger/map/account/", {tools.pk: Account.objects.get(code="445").pk})
    work()

    held = ledger.held()[-1]
    assert (held.supplier, held.accounts, held.total) == (
        "BB Trading",
        ["Light and heat"],
        Decimal("10.80"),
    )
    assert new.lines.get().account.code == "445"
    assert OutboxEntry.objects.in_register().get().bill == left


@only("xero")
def test_the_ledgers_chart_wins_where_codes_clash_or_swap(books, web):
    stock, adverts = (books.named("Accounts", each) for each in ("Stock", "Advertising"))
    stock["Code"], adverts["Code"] = "400", "310"
    books.put("Accounts", {"Name": "Bank", "Type": "BANK"})
    was = Account.objects.get(name="Stock")

    sync(web, was)

    assert (was.code, was.name) == ("400", "Stock")
    assert sorted(Account.objects.filter(kind="bank").values_list("name", flat=True)) == [
        "Bank",
        "Bank (2)",
    ]


@only("xero")
def test_books_in_another_currency_are_not_brought_in(ledger, web):
    ledger.organisation["BaseCurrency"] = "NZD"
    connected(ledger, web)
    assert "keeps its books in NZD" in web.get("/b/cafe/ledger/").text
    assert Connection.objects.get().state == "importing"


@only("xero")
def test_a_feed_that_never_answers_does_not_stop_publishing(books, business, owner):
    books.trouble = lambda request: request.path.endswith("/PurchaseOrders") and "down"
    Clock.ahead += dt.timedelta(hours=3)

    assert sent(business, by=owner).state == "published"
    assert books.faults["down"]


@only("quickbooks")
def test_sync_leaves_the_firms_own_lock_and_default_tax_code(books, business, web):
    books.lock("2025-12-31")
    sync(web)
    LockDate.objects.update(date=dt.date(2026, 2, 28))
    reduced = TaxCode.objects.get(name="Reduced")
    Account.objects.filter(name="Stock").update(default_tax_code=reduced)

    sync(web)
    assert lock_date(business) == dt.date(2026, 2, 28)
    assert Account.objects.get(name="Stock").default_tax_code == reduced

    books.lock("2026-03-31")
    sync(web)
    assert lock_date(business) == dt.date(2026, 3, 31)


@only("quickbooks")
def test_a_shared_code_or_a_sister_company_is_not_taken_for_ours(ledger, business, web):
    Account.objects.filter(code="400").update(name="Wages")
    Account.objects.filter(code="310").update(name="Stock for resale")
    wages, stock = (Account.objects.get(code=each) for each in ("400", "310"))
    sister = add_supplier(business=business, name="Acme Supplies GmbH", by=None)
    ledger.key_in(ACME, "OLD-1", 100)

    connected(ledger, web)
    sync(web, wages, stock)

    assert (wages.name, stock.name) == ("Wages", "Stock")
    assert Bill.objects.get().supplier not in (sister, None)


@only("quickbooks")
def test_a_cheque_that_clears_weeks_after_its_ledger_date_is_one_payment(
    books, business, owner, web
):
    cheque = a_payment(Decimal(24), sent(business, by=owner, number="B1"))
    Payment.objects.update(date=dt.date(2026, 4, 25))
    books.pay("B1")

    sync(web, cheque)

    assert (Payment.objects.get(), bool(cheque.ledger_id)) == (cheque, True)
