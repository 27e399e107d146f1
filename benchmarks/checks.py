"""Times a bill's checks with 100,000 synthetic bills and 10,000 open order lines in its business.

python -m benchmarks.checks
"""

import datetime as dt
import random
import time
from dataclasses import replace
from decimal import Decimal
from statistics import mean, median, quantiles

import psutil

from benchmarks.scratch_firm import scratch_business
from matching.classifier.goods import GOODS

BILLS, SUPPLIERS, ORDERS, LINES = 100_000, 1_000, 2_000, 5
START = dt.date(2026, 3, 1)
ITEMS = [f"{name} {kind}" for name, kinds in GOODS.items() for kind in kinds.split(",")]
chance = random.Random(0)


def supplier(number: int) -> str:
    """The first has a fifth of everything."""
    return f"Supplier {0 if number % 5 == 0 else number % SUPPLIERS} Ltd"


def items(names: list[str]) -> list[str]:
    return [
        f"{chance.randint(1, 90)} {x} at {Decimal(chance.randint(50, 9000)) / 100}" for x in names
    ]


def fill(business) -> list[tuple[dict, list[str]]]:
    from django.db import connection, transaction

    from invoices.imports.history import store
    from invoices.tables.history import HISTORY
    from invoices.tables.kinds import Row
    from matching.models import OrderLine
    from matching.orders.receiving import Delivery, record_receipts
    from matching.orders.verbs import save_orders
    from tests.matching.ordering import order_details

    blank = dict.fromkeys(column.name for column in HISTORY.columns)
    past = (
        {
            "date": START - dt.timedelta(chance.randrange(1500)),
            "supplier": supplier(number),
            "reference": f"H-{number}",
            "amount": Decimal(chance.randint(500, 500_000)) / 100,
        }
        for number in range(BILLS)
    )
    orders = [
        ({"number": f"PO-{n}", "supplier": supplier(n)}, items(chance.sample(ITEMS, LINES)))
        for n in range(ORDERS)
    ]
    long = [f"{chance.choice(ITEMS)} grade {number}" for number in range(500)]
    orders.append(({"number": "PO-90000", "supplier": supplier(1)}, items(long)))
    with transaction.atomic():
        store(business=business, rows=[Row("", blank | row) for row in past], by=None)
        details = [order_details(business, *lines, **fields) for fields, lines in orders]
        save_orders(business=business, orders=details, by=None)
        arrived = [
            Delivery(line_id=x.pk, date=START, quantity=x.quantity) for x in OrderLine.objects.all()
        ]
        record_receipts(business=business, deliveries=arrived, by=None)
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")
    return orders


def clocks(database: psutil.Process) -> tuple[float, float]:
    """The wall's, and CPU time here and in PostgreSQL. That ticks coarsely, so take its mean."""
    return time.perf_counter(), time.process_time() + sum(database.cpu_times()[:2])


def timed(business, expected: str, lines: list[str], **fields) -> tuple[float, float]:
    """Identity, every check, the classifier, and recording what the bill takes."""
    from django.db import connection, transaction

    from invoices.bills import add_bill
    from invoices.models import Document
    from matching.examination import examine
    from matching.identity import identify
    from tests.making import a_reading

    with transaction.atomic():
        document = Document.objects.create(business=business, name="bill.pdf", size=1, sha256="1")
        reading = a_reading(
            *chance.sample(lines, len(lines)), supplier_tax_number="GB123456789", **fields
        )
        bill = add_bill(document=document, reading=reading)
        content, database = bill.content(), psutil.Process(connection.connection.info.backend_pid)
        started = clocks(database)
        found = examine(bill, replace(content, supplier_id=identify(business, content)))
        wall, cpu = (
            1000 * (end - start) for start, end in zip(started, clocks(database), strict=True)
        )
        transaction.set_rollback(True)
    if expected not in {each.code for each in found.findings}:
        raise SystemExit(f"Expected {expected}, and found {found.findings}")
    return wall, cpu


def main() -> None:
    with scratch_business("Large Trader") as business:
        *orders, long = fill(business)
        rent, usual, largest = (
            [({"supplier": supplier(7)}, ["1 Rent at 900.00"])],
            orders[1::5],
            orders[::5],
        )
        runs = {
            "no order": ("non_po_bill", rent * 40, False),
            "new supplier": (
                "new_supplier",
                [({"supplier": "Newcomer Ltd"}, rent[0][1])] * 40,
                False,
            ),
            "order quoted": ("three_way_match", usual[1:41], True),
            "order not quoted": ("three_way_match", usual[41:81], False),
            "supplier with 400 open orders, order quoted": ("three_way_match", largest[:40], True),
            "supplier with 400 open orders, not quoted": ("three_way_match", largest[40:80], False),
            "500 lines": ("three_way_match", [long] * 7, True),
        }
        for name, (expected, bills, quotes) in runs.items():
            times = [
                timed(
                    business,
                    expected,
                    lines,
                    supplier=x["supplier"],
                    po_number=x["number"] if quotes else None,
                )
                for x, lines in bills
            ][2:]
            wall, cpu = zip(*times, strict=True)
            slow = quantiles(wall, n=20, method="inclusive")[-1]
            print(f"{name}: CPU {mean(cpu):.0f} ms; wall {median(wall):.0f}, p95 {slow:.0f}")


if __name__ == "__main__":
    main()
