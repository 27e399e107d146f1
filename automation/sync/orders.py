"""Bringing in orders, and the goods received on them."""

from collections.abc import Sequence
from decimal import Decimal

from django.db.models import Sum

from automation.ledgers.values import LedgerOrder, LedgerOrderLine
from automation.links import Crosswalk
from automation.models import OutboxEntry
from automation.sync import suppliers
from invoices.bills import MOST_LINES
from invoices.money import ZERO
from invoices.names import number_key
from matching.models import OrderLine, OrderLink
from matching.orders.receiving import Delivery, record_receipts
from matching.orders.verbs import LineDetails, OrderDetails, save_orders


def store(links: Crosswalk, records: Sequence[LedgerOrder]) -> None:
    supplier_ids = suppliers.ids_for(links, records) if records else {}
    records = [
        x
        for x in records
        if x.supplier in supplier_ids and number_key(x.number) and len(x.lines) <= MOST_LINES
    ]
    if not records:
        return
    connection, business = links.connection, links.connection.business
    lines = {connection.ledger_id(line.ref): line for each in records for line in each.lines}
    entered = (
        OutboxEntry.objects.standing()
        .filter(connection=connection, kind=OutboxEntry.Kind.BILL)
        .exclude(ref="")
    )
    ours = OrderLink.objects.filter(line__ledger_id__in=lines, bill__in=entered.values("bill"))
    billed = dict(ours.values_list("line__ledger_id").annotate(Sum("quantity")))
    details = [
        OrderDetails(
            number=each.number,
            date=each.date,
            supplier_id=supplier_ids[each.supplier],
            currency=each.currency,
            closed=each.closed,
            ledger_id=connection.ledger_id(each.ref),
            lines=[
                _line(line, links, billed.get(connection.ledger_id(line.ref), ZERO))
                for line in each.lines
            ],
        )
        for each in records
    ]
    save_orders(business=business, orders=details, by=None)
    ids = OrderLine.objects.filter(ledger_id__in=lines).values_list("ledger_id", "pk")
    deliveries = [
        Delivery(
            line_id=pk,
            date=x.date,
            quantity=x.quantity,
            reference=x.number,
            ledger_id=connection.ledger_id(x.ref),
        )
        for ledger_id, pk in ids
        for x in lines[ledger_id].receipts
    ]
    record_receipts(business=business, deliveries=deliveries, by=None)


def _line(line: LedgerOrderLine, links: Crosswalk, billed_by_us: Decimal) -> LineDetails:
    return LineDetails(
        description=line.description,
        quantity=line.quantity,
        unit_price=line.unit_price,
        sku=line.sku,
        unit=line.unit,
        is_service=None if line.needs_receipt is None else not line.needs_receipt,
        billed_elsewhere=max(line.billed - billed_by_us, ZERO),
        account_id=links.accounts.ids.get(line.account),
        tax_code_id=links.tax_codes.ids.get(line.tax_code),
        ledger_id=links.connection.ledger_id(line.ref),
    )
