import pytest

from automation.browser.engine import hands
from automation.browser.session import Session
from automation.ledgers.kinds import KINDS
from tests.automation.browser.small_ledger.plan import KIND
from tests.automation.browser.small_ledger.server import SmallLedger


@pytest.fixture
def small(business, settings, monkeypatch, clock):
    """The small ledger, not yet connected. Its plan is all that the product is given."""
    settings.ALLOWED_NETWORKS = ["127.0.0.1"]
    monkeypatch.setitem(KINDS, "small", KIND)
    # Its pages are whole as soon as they have loaded, so waiting for more only costs time.
    monkeypatch.setattr(hands, "MOST_LOOKS", 11)
    monkeypatch.setattr(Session, "ask", lambda _, question, **how: pytest.fail(question))
    with SmallLedger.running() as ledger:
        yield ledger
