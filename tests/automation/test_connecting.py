"""Signing in to a ledger, staying signed in, and parting from it."""

import datetime as dt
import logging
from contextlib import suppress
from threading import Barrier, Thread
from unittest.mock import Mock

import pytest
from django.db import connection as database
from django.utils import timezone
from django_scopes import scope
from django_tenants.utils import schema_context

from automation import connections
from automation.health import health
from automation.ledgers import oauth
from automation.ledgers.interface import Unavailable
from automation.models import Connection, Grant, Link, OutboxEntry
from tenants.models import AuditEvent, Role
from tests.automation.ledgers.xero import Xero
from tests.automation.making import (
    Clock,
    approved,
    connected,
    entry_of,
    only,
    ready,
    sent,
    sync,
    work,
)
from tests.making import a_business, a_member, signed_in
from tests.services import serving


def label(business):
    return health([business])[business.pk].label


def test_a_private_address_is_refused_and_the_message_says_how_to_allow_it(business, web):
    asked = []
    with serving(lambda *request: asked.append(request)) as address:
        form = {"address": address, "database": "books", "secret": "key"}
        page = web.post("/b/cafe/ledger/odoo/", form).text
    assert "LEDGERLANE_ALLOWED_NETWORKS" in page
    assert (asked, Connection.objects.exists()) == ([], False)


def test_an_address_that_is_not_odoo_is_said_to_be_so(business, web, settings):
    settings.ALLOWED_NETWORKS = ["127.0.0.1"]
    with serving(lambda *request: (200, {}, b"<html>Our shop</html>")) as address:
        form = {"address": f"{address}/odoo/action-1?x=1", "database": "books", "secret": "key"}
        assert "but not as its API" in web.post("/b/cafe/ledger/odoo/", form).text


@only("xero")
def test_consent_that_was_not_asked_for_here_connects_nothing(ledger, web):
    web.post("/b/cafe/ledger/consent/xero/")
    web.get("/ledgers/consented/", {"code": "c", "state": "from an old tab"})
    assert (ledger.requests, Connection.objects.exists()) == ([], False)


@only("xero")
def test_tokens_are_in_neither_the_database_the_trail_nor_the_log(
    ledger, business, owner, web, caplog
):
    with caplog.at_level(logging.DEBUG):
        connected(ledger, web)
        sent(business, by=owner)
    with database.cursor() as cursor:
        cursor.execute("SELECT * FROM automation_grant, automation_connection")
        written = f"{cursor.fetchall()} {list(AuditEvent.objects.values())} {caplog.text}"

    assert Grant.objects.get().refresh_token == ledger.refresh
    assert not any(token in written for token in [ledger.refresh, *ledger.access])


@only("xero")
def test_one_person_can_connect_several_organisations(books, business, owner, web):
    books.tenants["second"] = "Bakery"
    bakery = a_business("bakery")

    books.connect(web, "bakery")
    assert "Which company in Xero is Bakery?" in web.get("/b/bakery/ledger/").text
    web.post("/b/bakery/ledger/company/", {"company": "second"})
    Clock.ahead += dt.timedelta(hours=2)

    # The second consent replaced the tokens that the first business was using.
    assert sent(business, by=owner).state == "published"
    with scope(business=bakery):
        assert Connection.objects.get().company_name == "Bakery"


def test_two_workers_that_find_a_token_expired_renew_it_once(committed, business, web, settings):
    settings.ALLOWED_NETWORKS = ["127.0.0.1"]
    together, answers = Barrier(2), []

    def ask(connection):
        with schema_context("firm_north"), oauth.session(connection) as session:
            together.wait()
            answer = None
            while answer is None:
                with suppress(Unavailable):
                    answer = session.send("GET", "/connections")
        answers.append(answer.status_code)
        database.close()

    with Xero.running() as xero:
        xero.connect(web, "cafe")
        Grant.objects.update(expires_at=timezone.now())
        copies = [Connection.objects.select_related("grant").get() for _ in range(2)]
        workers = [Thread(target=ask, args=[each]) for each in copies]
        for step in (Thread.start, Thread.join):
            for worker in workers:
                step(worker)
    Grant.objects.all().delete()

    assert answers == [200, 200]
    assert sum(b"grant_type=refresh_token" in each.body for each in xero.requests) == 1


@only("quickbooks")
def test_bills_wait_while_signed_out_and_go_once_connected_again(books, business, owner, web):
    books.revoke()
    bill = sent(business, by=owner)
    assert (bill.state, label(business)) == ("publishing", "Signed out")
    assert "Connect it again." in web.get("/b/cafe/ledger/").text

    connected(books, web)

    assert (entry_of(bill).state, label(business), len(books.held())) == ("sent", "Connected", 1)


@only("xero")
def test_one_clients_outage_holds_up_no_other(books, business, owner, web):
    books.tenants["second"] = "Bakery"
    bakery = a_business("bakery")
    books.connect(web, "bakery")
    web.post("/b/bakery/ledger/company/", {"company": "second"})
    work()
    stuck = ready(business, by=owner)
    with scope(business=bakery):
        other = ready(bakery, by=owner)
    books.trouble = lambda request: request.headers.get("xero-tenant-id") == "tenant" and "down"

    approved(stuck, by=owner)
    with scope(business=bakery):
        assert approved(other, by=owner).state == "published"

    assert (stuck.state, label(business)) == ("publishing", "Waiting")
    # It backed off, and did not ask every second for two hours.
    assert books.faults["down"] < 25


@only("quickbooks")
def test_disconnecting_keeps_a_doubtful_bill_for_the_ledgers_return(books, business, owner, web):
    sent(business, "1 nut at 1.00", by=owner)
    doubtful, untouched = (ready(business, f"1 saw at {x}.00", by=owner) for x in (8, 9))
    links = Link.objects.count()

    def trouble(request):
        return "down" if books.faults["lost reply"] else request.method == "POST" and "lost reply"

    books.trouble = trouble
    for bill in (doubtful, untouched):
        approved(bill, by=owner)
    web.post("/b/cafe/ledger/disconnect/")
    web.post(
        f"/b/cafe/bills/{doubtful.pk}/verdict/",
        {"verdict": "withdraw", "revision": doubtful.revision},
    )

    assert entry_of(doubtful).state == "failed"
    assert OutboxEntry.objects.in_register().get().bill == untouched

    books.trouble = lambda request: None
    connected(books, web)
    web.post("/b/cafe/ledger/retry/")
    sync(web, doubtful)

    assert (doubtful.state, len(books.held())) == ("published", 2)
    assert Link.objects.count() == links + 1


@pytest.mark.parametrize(
    ("role", "allowed"),
    [
        (Role.CLIENT, []),
        (Role.AUDITOR, [""]),
        (Role.REVIEWER, ["", "sync/", "retry/", "register/", "map/account/"]),
    ],
)
@only("quickbooks")
def test_only_an_owner_connects_and_only_a_reviewer_sends(books, business, role, allowed):
    web = signed_in(a_member(role, business))
    paths = ["", "sync/", "retry/", "register/", "map/account/", "odoo/", "consent/quickbooks/"]
    paths += ["company/", "settings/", "disconnect/"]
    assert [x for x in paths if web.post(f"/b/cafe/ledger/{x}").status_code != 403] == allowed


@only("quickbooks")
def test_the_api_shows_the_connection_and_retries_an_entry(books, business, owner, api):
    bill = ready(business, by=owner)
    books.lock("2026-12-31")
    approved(bill, by=owner)
    books.lock(None)

    assert api.get("/api/v1/businesses/cafe/ledger/").json()["failed"] == 1
    (entry,) = api.get("/api/v1/businesses/cafe/outbox/?state=failed").json()["results"]
    address = f"/api/v1/businesses/cafe/outbox/{entry['id']}/remedy/"
    statuses = [api.post(address, {"remedy": x}).status_code for x in [*entry["remedies"], "retry"]]
    work()

    assert (statuses, entry_of(bill).state) == ([200, 409], "sent")


def test_a_key_is_not_sent_across_the_internet_in_the_clear(business, web, settings, monkeypatch):
    settings.ALLOWED_NETWORKS, asked = ["127.0.0.1"], []
    monkeypatch.setattr(connections, "ip_address", lambda address: Mock(is_global=True))
    with serving(lambda *request: asked.append(request)) as address:
        form = {"address": address, "database": "books", "secret": "key"}
        assert "Use https://" in web.post("/b/cafe/ledger/odoo/", form).text
    assert asked == []


@only("xero", "quickbooks")
def test_one_clients_books_cannot_be_connected_to_another(books, web):
    bakery = a_business("bakery")

    books.connect(web, "bakery")

    assert "already connected as the books of" in web.get("/b/bakery/ledger/").text
    with scope(business=bakery):
        assert not Connection.objects.exists()


@only("xero", "quickbooks")
def test_disconnecting_revokes_the_tokens_as_soon_as_the_vendor_answers(books, web):
    books.trouble = lambda request: "down"
    web.post("/b/cafe/ledger/disconnect/")
    work(dt.timedelta(minutes=1))
    assert books.refresh == Grant.objects.get().refresh_token

    books.trouble = lambda request: None
    work()

    assert (books.refresh, Grant.objects.exists()) == (None, False)
