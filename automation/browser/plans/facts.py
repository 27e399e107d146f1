"""A bill as the facts that a plan's steps name."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from automation.ledgers.values import LedgerBill, LedgerLine, Ref
from invoices.money import smallest_unit

# Text, a number, a date, a Choice, a truth or a list of further facts. None is nothing to enter.
Facts = Mapping[str, Any]


@dataclass(frozen=True)
class Choice:
    """One of the ledger's records, as a field shows it once it has been chosen."""

    shown: str
    # Where they differ from that: what to type, and each way in which the list may word it.
    typed: str = ""
    listed: tuple[str, ...] = ()

    def __str__(self) -> str:
        return self.shown


# Gives the choice for the ref of a "supplier", "account", "tax_code", "tracking" or "order_line".
Chooser = Callable[[str, Ref], Choice]


def bill_facts(bill: LedgerBill, choose: Chooser) -> dict[str, Any]:
    largest = max(bill.lines, key=lambda line: abs(line.net))
    orders = dict.fromkeys(choose("order_line", x.order_line) for x in bill.lines if x.order_line)
    return {
        "is_credit": bill.is_credit,
        "supplier": choose("supplier", bill.supplier),
        "number": bill.number,
        "note": bill.note,
        "date": bill.date,
        "posting_date": bill.posting_date,
        "due_date": bill.due_date,
        "currency": Choice(bill.currency),
        "exchange_rate": bill.exchange_rate,
        "orders": [{"order": each} for each in orders],
        "lines": [line_facts(line, row, choose) for row, line in enumerate(bill.lines)],
        "net": bill.total - bill.tax,
        "tax": bill.tax,
        "total": bill.total,
        "nothing": "",
        # For `MakeUp`: how far a sum can be off by rounding alone, and the line that mends it.
        "leeway": smallest_unit(bill.currency) * len(bill.lines),
        "rounding": line_facts(largest, len(bill.lines), choose)
        | {"description": "Rounding", "quantity": Decimal(1)}
        | {"tax_code": Choice(""), "order_line": None},
    }


def line_facts(line: LedgerLine, row: int, choose: Chooser) -> dict[str, Any]:
    return {
        "row": row,
        "is_new": True,
        "description": line.description,
        "account": choose("account", line.account),
        "quantity": line.quantity,
        "price": line.unit_price,
        "tax_code": choose("tax_code", line.tax_code) if line.tax_code else Choice(""),
        "order_line": choose("order_line", line.order_line) if line.order_line else None,
        "tracking": [{"option": choose("tracking", each)} for each in line.tracking],
    }


def holds(condition: str, facts: Facts) -> bool:
    fact = condition.removeprefix("not ")
    return not condition or bool(facts.get(fact)) == (fact == condition)
