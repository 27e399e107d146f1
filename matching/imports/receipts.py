"""Stores rows of goods receipts, each against the order line that it names."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from invoices.imports.storing import Stored, counted
from invoices.money import ZERO
from invoices.names import digits_of, number_key
from invoices.tables.kinds import Row, Values
from invoices.tables.refusals import Refused, quoted
from matching.checks.units import conversions, meanings
from matching.checks.wording import sameness
from matching.models import Order, OrderLine
from matching.orders.quantities import received
from matching.orders.receiving import Delivery, record_receipts
from tenants.models import Business, Member

# A row in other words than the order's must be this like one line, and this much less like others.
SURE, CLEAR = 0.7, 0.15


class Item(NamedTuple):
    description: str
    sku: str


class Unplaced(Exception):
    """Why a row fits no order line."""


def store(*, business: Business, rows: Sequence[Row], by: Member | None) -> Stored:
    orders = _orders(business, {row["order"] for _, row in rows})
    lines = defaultdict(list)
    for line in OrderLine.objects.filter(order__in=orders.values()).annotate(received=received()):
        lines[line.order_id].append(line)
    deliveries: list[Delivery] = []
    problems = []
    for place, row in rows:
        try:
            if row["order"] not in orders:
                raise Unplaced(f"there is no order {quoted(row['order'])}. Import the orders first")
            deliveries += _deliveries(row, _lines_for(row, lines[orders[row["order"]]]))
        except Unplaced as why:
            problems.append(f"{place}: {why}.")
    if problems:
        raise Refused(*problems)
    record_receipts(business=business, deliveries=deliveries, by=by)
    on = counted(len(set(orders.values())), "order")
    return Stored(len(rows), f"Recorded {counted(len(rows), 'receipt')} on {on}.")


def _orders(business: Business, numbers: set[str]) -> dict[str, int]:
    """By the number as written, or else by its key or its digits, if only one order has those."""
    on_file = list(Order.objects.filter(business=business).values_list("number", "pk"))
    found: dict[str, int] = {}
    for form in (str, number_key, digits_of):
        ids = defaultdict(list)
        for number, pk in on_file if len(found) < len(numbers) else ():
            ids[form(number)].append(pk)
        for number in numbers - found.keys():
            if len(only := ids[number_key(number) if form is digits_of else form(number)]) == 1:
                found[number] = only[0]
    return found


def _lines_for(row: Values, lines: list[Any]) -> list[Any]:
    """There are several if the order has the same goods more than once."""
    item = Item(row["description"] or "", row["sku"] or "")
    coded = [x for x in lines if item.sku and x.sku.casefold() == item.sku.casefold()]
    worded = [x for x in lines if x.description.casefold() == item.description.casefold()]
    if coded or worded or (not item.description and len(lines) == 1):
        return coded or worded or lines
    scores = sameness([item], lines)[0].tolist() if lines else [0]
    near = [line for line, score in zip(lines, scores, strict=False) if score > max(scores) - CLEAR]
    if max(scores) < SURE or len({line.description for line in near}) > 1:
        raise Unplaced(
            f"{quoted(item.description)} is not clearly one line of order {row['order']}. "
            "Word it as the order does, or give its code"
        )
    return near


def _deliveries(row: Values, lines: list[Any]) -> Iterator[Delivery]:
    """Each line is filled in turn, and a return empties the last first."""
    first = lines[0]
    given = meanings(row["unit"] or first.unit, row["description"] or "")
    factors = conversions(given, meanings(first.unit, first.description))
    if not factors:
        raise Unplaced(
            f"it is counted in {quoted(row['unit'])}, and order {row['order']} in "
            f"{quoted(first.unit)}. Give the quantity in the order's unit"
        )
    rest: Decimal = round(row["quantity"] * factors[0], 6).normalize() + 0
    lines = lines if rest > 0 else lines[::-1]
    for line in lines:
        share = (
            min(rest, max(line.quantity - line.received, ZERO))
            if rest > 0
            else max(rest, -line.received)
        )
        share = rest if line is lines[-1] else share
        line.received, rest = line.received + share, rest - share
        yield Delivery(
            line_id=line.pk, date=row["date"], quantity=share, reference=row["reference"] or ""
        )
