"""What only the real Odoo can show."""

import datetime as dt
import random
from contextlib import contextmanager
from decimal import Decimal

import httpx2

from automation.ledgers.odoo.rpc import Rpc
from automation.models import Connection
from invoices import generator
from invoices.models import Bill
from matching.models import OrderLine
from tenants.models import AuditEvent
from tests.automation.making import ACME, approved, connected, entry_of, only, sent, sync, work
from tests.automation.simulation import approve_many
from tests.making import a_document, a_reading, codes

pytestmark = only("odoo")


def test_a_partly_received_order_is_billed_from_its_pdf_and_a_recoding_comes_back(
    ledger, business, owner, web
):
    ledger.order(ACME, "P00042", 10, "Galvanised bolts", 2, received=8)
    connected(ledger, web)
    assert [(x.quantity, x.receipts.get().quantity) for x in OrderLine.objects.all()] == [(10, 8)]

    paper = a_reading("8 Galvanised bolts at 2.00", po_number="P00042", number="A-1001")
    bill = a_document(business, generator.pdf(paper, seed=1)).bills.get()
    assert "partial_shipment" in codes(bill)
    approved(bill, by=owner)

    (held,) = ledger.held()
    assert (bill.state, entry_of(bill).differences, ledger.billed("P00042")) == ("published", [], 8)
    assert (held.total, held.draft, held.files, held.accounts) == (
        Decimal("19.20"),
        False,
        1,
        ["Stock"],
    )

    ledger.recode("A-1001", "Advertising")
    sync(web, bill)

    assert bill.lines.get().account.name == "Advertising"
    assert AuditEvent.objects.get(action="corrected").note == "Changed in Odoo."
    assert OrderLine.objects.get().billed_elsewhere == 0


def test_the_older_way_in_gives_the_same_bill(ledger, business, owner, web, monkeypatch):
    """Odoo 19 still answers the JSON-RPC that 17 and 18 are reached by."""
    monkeypatch.setattr(Rpc, "version", 18)
    connected(ledger, web)

    bill = sent(
        business, "1000 clips at 0.1648", by=owner, tax=Decimal("32.97"), total=Decimal("197.77")
    )

    (held,) = ledger.held()
    assert (entry_of(bill).error, entry_of(bill).differences) == ("", [])
    assert (held.prices, held.total) == ([Decimal("0.16"), Decimal("4.8")], bill.total)


def test_a_wrong_key_or_database_is_named(ledger, web):
    assert "does not accept this API key" in ledger.connect(web, "cafe", key="0" * 40).text
    ledger.database = "test_nothing"
    assert "no database called test_nothing" in ledger.connect(web, "cafe").text
    assert not Connection.objects.exists()


def test_a_copy_made_in_odoo_is_not_taken_for_ours(books, business, owner, web):
    bill = sent(business, by=owner, number="B1")
    again = {"ref": "B2", "invoice_date": "2026-04-14"}
    (copy,) = books.call("account.move", "copy", int(entry_of(bill).ref), default=again)
    books.call("account.move", "action_post", copy)

    sync(web)

    assert sorted(Bill.objects.values_list("number", "source")) == [
        ("B1", "document"),
        ("B2", "ledger"),
    ]


def test_with_replies_lost_at_random_each_bill_is_entered_and_paid_once(
    books, business, monkeypatch
):
    dice, stream, lost = random.Random(3), httpx2.Client.stream, []
    writes = ("web_save", "create", "write", "action_post", "action_create_payments")

    @contextmanager
    def unreliable(client, method, url, **options):
        with stream(client, method, url, **options) as response:
            if url.endswith(writes) and dice.random() < 0.4:
                lost.append(url)
                raise httpx2.ReadTimeout("lost")
            yield response

    monkeypatch.setattr(httpx2.Client, "stream", unreliable)
    made = approve_many(business, 15, dice)
    work(dt.timedelta(days=1))

    assert len(lost) > 10
    assert sorted((x.total, x.owed, x.draft) for x in books.held()) == sorted(
        (x.total, 0 if x.paid_with else x.total, False) for x in made
    )
    assert len(books.rows("account.payment")) == sum(bool(x.paid_with) for x in made) > 0
