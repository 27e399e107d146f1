"""The ledgers that a business can connect, and how they differ."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class LedgerKind:
    title: str
    # The dotted path of a function from a Connection to a context manager that gives a Ledger.
    opener: str
    # What it calls a document that is already paid.
    spending: str
    has_drafts: bool = True
    links_order_lines: bool = True
    # False where the vendor's terms bar training a model on what its API returns.
    may_teach: bool = True


KINDS = {
    "odoo": LedgerKind(
        title="Odoo",
        opener="automation.ledgers.odoo.ledger.opened",
        spending="a bill with its payment",
    ),
    "xero": LedgerKind(
        title="Xero",
        opener="automation.ledgers.xero.ledger.opened",
        spending="a spend money transaction",
        links_order_lines=False,
        may_teach=False,
    ),
    "quickbooks": LedgerKind(
        title="QuickBooks",
        opener="automation.ledgers.quickbooks.ledger.opened",
        spending="an expense",
        has_drafts=False,
    ),
}
