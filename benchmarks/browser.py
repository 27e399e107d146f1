"""Times the browser agent entering 50 synthetic bills through a real Odoo's pages.

python -m benchmarks.browser [BILLS]
"""

import os
import random
import statistics
import sys
import time
from collections import defaultdict

from benchmarks.scratch_firm import scratch_business

SUPPLIERS = ["Acme Supplies Ltd", "Northern Power", "O'Neill & Sons", "Mill Lane Flour"]
ACCOUNTS = ["Stock", "Advertising", "Light and heat"]
GOODS = ["bolts", "hinges", "clips", "brackets"]


def a_bill(number, dice, business, owner):
    """Of each ten: two from an order, one credit note, and seven of one to three coded lines."""
    from django.core.files.base import ContentFile

    from invoices import generator
    from invoices.reading.values import Kind
    from tests.automation.making import ready
    from tests.making import a_reading

    details = {"supplier": SUPPLIERS[number % len(SUPPLIERS)], "number": f"INV-{2000 + number}"}
    if number % 5 == 0:
        lines, details["po_number"] = [f"{number + 2} part {number} at 2.00"], f"PO-{number}"
    else:
        names = dice.sample(GOODS, dice.randint(1, 3))
        lines = [f"{dice.randint(1, 40)} {x} at {dice.randint(50, 9000) / 100:.2f}" for x in names]
        details["account"] = dice.choice(ACCOUNTS)
        details["kind"] = Kind.CREDIT_NOTE if number % 10 == 9 else Kind.INVOICE
    bill = ready(business, *lines, by=owner, **details)
    pdf = generator.pdf(a_reading(*lines, number=details["number"]), seed=number)
    bill.document.media_type = "application/pdf"
    bill.document.original.save("bill.pdf", ContentFile(pdf))
    return bill


def measure(business, odoo, count):
    from django.utils import timezone

    from automation import connections
    from automation.models import Step
    from autopilot import verdicts
    from tenants.models import Member
    from tests.automation.ledgers.odoo import COMPANY
    from tests.automation.making import Clock, entry_of, work

    timezone.now = Clock.now  # The seconds in which an approval can be undone are skipped.
    owner, dice = Member.objects.get(), random.Random(1)
    for name in SUPPLIERS:
        odoo.supplier(name)
    for n in range(0, count, 5):
        odoo.order(SUPPLIERS[n % len(SUPPLIERS)], f"PO-{n}", n + 2, f"part {n}", 2)
    sign_in = {"address": odoo.address, "database": odoo.database, "login": "admin"}
    trying = connections.connect_by_password(
        business=business, kind="odoo-browser", by=owner, secret="admin", **sign_in
    )
    work()
    trying.refresh_from_db()
    connections.choose_company(trying, str(COMPANY), by=owner)
    work()

    seconds, right = [], 0
    for number in range(count):
        bill = a_bill(number, dice, business, owner)
        verdicts.approve(bill=bill, revision=None, reviewer=owner)
        started = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - started)
        entry, held = entry_of(bill), odoo.held(ref=bill.number)
        shown = [(x.supplier, x.total, x.tax, x.draft, x.files) for x in held]
        wanted = [(entry.posting.supplier, bill.total, bill.tax, False, 1)]
        if shown == wanted and entry.state == "sent" and not entry.differences:
            right += 1
        else:
            print(f"{bill.number}: {entry.error or entry.differences or shown}")

    by_action = defaultdict(float)
    for action, taken in Step.objects.exclude(run__bill=None).values_list("action", "seconds"):
        by_action[action] += (taken or 0) / count
    print(f"{right} of {count} entered, posted, attached and read back equal by RPC")
    print(f"Median {statistics.median(seconds):.1f} s a bill, slowest {max(seconds):.1f} s")
    print("Mean seconds by step:", ", ".join(f"{x} {y:.2f}" for x, y in by_action.items()))
    return right == count


def main():
    if "ODOO_HTTP_PORT" not in os.environ:
        command = [sys.executable, "-m", "benchmarks.browser", *sys.argv[1:]]
        os.execv("tests/odoo/with-odoo.sh", ["with-odoo.sh", *command])
    os.environ["LEDGERLANE_ALLOWED_NETWORKS"] = "127.0.0.1"
    with scratch_business("Cafe") as business:
        from tests.automation.ledgers.odoo import OdooByPassword

        with OdooByPassword.running() as odoo:
            sys.exit(not measure(business, odoo, int(sys.argv[1]) if sys.argv[1:] else 50))


if __name__ == "__main__":
    main()
