"""Sets up corrections and ledger connections through the product's own verbs."""

import datetime as dt
from dataclasses import replace

import pytest
from django.utils import timezone
from django_scopes import scope

from automation import outbox
from automation.models import OutboxEntry
from automation.preview import preview
from autopilot import verdicts
from invoices import bills
from invoices.models import Account, Allocation, Payment, TaxCode
from tenants.jobs import Later
from tenants.jobs.declaring import JOBS
from tenants.models import PendingJob
from tests.making import a_bill, edited

ACME = "Acme Supplies Ltd"


def only(*names):
    """Runs a test on these ledgers, and not on all three."""
    marked = [pytest.param(x, marks=[pytest.mark.odoo] * x.startswith("odoo")) for x in names]
    return pytest.mark.parametrize("ledger", marked, indirect=True)


class Clock:
    ahead = dt.timedelta()

    @classmethod
    def now(cls):
        return dt.datetime.now(dt.UTC) + cls.ahead


def work(within=dt.timedelta(hours=1)):
    """Runs jobs as a worker would, moving the clock on to any that falls due `within`."""
    ends = timezone.now() + within
    while pending := PendingJob.objects.filter(due_at__lte=ends).order_by("due_at", "pk").first():
        Clock.ahead += max(pending.due_at - timezone.now(), dt.timedelta())
        args, kwargs = pending.arguments
        try:
            with scope(business=pending.business):
                JOBS[pending.name].run(*args, **kwargs)
        except Later as later:
            PendingJob.objects.filter(pk=pending.pk).update(due_at=timezone.now() + later.delay)
        else:
            pending.delete()


def connected(ledger, web, slug="cafe"):
    ledger.connect(web, slug)
    work()
    return ledger


def sync(web, *rows):
    web.post("/b/cafe/ledger/sync/")
    work()
    for row in rows:
        row.refresh_from_db()


def ready(
    business, *lines, by, account="Stock", tax_code="Standard", each=None, edits=None, **fields
):
    """A coded bill that waits for its verdict."""
    bill = a_bill(business, *lines, **fields)
    coding = {"account_id": Account.objects.get(name=account).pk, **(each or {})}
    coding["tax_code_id"] = TaxCode.objects.get(name=tax_code).pk
    return edited(
        bill, by=by, lines=tuple(replace(x, **coding) for x in bill.content().lines), **edits or {}
    )


def approved(bill, *, by):
    verdicts.approve(bill=bill, revision=None, reviewer=by)
    work()
    bill.refresh_from_db()
    return bill


def sent(business, *lines, by, **details):
    return approved(ready(business, *lines, by=by, **details), by=by)


def entry_of(bill):
    return OutboxEntry.objects.filter(bill=bill).latest("pk")


def remedy(web, bill, name):
    web.post(f"/b/cafe/ledger/outbox/{entry_of(bill).pk}/", {"remedy": name})
    work()
    bill.refresh_from_db()


def recoded(bill, position, code):
    content = bill.content()
    lines = list(content.lines)
    lines[position - 1] = replace(lines[position - 1], account_id=Account.objects.get(code=code).pk)
    return replace(content, lines=tuple(lines))


def corrected(bill, content, *, by):
    bills.correct(bill, content, by=by)
    plan = outbox.correct(bill, preview(bill))
    work()
    return plan


def a_payment(amount, *settled):
    first = settled[0]
    details = {"date": first.date, "currency": "GBP", "supplier": first.supplier}
    payment = Payment.objects.create(business=first.business, amount=amount, **details)
    for bill in settled:
        Allocation.objects.create(
            business=bill.business, payment=payment, bill=bill, amount=bill.total
        )
    return payment
