"""Times publishing to a real Odoo against the bare calls, and a first sync, on synthetic bills.

tests/odoo/with-odoo.sh .venv/bin/pytest -sq benchmarks/ledgers.py
"""

import base64
import random
import statistics
import time

import pytest
from django.core.files.base import ContentFile

from automation.models import OutboxEntry
from invoices import generator
from invoices.models import Bill, Document
from tests.automation.conftest import books, clock, ledger, publishing_alone  # noqa: F401
from tests.automation.making import connected, work
from tests.automation.simulation import approve_many
from tests.conftest import business, calendar, django_db_setup, firm, owner, web  # noqa: F401
from tests.making import a_reading

pytest_plugins = ["tests.servers"]

ROUNDS, PAST_BILLS = 15, 10_000


def bare_calls(odoo, ids, number, pdf):
    """The least that enters a bill, attaches its document, posts it and reads it back."""
    line = {"name": "parts", "price_unit": 0.55, "account_id": ids[0], "tax_ids": [ids[1]]}
    header = {
        "move_type": "in_invoice",
        "ref": number,
        "invoice_date": "2026-03-14",
        "date": "2026-03-14",
    }
    move = odoo.create("account.move", partner_id=ids[2], invoice_line_ids=[[0, 0, line]], **header)
    data = base64.b64encode(pdf).decode()
    odoo.create("ir.attachment", name="bill.pdf", datas=data, res_model="account.move", res_id=move)
    odoo.call("account.move", "action_post", move)
    odoo.call(
        "account.move", "read", move, fields=["partner_id", "date", "amount_tax", "amount_total"]
    )


def timed(action, *arguments):
    started = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - started


@pytest.mark.parametrize("ledger", ["odoo"], indirect=True)
@pytest.mark.usefixtures("publishing_alone")
def test_time_a_bill(books, business):  # noqa: F811
    pdf = generator.pdf(a_reading(), seed=1)
    document = Document.objects.create(
        business=business, name="bill.pdf", size=len(pdf), sha256="0"
    )
    document.original.save("bill.pdf", ContentFile(pdf))
    ids = [
        books.id("account.account", name="Stock"),
        books.id("account.tax", name="Standard"),
        books.supplier("Bare Ltd"),
    ]
    dice, serial = random.Random(1), 0
    for at_once in (1, 10):
        ours, bare = [], []
        for _ in range(max(ROUNDS // at_once, 3)):
            approve_many(business, at_once, dice, kinds=[1, 0, 0], first=serial, document=document)
            ours.append(timed(work) / at_once)
            numbers = range(serial, serial := serial + at_once)
            bare.append(sum(timed(bare_calls, books, ids, str(x), pdf) for x in numbers) / at_once)
        a, b = statistics.median(ours), statistics.median(bare)
        print(f"\n{at_once} at a time: {a:.3f} s a bill, bare {b:.3f} s, {a / b:.2f} times")
    assert OutboxEntry.objects.filter(state="sent", differences=[]).count() == serial


@pytest.mark.usefixtures("publishing_alone")
@pytest.mark.parametrize("ledger", ["quickbooks"], indirect=True)
def test_time_a_first_sync(ledger, web):  # noqa: F811
    for number in range(PAST_BILLS):
        ledger.key_in(f"Supplier {number % 200}", f"N{number}", 10 + number)
    started = time.thread_time()
    connected(ledger, web)
    print(
        f"\n{PAST_BILLS:,} past bills: {time.thread_time() - started:.1f} s of our processor time"
    )
    assert Bill.objects.count() == PAST_BILLS
