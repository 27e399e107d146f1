from investigations.models.exceptions import Batch, Hypothesis, PaymentException, Verdict
from investigations.models.lines import (
    BankLine,
    OpeningBalance,
    PaymentSettings,
    Rule,
    StatementAccount,
)
from investigations.models.statements import StatementEntry, SupplierStatement

__all__ = [
    "BankLine",
    "Batch",
    "Hypothesis",
    "OpeningBalance",
    "PaymentException",
    "PaymentSettings",
    "Rule",
    "StatementAccount",
    "StatementEntry",
    "SupplierStatement",
    "Verdict",
]
