"""How much of each order line has been received and billed."""

import datetime as dt
from collections.abc import Collection
from typing import Any

from django.db.models import DecimalField, Exists, F, OuterRef, Q, QuerySet, Subquery, Sum, Value
from django.db.models.functions import Coalesce

from invoices.models import Bill
from invoices.money import ZERO
from matching.models import GoodsReceipt, Order, OrderLine, OrderLink
from tenants.models import Business


def with_quantities(lines: QuerySet[OrderLine], *, as_of: dt.date | None = None) -> QuerySet[Any]:
    """Adds `received`, net of returns, and `billed`, elsewhere or on published bills."""
    receipts, links = GoodsReceipt.objects.all(), OrderLink.objects.published()
    if as_of:
        receipts = receipts.filter(date__lte=as_of)
        links = links.alias(booked=Coalesce("bill__posting_date", "bill__date")).filter(
            booked__lte=as_of
        )
    return lines.annotate(received=_sum(receipts), billed=_sum(links) + F("billed_elsewhere"))


def _sum(rows: QuerySet[Any], *, line: str = "pk") -> Coalesce:
    total = rows.filter(line=OuterRef(line)).values("line").annotate(total=Sum("quantity"))
    return Coalesce(Subquery(total.values("total")), Value(ZERO), output_field=DecimalField())


def received_not_billed(business: Business, *, as_of: dt.date) -> QuerySet[Any]:
    """Order lines to accrue for, with `unbilled` and its `value` in the order's currency."""
    lines = OrderLine.objects.filter(business=business, order__closed=False)
    unbilled: QuerySet[Any] = (
        with_quantities(lines.select_related("order__supplier"), as_of=as_of)
        .annotate(unbilled=F("received") - F("billed"))
        .filter(unbilled__gt=0)
        .annotate(value=F("unbilled") * F("unit_price"))
    )
    return unbilled


def billed_ahead_of(bill_id: int | OuterRef, *, line: str = "pk") -> Coalesce:
    """What other bills have taken from the outer query's order line.

    Approved bills come first, then waiting ones in the order they came in. A credit note gives
    nothing back until it is published, because it may yet be rejected.
    """
    waits_ahead = Q(bill__state__in=Bill.UNSETTLED, bill__lt=bill_id, reserves=True)
    is_ahead = ~Q(bill__state__in=Bill.UNSETTLED) | waits_ahead
    counts = (Q(quantity__gt=0) & is_ahead) | Q(bill__state=Bill.State.PUBLISHED)
    others = Q(bill__lt=bill_id) | Q(bill__gt=bill_id)
    return _sum(OrderLink.objects.standing().filter(counts, others), line=line)


def received() -> Coalesce:
    return _sum(GoodsReceipt.objects.all())


def links_of(bill: Bill) -> list[OrderLink]:
    """By the bill line's position. One sum for a whole order has a link to each of its lines."""
    links = OrderLink.objects.filter(bill=bill).select_related("line__order")
    return list(links.order_by("position", "line__position"))


def mark_billed_in_full(order_ids: Collection[int]) -> None:
    lines = with_quantities(OrderLine.objects.filter(order=OuterRef("pk")))
    unbilled = Exists(lines.filter(quantity__gt=F("billed"), unit_price__gt=0))
    Order.objects.filter(pk__in=order_ids).update(billed_in_full=~unbilled)
