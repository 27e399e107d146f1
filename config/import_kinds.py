"""Every app's import kinds. Importing this must not import Django: `preview` runs without it."""

from investigations.statements.bank import BANK
from investigations.statements.supplier import SUPPLIER_STATEMENT, UNPAID
from invoices.tables.accounts import ACCOUNTS
from invoices.tables.history import HISTORY

KINDS = {kind.name: kind for kind in (HISTORY, ACCOUNTS, BANK, SUPPLIER_STATEMENT, UNPAID)}
