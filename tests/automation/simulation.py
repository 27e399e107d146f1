"""Bills sent through a ledger that fails at random, by workers that die at random."""

import datetime as dt
import random
from contextlib import suppress
from itertools import cycle

from django.db import connection

from automation import outbox
from automation.jobs import call_for_syncs
from automation.preview import preview
from invoices import bills
from invoices.content import BillContent, LineContent, PaidWith
from invoices.models import Account, Bill, TaxCode
from invoices.reading.values import Kind
from invoices.suppliers import add_supplier
from tenants.models import PendingJob
from tests.automation.making import work
from tests.making import a_reading

FAULTS = ["lost reply", "throttled", "expired", "late", "lost reply", "lost request", "down"]


class Killed(BaseException):
    """Nothing catches it, and each open transaction is rolled back, as when a process dies."""


def approve_many(business, count, dice, *, kinds=(8, 1, 1), first=0, document=None):
    """Bills, credit notes and paid receipts, some with no number, as if each had been approved."""
    coding = {
        "account_id": Account.objects.get(name="Stock").pk,
        "tax_code_id": TaxCode.objects.get(name="Standard").pk,
    }
    suppliers = [
        add_supplier(business=business, name=f"Supplier {x}", by=None)
        for x in range(count // 20 + 1)
    ]
    made = []
    for serial in range(first, first + count):
        kind = dice.choices([Kind.INVOICE, Kind.CREDIT_NOTE, Kind.RECEIPT], kinds)[0]
        read = a_reading(f"{serial + 1} parts at 0.55")
        content = BillContent(
            kind=kind,
            supplier_id=dice.choice(suppliers).pk,
            number=f"N{serial}" if dice.random() < 0.9 else "",
            date=read.date - dt.timedelta(dice.randrange(60)),
            currency="GBP",
            tax=read.tax,
            total=read.total,
            paid_with=PaidWith.CARD if kind == Kind.RECEIPT else None,
            lines=(LineContent(description="parts", net=read.net, **coding),),
        )
        bill = Bill.objects.create(business=business, document=document)
        bills.revise(bill, content, by=None)
        outbox.add(bill, preview(bill))
        made.append(bill)
    return made


def simulate(ledger, business, count, *, seed):
    """Faults go on until nine in ten bills are in. Returns the bills, and the workers' deaths."""
    dice, deaths = random.Random(seed), 0
    made, faults = approve_many(business, count, dice), cycle(FAULTS)

    def trouble(request):
        # The first writes all fail, so that even a short run meets every fault.
        writes = 0.3 if ledger.faults["down"] else 1
        chance = 0.04 if request.method == "GET" else writes
        return next(faults) if dice.random() < chance else None

    def mortal(execute, sql, params, many, context):
        nonlocal deaths
        # The statement that follows a ledger's answer is where dying does the most harm.
        just_wrote = ledger.requests[-1].method != "GET"
        chance = (0.08 if deaths else 1) if just_wrote else 0.01
        if sql.startswith(("UPDATE", "INSERT")) and dice.random() < chance:
            deaths += 1
            raise Killed
        return execute(sql, params, many, context)

    ledger.trouble = trouble
    while Bill.objects.filter(state="published").count() < count * 0.9:
        call_for_syncs()
        assert PendingJob.objects.exists(), "the work was dropped"
        with suppress(Killed), connection.execute_wrapper(mortal):
            work()
    ledger.trouble = lambda request: None
    work(dt.timedelta(days=1))
    return made, deaths
