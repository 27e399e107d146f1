"""A business with one of everything, for the tests that go through every route."""

import datetime as dt
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal

from django.contrib.contenttypes.models import ContentType
from django.core.cache import cache
from django.core.files.base import ContentFile
from django.db import transaction
from django_scopes import scope
from django_tenants.utils import schema_context

from automation.exports.batches import export
from automation.models import Connection, OutboxEntry, Run
from automation.runs import keep_screenshot
from autopilot.models import ApprovalLimit, CodingRule
from autopilot.policy.versions import change_policy
from config.import_kinds import KINDS
from investigations.models import BankLine, PaymentException, Rule, SupplierStatement
from invoices import generator, notes
from invoices.imports.verbs import upload
from invoices.intake.email import deliver
from invoices.models import (
    Account,
    Alias,
    ExchangeRate,
    LockDate,
    Mailbox,
    StrayEmail,
    TaxCode,
    TrackingOption,
)
from matching.models import BankAccount, GoodsReceipt, Tolerance
from tenants.firms.current import current_firm
from tenants.models import Business, Member, ModelEndpoint, Role, SignInSettings
from tests.investigations.banking import imported
from tests.making import a_bill, a_business, a_document, a_member, a_reading, published
from tests.matching.ordering import an_order

# Nothing listens here, and no test calls it.
NOWHERE = "http://127.0.0.1:1"


@dataclass(frozen=True)
class Books:
    business: Business
    owner: Member
    ids: dict[str, int]


@contextmanager
def undone():
    """Whatever is written in the block is rolled back."""
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


@contextmanager
def full_books(supplier="Acme Supplies Ltd", wording="bolts"):
    """For a fixture that a whole module shares. The business is `cafe`."""
    cache.clear()
    with schema_context("firm_north"), undone():
        business = a_business("cafe", name="Harbour Cafe")
        owner = Member.objects.select_related("user").get()
        with scope(business=business):
            records = _bills(business, owner, supplier, wording)
            records |= _payments(business, supplier, wording)
            records |= _settings(business, owner, wording)
        ids = {name: record.pk for name, record in records.items()}
        ids |= {"batch": 1, "own_token": 0}
        yield Books(business, owner, ids)


def _bills(business, owner, supplier, wording):
    line, iban = f"10 {wording} at 2.00", "GB33BUKB20201555555555"
    booked = published(a_bill(business, line, supplier=supplier, iban=iban), by=owner)
    export(business=business, by=owner)
    order = an_order(business, line, supplier=supplier, received=[10])
    waiting = a_bill(business, line, supplier=supplier, po_number=order.number)
    alias = {"supplier": booked.supplier, "kind": "name", "text": wording, "key": "another"}
    document = a_document(business, generator.pdf(a_reading(), seed=1))
    run = Run.objects.create(business=business, bill=booked, purpose=f"Enter {supplier}")
    keep_screenshot(run, b"a picture")
    return {
        "run": run,
        "bill": waiting,
        "published": booked,
        "supplier": booked.supplier,
        "document": document,
        "read_bill": document.bills.get(),
        "question": notes.ask_client(on=waiting, text="What was this for?", by=owner),
        "order": order,
        "receipt": GoodsReceipt.objects.get(),
        "entry": OutboxEntry.objects.get(),
        "alias": Alias.objects.create(business=business, **alias),
        "bank_account": BankAccount.objects.get(),
    }


def _payments(business, supplier, wording):
    supplier_cell, wording_cell = ('"' + x.replace('"', '""') + '"' for x in (supplier, wording))
    imported(business, "bank", f"2026-03-20,{supplier_cell},-31.07")
    imported(
        business, "supplier-statement", f"2026-03-14,{supplier_cell},INV-1,{wording_cell},24.00"
    )
    history = f"date,supplier,description,amount\n2026-01-14,{supplier_cell},{wording_cell},5.00"
    file = ContentFile(history.encode(), "history.csv")
    rule = {"payee": supplier, "category": "wages", "currency": "GBP", "verdicts": 3}
    return {
        "line": BankLine.objects.get(),
        "statement_account": BankLine.objects.get().statement_account,
        "exception": PaymentException.objects.get(),
        "statement": SupplierStatement.objects.get(),
        "rule": Rule.objects.create(business=business, **rule),
        "import": upload(
            business=business, kind=KINDS["history"], file=file, by=None, preview=True
        ),
    }


def _settings(business, owner, wording):
    def add(model, **details):
        return model.objects.create(business=business, **details)

    day, account, one = dt.date(2020, 1, 1), Account.objects.get(code="310"), Decimal(1)
    Mailbox.objects.create(address="bills@north.example", way=Mailbox.Way.POSTMARK)
    deliver(b"From: someone@supplier.example\nSubject: A bill\n\nFor no one.")
    add(Connection, kind="odoo", state=Connection.State.CONNECTED, address=NOWHERE)
    add(Connection, kind="xero", state=Connection.State.CHOOSING)
    SignInSettings.objects.create(provider_name="Entra", issuer=NOWHERE, client_id="ledgerlane")
    newcomer = a_member(Role.REVIEWER)
    return {
        "business": business,
        "business_type": ContentType.objects.get_for_model(business),
        "firm": current_firm(),
        "member": newcomer,
        "stray": StrayEmail.objects.get(),
        "account": account,
        "tax_code": TaxCode.objects.first(),
        "tracking": add(TrackingOption, category="Site", name="Quay"),
        "lock_date": add(LockDate, date=day),
        "rate": add(ExchangeRate, currency="EUR", date=day, rate=one, source="Bank"),
        "tolerance": add(Tolerance),
        "coding_rule": add(CodingRule, phrase=wording[:200], account=account),
        "limit": ApprovalLimit.objects.create(member=newcomer, amount=one),
        "policy": change_policy(
            business=business,
            settings={"auto_ceiling": "900"},
            replaces=None,
            reason="Less",
            by=owner,
        ),
        "endpoint": ModelEndpoint.objects.create(
            url=NOWHERE, model="m", input_price=one, output_price=one
        ),
    }
