import hashlib
import io
import json
import zipfile

import pytest
from asgiref.sync import async_to_sync
from django.apps import apps
from django.db import connection
from django.utils import timezone
from django_scopes import scope

from automation.jobs import forget_unused_grants
from automation.models import Connection, Grant
from autopilot.models import CodingRule
from invoices import generator
from invoices.models import Account, Inbox, Mailbox, TrackingOption
from tenants.businesses import erase_business
from tenants.exporting import tables_of
from tenants.files.store import store
from tenants.models import ApiToken, AuditEvent, Business, BusinessRecord, Member
from tenants.users.models import User
from tests.making import a_business, a_document, a_reading, api_as, published, run_jobs, signed_in
from tests.services import serving


def an_invoice(supplier):
    return generator.pdf(a_reading(f"3 {supplier} widgets at 2.00", supplier=supplier), seed=2)


@pytest.fixture
def pdf(business, owner):
    """The cafe has published a bill from Quillfeather, and the garage one from Marlinspike."""
    for each, supplier in ((a_business("garage"), "Marlinspike"), (business, "Quillfeather")):
        document = a_document(each, pdf := an_invoice(f"{supplier} Ltd"), name="../a bill.pdf")
        with scope(business=each):
            published(document.bills.get(), by=owner)
            rule = CodingRule.objects.create(business=each, account=Account.objects.first())
            rule.tracking.add(TrackingOption.objects.create(business=each, name=supplier))
    return pdf


def contents(response):
    async def body():
        return b"".join([chunk async for chunk in response.streaming_content])

    archive = zipfile.ZipFile(io.BytesIO(async_to_sync(body)()))
    return {name: archive.read(name) for name in archive.namelist()}


def tables_that_say(word):
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f"SELECT FROM {table} t WHERE t::text ILIKE %s", [f"%{word}%"])
            if cursor.rowcount:
                yield table


def test_an_export_has_the_originals_and_records_and_no_secret_and_no_other_business(
    business, pdf, api
):
    Connection.objects.create(business=business, kind="odoo", secret="hunter2")
    inbox = Inbox.objects.get_or_create(business=business)[0]
    files = contents(api.post("/api/v1/businesses/cafe/export/"))

    def row(table):
        return json.loads(files[f"tables/{table}.jsonl"])

    assert files[row("invoices.document")["original"]] == pdf
    assert files[row("invoices.documentpage")["picture"]].startswith(b"\xff\xd8")
    assert (row("invoices.bill")["state"], row("tenants.business")["slug"]) == ("published", "cafe")
    assert row("autopilot.codingrule_tracking")["codingrule_id"] == CodingRule.objects.get().pk
    assert "secret" not in row("automation.connection")
    for absent in ("hunter2", inbox.key, "Marlinspike"):
        assert not [name for name, data in files.items() if absent.encode() in data]
    sums = dict(line.split()[::-1] for line in files.pop("SHA256SUMS").decode().splitlines())
    assert sums == {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}


def test_a_file_that_storage_has_lost_is_named_and_holds_up_nothing_else(business, api):
    document = a_document(business, b"Not a bill.", name="lost.txt")
    store.delete(document.original.name)
    files = contents(api.post("/api/v1/businesses/cafe/export/"))
    assert f"{document.pk}-lost.txt" in files["MISSING.txt"].decode()


def test_every_model_of_a_business_is_exported_and_none_of_the_firms(business):
    exported = {rows.model for rows in tables_of(business)}
    records = {model for model in apps.get_models() if issubclass(model, BusinessRecord)}
    assert records | {AuditEvent, Business} <= exported
    assert not {ApiToken, Grant, Mailbox, Member, User} & exported


def test_only_an_owner_exports_and_the_trail_says_so(business, owner, reviewer, web):
    assert signed_in(reviewer).post("/b/cafe/export/").status_code == 403
    assert api_as(reviewer).post("/api/v1/businesses/cafe/export/").status_code == 403
    assert b"Download everything" in web.get("/b/cafe/export/").content
    assert "README.txt" in contents(web.post("/b/cafe/export/"))
    assert b"Exported <b>Cafe" in web.get("/b/cafe/trail/").content


def test_nothing_of_an_erased_business_is_in_any_table_or_in_storage(business, pdf, web, api):
    account = {"business": business.pk, "code": "999", "name": "Quillfeather dues"}
    web.post("/admin/invoices/account/add/", account | {"kind": Account.objects.first().kind})
    assert {"django_admin_log", "invoices_supplier"} <= set(tables_that_say("Quillfeather"))
    assert api.post("/api/v1/businesses/cafe/erase/", {"name": "Garage"}).status_code == 422
    assert list(store.walk(business.folder))

    assert api.post("/api/v1/businesses/cafe/erase/", {"name": "cafe"}).status_code == 204
    run_jobs()
    assert not list(store.walk(business.folder))
    store.put(f"{business.folder}/pages/from-a-job-that-was-running", io.BytesIO(b"x"), size=1)
    run_jobs(delayed=True)

    assert not list(store.walk(business.folder))
    assert not list(tables_that_say("Quillfeather"))
    assert not [rows.model for rows in tables_of(business) if rows.exists()]
    assert "invoices_supplier" in tables_that_say("Marlinspike")


def test_the_ledger_tokens_that_only_an_erased_business_used_are_forgotten(
    business, owner, settings
):
    for each in (business, a_business("garage")):
        grant = Grant.objects.create(kind="xero", holder=each.slug, expires_at=timezone.now())
        Connection.objects.create(business=each, kind="xero", grant=grant)
    settings.ALLOWED_NETWORKS = ["127.0.0.1"]
    with serving(lambda request, body: (200, {}, b"{}")) as url:
        settings.LEDGER_APPS = {"xero": settings.LEDGER_APPS["xero"] | {"revoke_url": url}}
        erase_business(business, by=owner)
        forget_unused_grants()
    assert Grant.objects.get().holder == "garage"
