"""Whether a bill agrees with its order's rows in a spreadsheet, and with what has arrived."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from invoices.money import ZERO, rounded
from invoices.names import same_name
from matching.checks.pairing import SURELY_THE_SAME
from matching.checks.wording import sameness


@dataclass(frozen=True, kw_only=True)
class Goods:
    """A return, or a line of a credit note, has a negative quantity."""

    description: str
    sku: str = ""
    quantity: Decimal


@dataclass(frozen=True, kw_only=True)
class Charged(Goods):
    net: Decimal


@dataclass(frozen=True, kw_only=True)
class Ordered(Goods):
    supplier: str
    unit_price: Decimal
    currency: str = ""
    needs_receipt: bool = True


def mismatches(
    ordered: Sequence[Ordered],
    arrived: Sequence[Goods],
    charged: Sequence[Charged],
    charged_before: Sequence[Goods],
    *,
    supplier: str,
    currency: str,
) -> Iterator[str]:
    if other := next((x.supplier for x in ordered if not same_name(x.supplier, supplier)), ""):
        yield f"it was placed with {other}"
    if other := next((x.currency for x in ordered if x.currency not in ("", currency)), ""):
        yield f"it is in {other}"
    for line, rows in zip(charged, _rows_for(charged, ordered), strict=True):
        if not rows:
            yield f"{line.description} is not on it"
            continue
        price = max(ordered[row].unit_price for row in rows)
        if line.net > rounded(line.quantity * price, currency):
            each = rounded(line.net / line.quantity, currency)
            yield f"{line.description} was ordered at {price:,f} and is billed at {each:,f}"
    received, billed = _sums(arrived, ordered), _sums([*charged, *charged_before], ordered)
    for rows in filter(None, dict.fromkeys(_rows_for(charged, ordered))):
        item, most = ordered[rows[0]], sum((ordered[row].quantity for row in rows), ZERO)
        came, asked = received.get(rows, ZERO), billed.get(rows, ZERO)
        are_billed = f"and {_count(asked)} are billed"
        if asked > most:
            yield f"{_count(most)} of {item.description} were ordered {are_billed}"
        elif item.needs_receipt and asked > came:
            yield f"{_count(came)} of {item.description} have arrived {are_billed}"


def _rows_for(goods: Sequence[Goods], ordered: Sequence[Ordered]) -> list[tuple[int, ...]]:
    """The rows that name each of these best. An order may have two rows for the same thing."""
    scores = sameness(goods, ordered).tolist() if goods else []
    return [
        tuple(at for at, score in enumerate(row) if score >= max(*row, SURELY_THE_SAME))
        for row in scores
    ]


def _sums(goods: Sequence[Goods], ordered: Sequence[Ordered]) -> dict[tuple[int, ...], Decimal]:
    sums: dict[tuple[int, ...], Decimal] = {}
    for each, rows in zip(goods, _rows_for(goods, ordered), strict=True):
        sums[rows] = sums.get(rows, ZERO) + each.quantity
    return sums


def _count(quantity: Decimal) -> str:
    return f"{quantity.normalize():,f}"
