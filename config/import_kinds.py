"""Every app's import kinds. Importing this must not import Django: `preview` runs without it."""

from investigations.statements.bank import BANK
from investigations.statements.supplier import SUPPLIER_STATEMENT, UNPAID
from invoices.tables.accounts import ACCOUNTS
from invoices.tables.history import HISTORY
from matching.imports.kinds import ORDERS, RECEIPTS

KINDS = {
    kind.name: kind
    for kind in (HISTORY, ACCOUNTS, ORDERS, RECEIPTS, BANK, SUPPLIER_STATEMENT, UNPAID)
}
