"""Times the coding stage and the gate on a synthetic history, and replays a small business.

python -m benchmarks.coding [LINES]
"""

import datetime as dt
import os
import random
import statistics
import sys
import time
from dataclasses import replace
from decimal import Decimal
from tempfile import TemporaryDirectory

import psutil

from autopilot.backtest import generated
from autopilot.backtest.files import Ledger
from autopilot.backtest.replay import Replay
from autopilot.backtest.summary import summarise
from autopilot.coding.gate import assess
from autopilot.coding.settings import AutopilotSettings
from config.cli._django import installation
from invoices.content import BillContent, LineContent
from invoices.tables.kinds import Row

TODAY, SETTINGS = dt.date(2026, 1, 1), AutopilotSettings()
WORDS = "flour timber cable paper diesel coffee paint toner gravel linen steel milk glass soap oil"
SUPPLIERS, STUDIED_BILLS, ROUNDS = 1000, 4000, 15


def small_businesses() -> None:
    for name, habits in (("café", generated.CAFE), ("contractor", generated.CONTRACTOR)):
        ledger = Ledger.of(generated.history(habits, until=TODAY, days=730, seed=1))
        answers = list(Replay(ledger.account_names, SETTINGS, strict=True).play(ledger.bills))
        summary = summarise(answers, start=TODAY - dt.timedelta(365), strict=True)
        first = " ".join(f"{tally.auto_share:.0%}" for _, tally in summary.months[:6])
        print(f"{name}: first months {first}; second year {summary.ours}")


def wording(dice: random.Random) -> str:
    return " ".join(dice.sample(WORDS.split(), 3)) + dice.choice(("", " delivered", " returned"))


def rows(count: int, dice: random.Random) -> list[Row]:
    made = []
    for number in range(count // 2):
        # A few suppliers send most of the bills.
        supplier = int(SUPPLIERS * dice.random() ** 3)
        bill = dict.fromkeys(("currency", "account_code", "tax_code", "quantity")) | {
            "date": TODAY - dt.timedelta(1 + dice.randrange(1000)),
            "supplier": f"Supplier {supplier}",
            "reference": f"INV-{number}",
        }
        for _ in range(2):
            account = supplier % 150 + (dice.random() < 0.1)
            line = {"description": wording(dice), "amount": Decimal(dice.randrange(5, 900))}
            made.append(Row("", bill | line | {"account": f"Account {account}"}))
    return made


def decisions(count: int) -> None:
    from django.db import connection, transaction
    from django_scopes import scope

    from autopilot.coding import books, learning
    from autopilot.coding.stage import code
    from invoices.imports.history import store
    from invoices.models import Bill, Supplier
    from invoices.onboarding import onboard
    from tenants.models import Business

    dice = random.Random(0)
    business = onboard(Business(name="B", slug="b", country="GB", currency="GBP"), by=None)
    with scope(business=business):
        with transaction.atomic():
            store(business=business, rows=rows(count, dice), by=None)
        started = time.perf_counter()
        learning.catch_up(business)
        print(f"{count:,} lines embedded and stored in {time.perf_counter() - started:.0f} s")
        # So many fill the calibration's window, and give the ranker its trees.
        learning.study(business, list(books.booked(books.confirmed(business)))[-STUDIED_BILLS:])
        connection.cursor().execute("ANALYZE")
        busiest = Supplier.objects.get(name="Supplier 0")
        bill = Bill.objects.create(business=business, supplier=busiest)
        header = BillContent(supplier_id=busiest.pk, date=TODAY, currency="GBP", number="INV-1")
        server = psutil.Process(connection.connection.info.backend_pid)
        for lines in (1, 5, 50):
            times, used = [], time.process_time() + sum(server.cpu_times()[:2])
            for _ in range(ROUNDS):
                new = (LineContent(description=wording(dice), net=Decimal(4)) for _ in range(lines))
                content, started = replace(header, lines=tuple(new)), time.perf_counter()
                _, grounds = code(bill, content, order_coding={}, settings=SETTINGS, today=TODAY)
                assess(grounds, SETTINGS)
                times.append(time.perf_counter() - started)
            used = time.process_time() + sum(server.cpu_times()[:2]) - used
            print(
                f"a bill of {lines} lines: {1000 * statistics.median(times):.0f} ms elapsed, "
                f"{1000 * used / ROUNDS:.0f} ms of processor time with PostgreSQL's"
            )


def main() -> None:
    with TemporaryDirectory() as folder:
        os.environ["LEDGERLANE_HOME"] = f"{folder}/home"
        with installation():
            from django_tenants.utils import schema_context

            from tenants.firms.founding import create_firm

            create_firm(name="F", slug="f", hosts=["f.localhost"], owner_email="owner@f.example")
            with schema_context("firm_f"):
                decisions(int(sys.argv[1]) if sys.argv[1:] else 100_000)
    small_businesses()


if __name__ == "__main__":
    main()
