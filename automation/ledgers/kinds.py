"""The ledgers that a business can connect, and how they differ."""

from dataclasses import dataclass
from datetime import timedelta

from automation.browser.plans.language import Plan
from automation.browser.plans.odoo import ODOO

BY_BROWSER = "automation.browser.ledger.ledger"


@dataclass(frozen=True, kw_only=True)
class LedgerKind:
    title: str
    # The module whose `opened(connection)` is a context manager that gives a Ledger.
    module: str
    # What it calls a document that is already paid.
    spending: str
    has_drafts: bool = True
    links_order_lines: bool = True
    number_length: int = 255
    # Given no exchange rate, it uses the market's for that day, and not an old one or 1.
    has_day_rates: bool = False
    # False where the vendor's terms bar training a model on what its API returns.
    may_teach: bool = True
    sync_every: timedelta = timedelta(minutes=15)
    # For a ledger that is worked through its pages, whose module is BY_BROWSER.
    plan: Plan | None = None


KINDS = {
    "odoo": LedgerKind(
        title="Odoo",
        module="automation.ledgers.odoo.ledger",
        spending="a bill with its payment",
    ),
    "odoo-browser": LedgerKind(
        title="Odoo", module=BY_BROWSER, spending="a bill with its payment", plan=ODOO
    ),
    "xero": LedgerKind(
        title="Xero",
        module="automation.ledgers.xero.ledger",
        spending="a spend money transaction",
        links_order_lines=False,
        has_day_rates=True,
        may_teach=False,
        # A round is about a dozen calls, and an organisation may be allowed only 1,000 a day.
        sync_every=timedelta(hours=1),
    ),
    "quickbooks": LedgerKind(
        title="QuickBooks",
        module="automation.ledgers.quickbooks.ledger",
        spending="an expense",
        has_drafts=False,
        number_length=21,
    ),
}


def ways_into(kind: str) -> list[str]:
    """By key or by password, they are the same books."""
    return [name for name, each in KINDS.items() if each.title == KINDS[kind].title]
