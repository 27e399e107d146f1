import datetime as dt
from itertools import count

import environ
import pytest
import time_machine
from django.conf import settings
from django.core.cache import cache, caches
from django.core.management import call_command
from django.db import connection
from django_scopes import scope
from django_tenants.utils import schema_context
from hypothesis.internal.conjecture import providers

from tenants.firms.founding import create_firm, ensure_operator
from tenants.firms.models import Firm
from tenants.models import Member, Role
from tests.making import HOST, OTHER_HOST, a_business, a_member, api_as, signed_in

pytest_plugins = ["tests.servers"]
TODAY = dt.date(2027, 1, 2)

# Hypothesis mixes in constants from whichever modules are loaded, so a seeded test's cases would
# depend on the tests that ran before it.
providers._get_local_constants = providers.Constants


@pytest.fixture(scope="session")
def django_db_setup(servers, django_test_environment, django_db_blocker):
    """Two firms, on servers that are thrown away afterwards."""
    address = environ.Env.db_url_config(servers.database_url)
    for key in ("NAME", "USER", "PASSWORD", "HOST", "PORT"):
        settings.DATABASES["default"][key] = address[key]
    settings.REDIS_URL = settings.CACHES["default"]["LOCATION"] = servers.redis_url
    settings.CHANNEL_LAYERS["default"]["CONFIG"]["hosts"][0]["address"] = servers.redis_url
    caches["default"] = caches.create_connection("default")
    with django_db_blocker.unblock():
        call_command("migrate_schemas", shared=True, interactive=False, verbosity=0)
        ensure_operator()
        create_firm(
            name="North & Co", slug="north", hosts=[HOST], owner_email="owner@north.example"
        )
        create_firm(
            name="South", slug="south", hosts=[OTHER_HOST], owner_email="owner@south.example"
        )
    yield
    connection.close_pool()


@pytest.fixture
def committed(django_db_setup, django_db_blocker):
    """For tests whose threads or sockets must see each other's rows. Name it before `firm`."""
    with django_db_blocker.unblock():
        yield
        connection.set_schema_to_public()
        with connection.cursor() as cursor:
            for schema in ("firm_north", "firm_south"):
                cursor.execute(
                    f"TRUNCATE {schema}.tenants_business, {schema}.tenants_apitoken CASCADE"
                )
                cursor.execute(f"DELETE FROM {schema}.tenants_member WHERE id > 1")
                for table in (
                    "account_emailaddress",
                    "mfa_authenticator",
                    "tenants_signinsettings",
                ):
                    cursor.execute(f"TRUNCATE {schema}.{table} CASCADE")
                cursor.execute(f"DELETE FROM {schema}.users_user WHERE id > 1")


@pytest.fixture(autouse=True)
def fresh_invoice_numbers(monkeypatch):
    monkeypatch.setattr("tests.making.invoice_numbers", count(7001))


@pytest.fixture
def calendar(request):
    """The tests' bills have fixed dates and history fades, so the day is fixed too."""
    # A server in another process keeps the real time.
    days = (
        dt.timedelta() if "live" in request.fixturenames else TODAY - dt.datetime.now(dt.UTC).date()
    )
    with time_machine.travel(days):
        yield


@pytest.fixture
def firm(request, django_db_setup, calendar):
    """The test runs in this firm's schema, in a transaction unless it is `committed`."""
    if "committed" not in request.fixturenames:
        request.getfixturevalue("db")
    cache.clear()
    with schema_context("firm_north"):
        # Spot checks go by a bill's id, which must not depend on the tests that ran before.
        with connection.cursor() as cursor:
            cursor.execute("SELECT setval('invoices_bill_id_seq', 1, false)")
        yield Firm.objects.get(schema_name="firm_north")


@pytest.fixture
def owner(firm):
    return Member.objects.get(user__email="owner@north.example")


@pytest.fixture
def business(firm):
    """A VAT-registered UK business with a small chart, which the test has in scope."""
    business = a_business("cafe")
    with scope(business=business):
        yield business


@pytest.fixture
def reviewer(business):
    return a_member(Role.REVIEWER, business)


@pytest.fixture
def web(owner):
    return signed_in(owner)


@pytest.fixture
def api(owner):
    return api_as(owner)
