"""The verbs that record what has arrived."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from decimal import Decimal

from django.db import transaction

from matching.models import GoodsReceipt, Order, OrderLine
from matching.rechecking import orders_changed
from tenants import audit
from tenants.businesses import take_turn
from tenants.models import Business, Member
from tenants.refusals import Refusal


@dataclass(frozen=True, kw_only=True)
class Delivery:
    """In the order line's unit, and negative for a return."""

    line_id: int
    date: dt.date
    quantity: Decimal
    reference: str = ""
    # A delivery with the id of an earlier one replaces it.
    ledger_id: str = ""


@transaction.atomic
def record_receipts(
    *, business: Business, deliveries: Sequence[Delivery], by: Member | None
) -> list[GoodsReceipt]:
    """Returns the receipts that this added or changed."""
    take_turn(business)
    wanted = {each.line_id for each in deliveries}
    lines = OrderLine.objects.filter(business=business).select_related("order").in_bulk(wanted)
    if len(lines) < len(wanted):
        raise Refusal("Goods can be received only on a line of one of this business's orders.")
    receipts = GoodsReceipt.objects.filter(business=business)
    is_first = not receipts.exists()
    ledger_ids = {each.ledger_id for each in deliveries if each.ledger_id}
    known = {each.ledger_id: each for each in receipts.filter(ledger_id__in=ledger_ids)}
    added, changed = [], []
    for delivery in {
        each.ledger_id or index: each for index, each in enumerate(deliveries)
    }.values():
        values, was = asdict(delivery), known.get(delivery.ledger_id)
        if was is None and delivery.quantity:
            added.append(GoodsReceipt(business=business, **values))
        elif was and any(getattr(was, name) != value for name, value in values.items()):
            changed.append(GoodsReceipt(pk=was.pk, business=business, **values))
    GoodsReceipt.objects.bulk_create(added, batch_size=2000)
    GoodsReceipt.objects.bulk_update(changed, ["line", "date", "quantity", "reference"], 200)
    by_order: dict[Order, dict[str, object]] = {}
    for receipt in added + changed:
        line = lines[receipt.line_id]
        words = by_order.setdefault(line.order, {})
        words[f"{len(words) + 1}. {line}, {receipt.date}"] = receipt.quantity
    for order, words in by_order.items():
        audit.record("received goods on", order, by=by, after=words)
    if by_order:
        # A business's first receipt makes all of its matching three-way.
        orders_changed(business, list(by_order), affects_all=is_first)
    return added + changed


@transaction.atomic
def remove_receipt(receipt: GoodsReceipt, *, by: Member | None) -> None:
    """For one that was entered by mistake. Goods that went back are a receipt of their own."""
    take_turn(receipt.business)
    line = receipt.line
    before = {f"{line}, {receipt.date}": receipt.quantity}
    if GoodsReceipt.objects.filter(pk=receipt.pk).delete()[0]:
        audit.record("removed a receipt from", line.order, by=by, before=before)
        was_last = not GoodsReceipt.objects.filter(business=receipt.business).exists()
        orders_changed(receipt.business, [line.order], affects_all=was_last)
