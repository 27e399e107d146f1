"""Everyone tries every row of permissions.txt."""

import re
from collections import defaultdict
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import replace
from urllib.parse import urlsplit

import pytest
from django.core.cache import cache
from django.db import connection
from django.test.client import MULTIPART_CONTENT, encode_multipart
from django.urls import get_resolver
from django_scopes import scope
from django_tenants.utils import schema_context

from config.urls import socket_patterns
from invoices.models import Account, Bill
from matching.models import OrderLine
from tenants.firms.founding import ensure_operator
from tenants.members import change_access
from tenants.models import Member, Role, SignInSettings
from tenants.tokens import issue_token, revoke_token
from tests.making import (
    HOST,
    OTHER_HOST,
    a_bill,
    a_business,
    a_member,
    api_as,
    settled,
    signed_out,
    with_two_factor,
)
from tests.matching.ordering import an_order
from tests.security.books import full_books, undone
from tests.security.table import (
    FORBIDDEN,
    LET_IN,
    NOT_FOUND,
    OPERATOR_HOST,
    REQUESTS,
    ROLES,
    SIGN_IN,
    SOCKETS,
    Row,
    outcome_of,
    routes_in,
)

GUARDED = [row for row in REQUESTS if row.who != "anyone"]
FIRMS = [row for row in GUARDED if row.host == HOST]
OPERATORS = [row for row in GUARDED if row.host == OPERATOR_HOST]
WRITE = re.compile(r'(INSERT INTO|UPDATE|DELETE FROM) "(?!django_session|tenants_apitoken" SET)')


@pytest.fixture(scope="module")
def books(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), full_books() as books:
        yield books


@pytest.fixture(autouse=True)
def each_test_alone(books, settings):
    settings.LEDGER_APPS = {"xero": settings.LEDGER_APPS["xero"] | {"client_id": "ledgerlane"}}
    with undone():
        yield


@contextmanager
def writes():
    found = []

    def watch(execute, sql, *arguments):
        found.extend([sql[:60]] if WRITE.match(str(sql)) else [])
        return execute(sql, *arguments)

    with connection.execute_wrapper(watch):
        yield found


class Visitor:
    """Has a session and a token, unless signed out. Each request is undone afterwards."""

    def __init__(self, books, user=None):
        self.browser, self.bearer, self.ids = signed_out(), {}, dict(books.ids)
        if user:
            self.browser.force_login(user)
        if user and connection.schema_name != "public":
            with_two_factor(user.member)
            self.bearer = {"authorization": f"Bearer {issue_token(user.member, name='test')}"}
            self.ids["own_token"] = user.member.tokens.get().pk
        self.cookies = self.browser.cookies

    def tries(self, row):
        """What became of it. A refusal counts only if it wrote nothing."""
        cache.clear()  # Or so many refusals would be throttled.
        self.browser.cookies = deepcopy(self.cookies)
        headers = {"host": row.host} | (self.bearer if row.is_api else {})
        body = "" if row.method == "GET" else encode_multipart("BoUnDaRyStRiNg", row.data)
        with undone(), writes() as self.written:
            self.response = self.browser.generic(
                row.method, row.path(self.ids), body, MULTIPART_CONTENT, headers=headers
            )
            if self.response.get("Location", "").startswith("/admin/login/"):
                self.response = self.browser.get(self.response.url, headers=headers)
        outcome = outcome_of(self.response)
        return f"{outcome}, yet {self.written}" if self.written and outcome != LET_IN else outcome

    def surprises(self, rows, expected):
        outcomes = ((row, self.tries(row)) for row in rows)
        return "\n".join(f"{row}: {got}" for row, got in outcomes if got != expected(row))


def a_visitor(books, role, business=None):
    member = a_member(Role(role), business or books.business)
    return member, Visitor(books, member.user)


def as_for(role):
    return lambda row: LET_IN if role in ROLES[row.who] else FORBIDDEN


def as_a_stranger(row):
    """The operator's host has no page to sign in at."""
    return FORBIDDEN if row.host == OPERATOR_HOST else SIGN_IN


@pytest.mark.parametrize(
    ("host", "routes"), [(HOST, "config.urls"), (OPERATOR_HOST, "config.operator_urls")]
)
def test_every_route_is_in_the_table(books, host, routes):
    resolver, listed = get_resolver(routes), defaultdict(set)
    for row in (each for each in REQUESTS if each.host == host):
        path = urlsplit(row.path(defaultdict(lambda: 1))).path
        listed[resolver.resolve(path).route].add(row.method.lower())
    unlisted = [
        route
        for route, view in routes_in(resolver.url_patterns)
        if not listed[route] or set(getattr(view, "actions", ())) - {"head"} - listed[route]
    ]
    assert not unlisted, "Say in tests/security/permissions.txt who may use these."


def test_every_socket_is_in_the_table():
    paths = [row.path(defaultdict(lambda: 1)).removeprefix("/") for row in SOCKETS]
    unlisted = [each for each in socket_patterns if not any(map(each.resolve, paths))]
    assert not unlisted, "Say in tests/security/permissions.txt who may use these."


@pytest.mark.parametrize("role", Role.values)
def test_each_role_is_let_in_where_the_table_says_and_forbidden_elsewhere(books, role):
    _, visitor = a_visitor(books, role)
    assert visitor.surprises(FIRMS, as_for(role)) == ""


def test_the_operator_is_let_in_at_the_operators_host_alone(books):
    with schema_context("public"):
        operator = Visitor(books, ensure_operator())

    def expected(row):
        # No firm has a page of its own there for the admin's "view on site" to find.
        return NOT_FOUND if "/admin/r/" in row.address else as_for("operator")(row)

    assert operator.surprises(OPERATORS, expected) == ""
    assert operator.surprises(FIRMS[::9], as_a_stranger) == ""


def test_an_owner_is_a_stranger_at_the_operators_host(books):
    assert Visitor(books, books.owner.user).surprises(OPERATORS, as_a_stranger) == ""


def test_someone_signed_out_is_asked_to_sign_in(books):
    assert Visitor(books).surprises(GUARDED, as_a_stranger) == ""


def test_what_is_open_to_anyone_shows_and_changes_nothing(books):
    visitor = Visitor(books)
    for row in (each for each in REQUESTS if each.who == "anyone"):
        visitor.tries(row)
        assert visitor.response.status_code not in {404, 405}, row
        assert not visitor.written, row
        assert not re.search("Harbour|Acme", visitor.response.text), row


def test_another_firms_owner_is_a_stranger(books):
    with schema_context("firm_south"):
        a_business("cafe")
        southerner = Visitor(books, Member.objects.get().user)
    assert southerner.browser.get("/b/cafe/", headers={"host": OTHER_HOST}).status_code == 200
    assert southerner.surprises(FIRMS, as_a_stranger) == ""


def test_a_host_that_is_no_firms_has_no_pages(books):
    assert signed_out("elsewhere.localhost").get("/accounts/login/").status_code == 404


def test_a_reviewer_taken_off_a_business_finds_nothing_of_it(books):
    member, visitor = a_visitor(books, "reviewer")
    firm_wide = [row for row in FIRMS if row.method == "GET" and not row.in_business]

    def showing_it():
        pages = (row for row in firm_wide if visitor.tries(row) == LET_IN)
        return [row for row in pages if re.search("Harbour|Acme", visitor.response.text)]

    assert len(showing_it()) >= 5
    elsewhere = [a_business("garage")]
    change_access(
        member=member, role=member.role, businesses=elsewhere, active=True, by=books.owner
    )
    assert visitor.surprises([row for row in FIRMS if row.in_business], lambda _: NOT_FOUND) == ""
    assert showing_it() == []


def test_a_record_is_not_found_under_another_businesss_name_even_by_an_owner(books):
    a_business("garage")
    rows = [
        replace(row, address=row.address.replace("/cafe/", "/garage/"))
        for row in FIRMS
        if row.in_business and "{" in row.address
    ]
    assert Visitor(books, books.owner.user).surprises(rows, lambda _: NOT_FOUND) == ""


def test_nor_can_another_businesss_record_be_named_in_what_is_sent(books):
    garage, ids = a_business("garage"), books.ids
    bill, owner = a_bill(garage), api_as(books.owner)
    with scope(business=garage):
        order = an_order(garage)
        own = {"account": Account.objects.first().pk, "line": order.lines.get().pk}
    own |= {"supplier": order.supplier_id, "tax_code": None}
    with scope(business=books.business):
        cafes = ids | {"line": OrderLine.objects.get().pk}
        cafes_bill = Bill.objects.get(pk=ids["bill"])

    def answers(named):
        base, day = "/api/v1/businesses/garage", {"date": "2026-03-01"}
        line = {"description": "Oil", "net": "1", "quantity": "1", "unit_price": "1"}
        order = {"number": "9", "currency": "GBP", "supplier": named["supplier"], "lines": [line]}
        coded = [{"lines": [line | {name: named[name]}]} for name in ("account", "tax_code")]
        with undone():
            return [
                *(owner.patch(f"{base}/bills/{bill.pk}/", each) for each in coded),
                owner.post(f"{base}/orders/", order | day),
                owner.post(f"{base}/receipts/", {"line": named["line"], "quantity": "1"} | day),
            ]

    assert [each.status_code for each in answers(own)] == [200, 200, 201, 201]
    assert {each.status_code for each in answers(cafes)} <= {400, 404, 422}

    _, outsider = a_visitor(books, "reviewer", garage)
    for each in (cafes_bill, settled(bill)):
        fields = f"action=reject&bills={each.pk}:{each.revision}"
        outsider.tries(Row("POST", "reviewers", "/selection/", fields))
        assert bool(outsider.written) == (each == bill), outsider.response.text


def test_no_one_revokes_another_members_token(books):
    owner, (_, other) = Visitor(books, books.owner.user), a_visitor(books, "reviewer")
    other.ids = owner.ids
    rows = [row for row in FIRMS if "{own_token}" in row.address]
    assert other.surprises(rows, lambda _: NOT_FOUND) == ""


def test_an_owner_made_a_client_loses_the_rest_at_once(books):
    member, visitor = a_visitor(books, "owner")
    assert visitor.browser.get("/admin/").status_code == 200
    only = [books.business]
    change_access(member=member, role=Role.CLIENT, businesses=only, active=True, by=books.owner)
    assert visitor.surprises(FIRMS, as_for("client")) == ""


def test_a_deactivated_owners_session_and_token_stay_dead_when_they_return(books):
    member, visitor = a_visitor(books, "owner")
    for active in (False, True):
        change_access(member=member, role=Role.OWNER, businesses=[], active=active, by=books.owner)
        assert visitor.surprises(FIRMS[::9] if active else FIRMS, as_a_stranger) == ""


def test_requiring_two_factor_closes_everything_else_to_an_owner_without_it(books):
    member, visitor = a_visitor(books, "owner")
    member.authenticator_apps.delete()
    SignInSettings.objects.update(two_factor_required=True)
    for row in (each for each in FIRMS if not each.address.startswith("/accounts/")):
        visitor.tries(row)
        assert visitor.response.get("Location") == "/accounts/2fa/on/", row
        assert not visitor.written, row
    visitor.cookies.clear()
    assert visitor.surprises([row for row in FIRMS if row.is_api], lambda _: FORBIDDEN) == ""


def test_a_revoked_token_opens_nothing_and_a_session_is_no_token(books):
    member, visitor = a_visitor(books, "owner")
    revoke_token(member.tokens.get(), by=member)
    assert visitor.surprises([row for row in FIRMS if row.is_api], as_a_stranger) == ""


def test_a_page_listed_only_for_reading_writes_nothing_when_posted_to(books):
    _, auditor = a_visitor(books, "auditor")
    posts = {row.address for row in FIRMS if row.method == "POST"}
    for row in FIRMS:
        if row.address not in posts and "auditor" in ROLES[row.who]:
            auditor.tries(replace(row, method="POST"))
            assert not auditor.written, row
