"""Sets tests up through the product's own verbs."""

import datetime as dt
from dataclasses import replace
from decimal import Decimal
from itertools import count

from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP
from django.core.files.base import ContentFile
from django.db import connection
from django.test import Client
from django_scopes import scope
from rest_framework.test import APIClient

from autopilot import verdicts
from invoices import bills
from invoices.intake.receiving import receive
from invoices.models import Account, Document, TaxCode
from invoices.money import rounded
from invoices.reading.values import Kind, Line, Reading
from tenants.businesses import add_business
from tenants.jobs.declaring import JOBS
from tenants.jobs.running import due_jobs
from tenants.members import add_member
from tenants.models import Business, PendingJob
from tenants.tokens import issue_token

HOST, OTHER_HOST = "north.localhost", "south.localhost"
APP_KEY = "JBSWY3DPEHPK3PXPJBSWY3DPEHPK3PXP"
_serial = count(1001)
# Started afresh for each test, so that what OCR has to read does not depend on the tests before.
invoice_numbers = count(6001)


class KeepsSchema:
    """A request leaves the schema at its host's firm, which a server's next request would reset."""

    def request(self, **request):
        before = connection.tenant
        try:
            return super().request(**request)
        finally:
            connection.set_tenant(before)


class Browser(KeepsSchema, Client):
    pass


class Program(KeepsSchema, APIClient):
    default_format = "json"


def signed_out(host=HOST):
    return Browser(headers={"host": host})


def signed_in(member, host=HOST):
    browser = signed_out(host)
    browser.force_login(member.user)
    return browser


def api_as(member, host=HOST):
    program = Program(headers={"host": host})
    program.default_format = "json"
    program.credentials(HTTP_AUTHORIZATION=f"Bearer {issue_token(member, name='test')}")
    return program


def a_business(slug, **details):
    details = {"name": slug.title(), "country": "GB", "currency": "GBP"} | details
    business = add_business(Business(slug=slug, **details), by=None)
    for code, name in [("310", "Stock"), ("400", "Advertising"), ("445", "Light and heat")]:
        Account.objects.create(business=business, code=code, name=name)
    for code, name, rate in [("S", "Standard", 20), ("R", "Reduced", 5), ("Z", "Zero", 0)]:
        TaxCode.objects.create(business=business, code=code, name=name, rate=rate)
    TaxCode.objects.create(
        business=business, code="RC", name="Reverse", rate=20, reverse_charge=True
    )
    return business


def a_member(role, *businesses):
    email = f"{role}{next(_serial)}@north.example"
    return add_member(email=email, role=role, businesses=businesses, by=None)


def with_two_factor(member, key=APP_KEY):
    TOTP.activate(member.user, key)
    RecoveryCodes.activate(member.user)
    return member


def a_reading(*lines, rate=20, **fields):
    """A sure invoice that adds up. Lines are written as "10 bolts at 2.00"."""
    currency = fields.get("currency", "GBP")
    parsed = []
    for text in lines or ["10 bolts at 2.00"]:
        quantity, _, rest = text.partition(" ")
        description, _, price = rest.rpartition(" at ")
        net = rounded(Decimal(quantity) * Decimal(price), currency)
        parsed.append(Line(description, net, Decimal(quantity), Decimal(price), Decimal(rate)))
    net = sum(line.net for line in parsed)
    tax = rounded(net * Decimal(rate) / 100, currency)
    usual = {
        "kind": Kind.INVOICE,
        "supplier": "Acme Supplies Ltd",
        "number": f"INV-{next(invoice_numbers)}",
        "date": dt.date(2026, 3, 14),
        "due_date": dt.date(2026, 4, 13),
        "currency": currency,
        "net": net,
        "tax": tax,
        "total": net + tax,
        "lines": tuple(parsed),
        "sure": True,
    }
    return Reading(**usual | fields)


def run_jobs(*, delayed=False):
    """Runs this firm's jobs until none is due. Unlike a worker, it lets their errors out."""
    while pending := (PendingJob.objects.order_by("due_at") if delayed else due_jobs()).first():
        args, kwargs = pending.arguments
        with scope(business=pending.business):
            JOBS[pending.name].run(*args, **kwargs)
        pending.delete()


def a_document(business, data, name="invoice.pdf", by=None):
    """Uploaded and really read."""
    with scope(business=business):
        document = receive(business=business, file=ContentFile(data, name), by=by)
    run_jobs()
    document.refresh_from_db()
    return document


def a_bill(business, *lines, **fields):
    """A bill that was read as `a_reading` says, and has been through its checks."""
    with scope(business=business):
        document = Document.objects.create(
            business=business, name="bill.pdf", size=1, sha256=str(next(_serial)), state="read"
        )
        bill = bills.add_bill(document=document, reading=a_reading(*lines, **fields))
    return settled(bill)


def settled(bill, *, delayed=False):
    run_jobs(delayed=delayed)
    bill.refresh_from_db()
    return bill


def edited(bill, *, by, **changes):
    with scope(business=bill.business):
        content = replace(bill.content(), **changes)
        bills.edit(bill_id=bill.pk, revision=bill.revision, content=content, by=by)
    return settled(bill)


def coded(bill, *, by, account="310", tax_code="S", **changes):
    with scope(business=bill.business):
        coding = {
            "account_id": Account.objects.get(code=account).pk,
            "tax_code_id": tax_code and TaxCode.objects.get(code=tax_code).pk,
        }
        lines = tuple(replace(line, **coding) for line in bill.content().lines)
    return edited(bill, by=by, lines=lines, **changes)


def published(bill, *, by, **coding):
    coded(bill, by=by, **coding)
    with scope(business=bill.business):
        verdicts.approve(bill=bill, revision=bill.revision, reviewer=by)
    return settled(bill, delayed=True)


def codes(bill):
    """What the checks last found."""
    with scope(business=bill.business):
        return {str(each.code) for each in bill.decisions.latest("pk").findings}
