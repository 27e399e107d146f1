"""Checks of a billed line against the order line that it is paired with."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from invoices.money import ZERO, rounded, smallest_unit
from matching.checks.books import Limits
from matching.checks.pairing import PERHAPS_THE_SAME, Pair
from matching.checks.sentences import figure, figures, money
from matching.findings import Code, Finding


@dataclass(frozen=True, slots=True)
class Terms:
    """The tolerances, with their amounts in the bill's currency."""

    limits: Limits
    currency: str


def check_pair(pair: Pair, billed: Decimal, terms: Terms) -> Iterator[Finding]:
    """`billed` is the quantity on this bill, up to and including this line."""
    if pair.sameness < PERHAPS_THE_SAME:
        yield _finding(
            Code.UNORDERED_LINE,
            pair,
            f"has the quantity and price of “{pair.line.description}” on order "
            f"{pair.order.number}, but may be other goods.",
        )
    if pair.order.currency == terms.currency:
        yield from _price(pair, terms)
    yield from _quantity(pair, billed, terms)


def price_difference(pair: Pair) -> Decimal:
    return pair.net - pair.quantity * pair.line.unit_price


def price_allowance(pair: Pair, terms: Terms) -> Decimal:
    share = pair.quantity * pair.line.unit_price * terms.limits.price_percent / 100
    return max(min(share, terms.limits.price_amount), smallest_unit(terms.currency))


def price_agrees(pair: Pair, terms: Terms) -> bool:
    return abs(price_difference(pair)) <= price_allowance(pair, terms)


def needs_receipt(pair: Pair, limits: Limits) -> bool:
    return limits.needs_receipts and (not pair.line.is_service or pair.line.received > 0)


def _price(pair: Pair, terms: Terms) -> Iterator[Finding]:
    billed, line, currency = pair.billed, pair.line, terms.currency
    ordered = f"{money(line.unit_price, currency)}{f' per {line.unit}' if line.unit else ''}"
    if pair.units_clash:
        quantity = billed.quantity or Decimal(1)
        yield _finding(
            Code.UNIT_MISMATCH,
            pair,
            f"bills {figure(quantity, billed.unit)} at {money(billed.net / quantity, currency)}, "
            f"but order {pair.order.number} is for {figure(line.quantity, line.unit)} at "
            f"{money(line.unit_price, currency)}. The units seem to differ.",
            billed_unit=billed.unit,
            ordered_unit=line.unit,
        )
    elif not price_agrees(pair, terms):
        price, difference = (
            pair.net / (pair.quantity or 1),
            rounded(price_difference(pair), currency),
        )
        yield _finding(
            Code.PRICE_VARIANCE,
            pair,
            f"is billed at {money(price, currency)}, but order {pair.order.number} says {ordered}: "
            f"{money(abs(difference), currency)} {'more' if difference > 0 else 'less'} in all.",
            expected=line.unit_price,
            actual=round(price, 4),
            difference=difference,
        )


def _quantity(pair: Pair, billed: Decimal, terms: Terms) -> Iterator[Finding]:
    line, number = pair.line, pair.order.number
    in_all = line.billed + billed
    before = f", after {figure(line.billed)} billed before" if line.billed else ""
    bills = f"bills {figure(billed, line.unit)}{before}"
    facts = {
        "billed": billed,
        "billed_before": line.billed,
        "ordered": line.quantity,
        "received": line.received,
    }
    if _exceeds(in_all, line.quantity, pair, terms):
        message = f"{bills}, but order {number} is for only {figure(line.quantity)}."
        yield _finding(Code.OVERBILLING, pair, message, **facts)
    if not needs_receipt(pair, terms.limits) or not _exceeds(in_all, line.received, pair, terms):
        return
    if line.waiting <= 0 and line.received < line.quantity:
        arrived = "no more has" if line.received > 0 else "none has"
        message = f"{bills}, but {arrived} been received on order {number} yet."
        yield _finding(Code.AWAITING_RECEIPT, pair, message, **facts)
    else:
        message = f"{bills}, but goods receipts on order {number} come to {figure(line.received)}."
        yield _finding(Code.QUANTITY_VARIANCE, pair, message, **facts)


def _exceeds(quantity: Decimal, most: Decimal, pair: Pair, terms: Terms) -> bool:
    excess = round(quantity - most, 4)
    return (
        excess > max(most, ZERO) * terms.limits.quantity_percent / 100
        or excess * pair.line.unit_price > terms.limits.quantity_amount
    )


def _finding(code: Code, pair: Pair, rest: str, **facts: object) -> Finding:
    name = pair.billed.description or pair.line.description
    return Finding(
        code,
        f"{line_named(pair.position, name)} {rest}",
        figures(line=pair.position, order=pair.order.number, **facts),
        order_ids=(pair.order.id,),
    )


def line_named(position: int, description: str) -> str:
    short = description if len(description) <= 60 else f"{description[:57]}…"
    return f"Line {position} ({short})" if short else f"Line {position}"
