"""Sends waiting bills back to their checks when something they were judged against changes."""

from collections.abc import Collection, Sequence

from django.db.models import F, OuterRef, Q
from django.db.models.functions import Greatest

from invoices.bills import check_again
from invoices.models import Alias, Bill, Supplier
from invoices.money import ZERO
from invoices.names import name_key, tax_key
from matching import identity
from matching.models import Order, OrderLink
from matching.orders.quantities import billed_ahead_of
from tenants import live
from tenants.models import Business


def orders_changed(
    business: Business, orders: Sequence[Order], *, affects_all: bool = False
) -> None:
    waiting = Bill.objects.filter(business=business).awaiting_verdict()
    if not affects_all:
        ids = {order.supplier_id for order in orders}
        heads = Supplier.objects.filter(pk__in=ids).values("merged_into")
        waiting = waiting.filter(
            Q(supplier__in=ids)
            | Q(supplier__in=heads)
            | Q(order_links__line__order__in=orders)
            | (~Q(po_number="") & Q(order_links=None))
        )
    check_again(Bill.objects.filter(pk__in=waiting.values("pk")))
    live.announce("orders", business.pk)


def takings_changed(line_ids: Collection[int]) -> None:
    """For each bill on these order lines that has more ahead of it, or less, than it was told."""
    waiting = [Bill.State.NEEDS_REVIEW, Bill.State.BLOCKED]
    links = OrderLink.objects.filter(line__in=line_ids, bill__state__in=waiting)
    if not links.exists():
        return
    ahead = billed_ahead_of(OuterRef("bill"), line="line") + F("line__billed_elsewhere")
    stale = links.alias(now=Greatest(ahead, ZERO)).exclude(billed_before=F("now"))
    if ids := set(stale.values_list("bill", flat=True)):
        check_again(Bill.objects.filter(pk__in=ids))


def supplier_changed(suppliers: list[Supplier]) -> None:
    """For the bills that are now known to be this supplier's, or that its new number concerns."""
    aliases = Alias.objects.filter(supplier__in=suppliers).values_list("key", flat=True)
    keys = {*(each.key for each in suppliers), *aliases, *identity.tax_numbers(suppliers)}
    waiting = Bill.objects.filter(business=suppliers[0].business_id).awaiting_verdict()
    doubtful = waiting.filter(
        Q(supplier=None) | (Q(supplier__in=suppliers) & ~Q(supplier_tax_number=""))
    )
    ids = [
        pk
        for pk, name, number in doubtful.values_list("pk", "supplier_name", "supplier_tax_number")
        if keys & {name_key(name), tax_key(number)}
    ]
    check_again(Bill.objects.filter(pk__in=ids))
