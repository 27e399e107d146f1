"""Everyone tries each SOCKET row of permissions.txt."""

import pytest
from asgiref.sync import async_to_sync, sync_to_async
from channels.testing import WebsocketCommunicator
from django_tenants.utils import schema_context

from automation.models import Run
from config.asgi import application
from tenants.members import change_access
from tenants.models import Member, Role
from tests.making import HOST, OTHER_HOST, a_bill, a_business, a_member, signed_in, signed_out
from tests.security.table import ROLES, SOCKETS


@pytest.fixture
def ids(committed, business):
    """The records that the sockets' paths name. Sockets see only committed rows."""
    return {"bill": a_bill(business).pk, "run": Run.objects.create(business=business).pk}


def socket(browser, path, origin=HOST):
    cookies = browser.cookies.output(attrs=[], header="", sep=";")
    headers = {"host": HOST, "origin": f"http://{origin}", "cookie": cookies}
    encoded = [(name.encode(), value.encode()) for name, value in headers.items()]
    return WebsocketCommunicator(application, path, encoded)


@async_to_sync
async def is_let_in(*address):
    attempt = socket(*address)
    connected, _ = await attempt.connect(30)
    await attempt.disconnect()
    return connected


def test_each_socket_lets_in_those_whom_the_table_names(ids, business, web):
    visitors = {role: signed_in(a_member(Role(role), business)) for role in Role.values}
    visitors["outsider"] = signed_in(a_member(Role.REVIEWER, a_business("garage")))
    visitors["signed out"] = signed_out()
    with schema_context("firm_south"):
        visitors["another firm"] = signed_in(Member.objects.get(), OTHER_HOST)

    for row in SOCKETS:
        path = row.path(ids)
        admitted = {who for who, browser in visitors.items() if is_let_in(browser, path)}
        assert admitted == ROLES[row.who] | (set() if row.in_business else {"outsider"}), row
        assert not is_let_in(web, path, OTHER_HOST), f"{row}, opened by another site's page"
        if row.in_business and "{" in row.address:
            assert not is_let_in(web, path.replace("/cafe/", "/garage/")), f"{row}, under garage"


def test_each_open_socket_closes_when_its_member_is_deactivated(ids, owner):
    leaver = a_member(Role.OWNER)
    browser = signed_in(leaver)

    @async_to_sync
    async def watch():
        sockets = [socket(browser, row.path(ids)) for row in SOCKETS]
        assert all([(await each.connect(30))[0] for each in sockets])
        await sync_to_async(change_access)(
            member=leaver, role=Role.OWNER, businesses=[], active=False, by=owner
        )
        for each in sockets:
            while (await each.receive_output(30))["type"] != "websocket.close":
                pass
            await each.disconnect()

    watch()
    assert not any(is_let_in(browser, row.path(ids)) for row in SOCKETS)
