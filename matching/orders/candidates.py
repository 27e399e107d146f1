"""Fetches the few orders that a bill could be for, however many are on file."""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection

from django.db.models import Count, Q, QuerySet
from django.db.models.functions import Lower

from invoices.content import BillContent
from invoices.models import Bill, Supplier
from invoices.money import ZERO
from invoices.names import digits_of, number_key, unsmudged
from invoices.reading.values import Kind
from matching.checks.books import KnownOrder, OpenLine
from matching.checks.order_numbers import quoted_numbers
from matching.checks.pairing import Grid
from matching.findings import OrderCoding
from matching.models import Order, OrderLine
from matching.orders.progress import FINISHED
from matching.orders.quantities import billed_ahead_of, received

MOST_OPEN = 12
MOST_FINISHED = 3
# How long a finished order is still thought of, when a bill or a credit note does not quote it.
MEMORY = dt.timedelta(120)


def candidates(
    bill: Bill, content: BillContent, suppliers: list[Supplier], pinned: Collection[int]
) -> tuple[KnownOrder, ...]:
    orders = Order.objects.filter(business=bill.business_id)
    theirs = orders.filter(supplier__in=suppliers)
    ids = _quoted(content, orders, theirs)
    if pinned:
        ids += OrderLine.objects.filter(pk__in=pinned).values_list("order", flat=True)
    named = _with_lines(orders.filter(pk__in=ids), bill, suppliers) if ids else ()
    if named and Grid(content, [x for x in named if x.is_theirs]).agreed.any(axis=1).all():
        return named
    ids = _likeliest(content, theirs.exclude(FINISHED), MOST_OPEN)
    if content.date and content.date - dt.date.min > MEMORY:
        recent = theirs.filter(FINISHED, date__gte=content.date - MEMORY)
        most = MOST_OPEN if content.kind == Kind.CREDIT_NOTE else MOST_FINISHED
        ids += _likeliest(content, recent, most)
    others = set(ids) - {order.id for order in named}
    return named + (_with_lines(orders.filter(pk__in=others), bill, suppliers) if others else ())


def _quoted(content: BillContent, orders: QuerySet[Order], theirs: QuerySet[Order]) -> list[int]:
    numbers = [each for whole, parts in quoted_numbers(content).items() for each in (whole, *parts)]
    if not numbers:
        return []
    numbers += list(map(unsmudged, numbers))
    keys = {number_key(each) for each in numbers}
    digits = set(map(digits_of, numbers)) - {""}
    ids = list(orders.filter(number_key__in=keys | digits).values_list("pk", flat=True))
    if bare := keys & digits:
        pattern = rf"^\D*({'|'.join(bare)})\D*$"
        ids += theirs.filter(number_key__regex=pattern).values_list("pk", flat=True)
    return ids


def _likeliest(content: BillContent, orders: QuerySet[Order], most: int) -> list[int]:
    """By how many of their lines share a wording, code, price or quantity with the bill."""
    ids = list(orders.values_list("pk", flat=True)[: most + 1])
    if len(ids) <= most:
        return ids
    lines = content.lines
    prices = {x.unit_price for x in lines} | {x.net / x.quantity for x in lines if x.quantity}
    worded = Q(wording__in={x.description.lower() for x in lines})
    worded |= Q(sku__in={x.sku for x in lines} - {""})
    priced = Q(unit_price__in=prices - {None})
    counted = Q(quantity__in={x.quantity for x in lines} - {None})
    hits = Count("pk", filter=worded) * 2 + Count("pk", filter=priced) * 2
    ranked = (
        OrderLine.objects.filter(order__in=orders)
        .alias(wording=Lower("description"))
        .values("order")
        .annotate(hits=hits + Count("pk", filter=counted))
        .order_by("-hits", "-order_id")
    )
    return [row["order"] for row in ranked[:most]]


def _with_lines(
    orders: QuerySet[Order], bill: Bill, suppliers: list[Supplier]
) -> tuple[KnownOrder, ...]:
    found = list(orders.select_related("supplier").order_by("date", "pk"))
    lines = defaultdict(list)
    rows = OrderLine.objects.filter(order__in=found)
    for row in rows.annotate(received=received(), ahead=billed_ahead_of(bill.pk)):
        coding = row.account_id and OrderCoding(
            row.account_id, row.tax_code_id, tuple(row.tracking_ids)
        )
        lines[row.order_id].append(
            OpenLine(
                id=row.pk,
                description=row.description,
                quantity=row.quantity,
                unit_price=row.unit_price,
                sku=row.sku,
                unit=row.unit,
                is_service=row.is_service,
                received=row.received,
                billed=max(row.billed_elsewhere + row.ahead, ZERO),
                coding=coding or None,
            )
        )
    return tuple(
        KnownOrder(
            id=order.pk,
            number=order.number,
            date=order.date,
            currency=order.currency,
            supplier=order.supplier.name,
            is_theirs=order.supplier in suppliers,
            closed=order.closed,
            lines=tuple(lines[order.pk]),
        )
        for order in found
    )
