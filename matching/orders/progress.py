"""How far orders have got, by value."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from django.db.models import Q

from invoices.money import ZERO, rounded
from matching.models import Order, OrderLine
from matching.orders.quantities import with_quantities

FINISHED = Q(closed=True) | Q(billed_in_full=True)


@dataclass
class Progress:
    ordered: Decimal = ZERO
    received: Decimal = ZERO
    billed: Decimal = ZERO


def progress_of(orders: Sequence[Order]) -> dict[int, Progress]:
    lines = with_quantities(OrderLine.objects.filter(order__in=orders))
    currencies = {order.pk: order.currency for order in orders}
    found = {order.pk: Progress() for order in orders}
    for line in lines:
        sums, currency = found[line.order_id], currencies[line.order_id]
        sums.ordered += rounded(line.quantity * line.unit_price, currency)
        sums.received += rounded(line.received * line.unit_price, currency)
        sums.billed += rounded(line.billed * line.unit_price, currency)
    return found
