"""One firm cannot reach another's data, nor a member a business that is not theirs."""

import asyncio

import dramatiq
import pytest
from asgiref.sync import async_to_sync, sync_to_async
from channels.testing import WebsocketCommunicator
from django.core.files.base import ContentFile
from django.db import connection
from django_scopes import ScopeError, scope
from django_tenants.utils import schema_context

from config.asgi import application
from invoices import generator
from invoices.intake.receiving import receive
from invoices.models import Bill, Document
from tenants import live
from tenants.members import change_access
from tenants.models import Business, Member, Role
from tenants.signin import sign_in_path
from tests.making import (
    HOST,
    OTHER_HOST,
    a_bill,
    a_business,
    a_document,
    a_member,
    a_reading,
    api_as,
    signed_in,
    signed_out,
)


@pytest.fixture
def south(firm):
    """The other firm's owner. They have a business of the same short name, and the same user id."""
    with schema_context("firm_south"):
        a_business("cafe", name="Southern Cafe")
        return Member.objects.select_related("user").get()


def as_south(make, south):
    with schema_context("firm_south"):
        return make(south, OTHER_HOST)


def test_a_session_means_nothing_at_another_firm(business, owner, south):
    browser = signed_in(owner)
    assert browser.get("/b/cafe/").status_code == 200
    assert browser.get("/b/cafe/", headers={"host": OTHER_HOST}).url.startswith("/accounts/login/")


def test_a_token_means_nothing_at_another_firm(business, api, south):
    assert api.get("/api/v1/businesses/").status_code == 200
    assert api.get("/api/v1/businesses/", headers={"host": OTHER_HOST}).status_code == 401


def test_a_sign_in_link_means_nothing_at_another_firm_or_the_operators(owner, south):
    path = sign_in_path(owner.user)
    assert signed_out(OTHER_HOST).get(path).status_code == 403
    assert signed_out("operator.localhost").get(path).status_code == 403
    assert signed_out().get(path).status_code == 302


def test_the_same_addresses_show_another_firm_none_of_the_files_or_bills(business, web, south):
    document = a_document(business, generator.pdf(a_reading(), seed=1))
    paths = [
        f"/b/cafe/documents/{document.pk}/original/",
        f"/b/cafe/documents/{document.pk}/pages/1/",
        document.bills.get().get_absolute_url(),
    ]
    browser, program = as_south(signed_in, south), as_south(api_as, south)

    assert [web.get(path).status_code for path in paths] == [200] * 3
    assert [browser.get(path).status_code for path in paths] == [404] * 3
    assert program.get("/api/v1/businesses/cafe/bills/").json()["results"] == []
    assert signed_out().get(f"/{document.original.name}").status_code == 404


def test_a_member_cannot_reach_a_business_that_is_not_theirs_even_through_one_that_is(business):
    bill = a_bill(business)
    outsider = a_member(Role.REVIEWER, a_business("garage"))
    browser, program = signed_in(outsider), api_as(outsider)

    for slug in ("cafe", "garage"):
        assert browser.get(f"/b/{slug}/bills/{bill.pk}/").status_code == 404
        assert program.get(f"/api/v1/businesses/{slug}/bills/{bill.pk}/").status_code == 404
    assert "Acme" not in browser.get("/").text + browser.get("/trail/").text


def test_a_query_with_no_business_in_scope_raises(firm):
    with pytest.raises(ScopeError):
        Bill.objects.count()


def test_a_worker_runs_only_the_jobs_of_the_firm_that_called_it(business, south):
    document = receive(business=business, file=ContentFile(b"", "empty.pdf"), by=None)
    work = dramatiq.get_broker().get_actor("work_read")

    with schema_context("public"):
        work("firm_south")
    assert Document.objects.get().state == "received"

    with schema_context("public"):
        work("firm_north")
        assert connection.schema_name == "public"
    assert Document.objects.get(pk=document.pk).state == "failed"


def socket(browser, host, origin=None):
    headers = {
        "host": host,
        "origin": origin or f"http://{host}",
        "cookie": f"sessionid={browser.cookies['sessionid'].value}",
    }
    encoded = [(name.encode(), value.encode()) for name, value in headers.items()]
    return WebsocketCommunicator(application, "/ws/live/", encoded)


@sync_to_async
def announce(schema, topic, slug="cafe"):
    with schema_context(schema):
        live.announce(topic, Business.objects.get(slug=slug).pk)


def test_sockets_on_one_connection_each_hear_only_their_own_firm(committed, business, web, south):
    other = as_south(signed_in, south)

    async def listen():
        ours, theirs = socket(web, HOST), socket(other, OTHER_HOST)
        assert await asyncio.gather(ours.connect(5), theirs.connect(5)) == [(True, None)] * 2
        await announce("firm_north", "northern")
        await announce("firm_south", "southern")
        heard = [await each.receive_json_from(5) for each in (ours, theirs)]
        assert await ours.receive_nothing(0.4)
        assert await theirs.receive_nothing()
        await asyncio.gather(ours.disconnect(), theirs.disconnect())
        return heard

    assert async_to_sync(listen)() == [["northern"], ["southern"]]


def test_a_socket_is_refused_at_another_firm_and_from_another_site(committed, business, web):
    async def accepted(*address):
        attempt = socket(web, *address)
        connected, _ = await attempt.connect(5)
        await attempt.disconnect()
        return connected

    assert async_to_sync(accepted)(HOST)
    assert not async_to_sync(accepted)(OTHER_HOST)
    assert not async_to_sync(accepted)(HOST, f"http://{OTHER_HOST}")


def test_a_socket_hears_only_its_businesses_and_closes_when_access_ends(committed, reviewer, owner):
    a_business("garage")
    browser = signed_in(reviewer)

    async def listen():
        ours = socket(browser, HOST)
        await ours.connect(5)
        await announce("firm_north", "theirs", "garage")
        await announce("firm_north", "ours")
        assert await ours.receive_json_from(5) == ["ours"]
        await sync_to_async(change_access)(
            member=reviewer, role=Role.REVIEWER, businesses=[], active=False, by=owner
        )
        await announce("firm_north", "ours")
        last = await ours.receive_output(5)
        await ours.disconnect()
        return last["type"]

    assert async_to_sync(listen)() == "websocket.close"


def test_a_scope_hides_other_businesses_rows(business):
    garage = a_business("garage")
    a_bill(garage)
    assert not Bill.objects.exists()
    with scope(business=garage):
        assert Bill.objects.count() == 1


def test_a_connection_that_has_served_many_firms_is_replaced(committed, firm, monkeypatch):
    def server_process():
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_backend_pid()")
            return cursor.fetchone()

    monkeypatch.setattr("tenants.backend.base.MOST_FIRMS_A_CONNECTION", 1)
    with schema_context("firm_south"):
        first = server_process()
    assert server_process() == first
    session = connection.connection
    connection.close()
    assert session.closed
    assert server_process() != first
