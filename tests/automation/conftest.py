import datetime as dt

import pytest
from django.utils import timezone

from tenants.jobs.declaring import JOBS
from tests.automation.ledgers.odoo import OdooByPassword, real_odoo
from tests.automation.ledgers.quickbooks import QuickBooks
from tests.automation.ledgers.xero import Xero
from tests.automation.making import Clock, connected

LEDGERS = {"xero": Xero.running, "quickbooks": QuickBooks.running, "odoo": real_odoo}
LEDGERS["odoo-browser"] = OdooByPassword.running


@pytest.fixture
def clock(monkeypatch):
    """Waits are skipped, not slept through."""
    monkeypatch.setattr(Clock, "ahead", dt.timedelta())
    monkeypatch.setattr(timezone, "now", Clock.now)


@pytest.fixture(params=["xero", "quickbooks", pytest.param("odoo", marks=pytest.mark.odoo)])
def ledger(request, business, settings, clock):
    """A ledger with the tests' small chart, not yet connected."""
    settings.ALLOWED_NETWORKS = ["127.0.0.1"]
    with LEDGERS[request.param]() as ledger:
        yield ledger


@pytest.fixture
def publishing_alone(monkeypatch):
    """Learning from a bill, and the like, happen on another queue and hold no publishing up."""
    for name, job in JOBS.items():
        if not name.startswith("automation."):
            monkeypatch.setattr(job, "run", lambda *arguments: None)


@pytest.fixture
def books(ledger, web):
    """The same, connected and synced."""
    return connected(ledger, web)
