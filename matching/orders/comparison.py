"""A bill beside its orders and their receipts, for a reviewer."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from django.db.models import Q

from invoices.content import LineContent
from invoices.models import Bill
from invoices.money import ZERO
from matching.findings import Code
from matching.models import Order, OrderLine, OrderLink
from matching.orders.pairings import pairings_of
from matching.orders.progress import FINISHED
from matching.orders.quantities import billed_ahead_of, received

# Each choice lists every order line, so a long bill offers it on the lines that need it.
MOST_OPTIONS = 3000
MOST_ORDERS = 10


@dataclass(frozen=True)
class Row:
    """A line of the bill, a line of an order, or a pair of them."""

    position: int | None = None
    billed: LineContent | None = None
    ordered: Any = None
    # With this bill, in the order line's unit.
    billed_in_all: Decimal = ZERO
    differences: tuple[Code, ...] = ()

    @property
    def scale(self) -> Decimal:
        return Decimal(max(self.ordered.quantity, self.ordered.received, self.billed_in_all) or 1)


@dataclass(frozen=True)
class Comparison:
    orders: list[Order]
    rows: list[Row]
    options: list[Any]
    # The lines that can be paired here, each with its pairing as the form has it.
    choices: list[tuple[int, LineContent, int | str]]


def compare(bill: Bill, named: Collection[int]) -> Comparison | None:
    """`named` are the ids of orders that the bill's findings speak of."""
    links = defaultdict(list)
    for link in OrderLink.objects.filter(bill=bill).order_by("pk"):
        links[link.position].append(link)
    if not links and not named and not bill.pairings.exists():
        return None
    content, taken = bill.content(), {x.line_id for each in links.values() for x in each}
    orders = Order.objects.filter(business=bill.business_id).order_by("date", "pk")
    involved = Q(pk__in=list(named)[:MOST_ORDERS]) | Q(
        pk__in=OrderLine.objects.filter(pk__in=taken).values("order")
    )
    found = list(
        orders.filter(involved) or orders.filter(~FINISHED, supplier=bill.supplier_id)[:MOST_ORDERS]
    )
    lines = (
        OrderLine.objects.filter(order__in=found)
        .select_related("order")
        .annotate(received=received(), ahead=billed_ahead_of(bill.pk))
        .in_bulk()
    )
    rows, running = [], {x.line_id: x.billed_before for each in links.values() for x in each}
    for position, billed in enumerate(content.lines, 1):
        for link in links[position]:
            running[link.line_id] += link.quantity
            differences = tuple(map(Code, link.differences))
            rows.append(
                Row(position, billed, lines[link.line_id], running[link.line_id], differences)
            )
        if not links[position] and billed.net > 0:
            rows.append(Row(position, billed))
    pinned = pairings_of(bill, content)
    urgent = sorted(
        rows, key=lambda x: not (x.differences or not x.ordered or x.position in pinned)
    )
    offered = {row.position for row in urgent[: max(MOST_OPTIONS // (len(lines) or 1), 5)]}
    rows += [
        Row(ordered=line, billed_in_all=line.billed_elsewhere + line.ahead)
        for line in lines.values()
        if line.pk not in taken
    ]
    choices: list[tuple[int, LineContent, int | str]] = [
        (position, line, (pinned[position] or "none") if position in pinned else "")
        for position, line in enumerate(content.lines, 1)
        if position in offered
    ]
    return Comparison(found, rows, list(lines.values()), choices)
