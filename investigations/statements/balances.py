"""Whether a statement's lines lead from each stated balance to the next."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal

from invoices.tables.kinds import Row


def imbalances(rows: Sequence[Row]) -> list[str]:
    accounts: dict[tuple[str, str], list[Row]] = defaultdict(list)
    for row in rows:
        accounts[row.values["account"], row.values["currency"]].append(row)
    return [gap for each in accounts.values() for gap in _fewest_gaps(each)]


def _fewest_gaps(rows: Sequence[Row]) -> list[str]:
    if any("opening" in row.values for row in rows):
        return _gaps(rows, 1)
    # A table may run newest first, and a card's balance rises with spending.
    return min((_gaps(each, sign) for sign in (1, -1) for each in (rows, rows[::-1])), key=len)


def _gaps(rows: Sequence[Row], sign: int) -> list[str]:
    gaps = []
    running: Decimal | None = None
    for place, values in rows:
        running = values.get("opening", running)
        if running is not None:
            running += sign * values["amount"]
        if (stated := values.get("balance")) is not None:
            if running is not None and running != stated:
                gaps.append(
                    f"{place}: the statement does not balance. "
                    f"Its lines lead to {running:,.2f}, and it says {stated:,.2f}."
                )
            running = stated
    return gaps
