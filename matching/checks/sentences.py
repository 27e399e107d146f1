"""How findings write their figures."""

import datetime as dt
from collections.abc import Iterable
from decimal import Decimal

from invoices.money import rounded


def day(date: dt.date) -> str:
    return f"{date.day} {date:%B %Y}"


def figure(quantity: Decimal, unit: str = "") -> str:
    joint = " × " if any(map(str.isdigit, unit[2:])) else " "
    return f"{round(quantity, 4).normalize():,f}{joint if unit else ''}{unit}"


def money(amount: Decimal, currency: str) -> str:
    """With the currency's places, or up to four where a unit price needs them."""
    usual, fine = rounded(amount, currency), round(amount, 4).normalize()
    return f"{usual if usual == fine else fine:,f} {currency}".strip()


def listed(names: Iterable[str], joint: str = "and") -> str:
    *others, last = names
    if len(others) > 4:
        others, last = others[:4], f"{len(others) - 3} others"
    return f"{', '.join(others)} {joint} {last}" if others else last


def figures(**values: object) -> dict[str, str]:
    return {
        name: f"{value:f}" if isinstance(value, Decimal) else str(value)
        for name, value in values.items()
        if value not in (None, "")
    }
