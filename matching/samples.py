"""The sample wholesaler's orders, and bills that meet them in different ways."""

import datetime as dt
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from invoices.models import Account, TaxCode
from invoices.samples import Item, Samples
from invoices.suppliers import add_supplier
from matching.orders.receiving import Delivery, record_receipts
from matching.orders.verbs import LineDetails, OrderDetails, save_order

OILS, TINS = "Ashgrove Oils Ltd", "Castlegate Canning Ltd"
OLIVE: Item = (120, "Olive oil extra virgin 750 ml", "4.35", 0)
RAPESEED: Item = (60, "Rapeseed oil 5 l", "9.80", 0)
VINEGAR: Item = (48, "Cider vinegar 500 ml", "1.65", 0)
TOMATOES: Item = (200, "Chopped tomatoes 400 g", "0.42", 0)
CHICKPEAS: Item = (150, "Chickpeas 400 g", "0.38", 0)


def bills_for_orders(samples: Samples) -> None:
    def send(supplier: str, items: Sequence[Item], days_ago: int, **fields: Any) -> None:
        to = samples.wholesaler
        samples.send(to, samples.bill(to, supplier, items, days_ago=days_ago, **fields))

    _order(samples, "PO-2041", OILS, [OLIVE, RAPESEED], received=[120, 60])
    send(OILS, [OLIVE, RAPESEED], 15, po_number="PO-2041")

    _order(samples, "PO-2042", TINS, [TOMATOES, CHICKPEAS], received=[120, 150])
    send(TINS, [(120, *TOMATOES[1:]), CHICKPEAS], 11, po_number="PO-2042")

    _order(samples, "PO-2043", OILS, [(80, *OLIVE[1:]), VINEGAR, RAPESEED], received=[80, 36])
    send(OILS, [(80, OLIVE[1], "4.79", 0), VINEGAR], 5, po_number="PO-2043")

    beans: Item = (300, "Butter beans 400 g", "0.44", 0)
    _order(samples, "PO-2044", TINS, [beans], received=[])
    send(TINS, [beans], 1, po_number="PO-2044", iban="GB33BUKB20201555555555")

    send("Ashgrove Oil Company", [(1, "Pallet deposit", "18.00", 20)], 3)


def _order(
    samples: Samples, number: str, supplier: str, items: Sequence[Item], *, received: Sequence[int]
) -> None:
    business = samples.wholesaler
    goods = Account.objects.filter(business=business, code__startswith="5").first()
    zero = TaxCode.objects.get(business=business, code="ZERO")
    lines = [
        LineDetails(
            description=description,
            quantity=Decimal(quantity),
            unit_price=Decimal(price),
            account_id=goods.pk if goods else None,
            tax_code_id=zero.pk,
        )
        for quantity, description, price, _ in items
    ]
    details = OrderDetails(
        number=number,
        date=samples.today - dt.timedelta(24),
        supplier_id=add_supplier(business=business, name=supplier, by=None).pk,
        currency=business.currency,
        lines=lines,
    )
    order, arrived = (
        save_order(business=business, details=details, by=None),
        samples.today - dt.timedelta(16),
    )
    deliveries = [
        Delivery(
            line_id=line.pk, date=arrived, quantity=Decimal(quantity), reference=f"DN-{number[3:]}"
        )
        for line, quantity in zip(order.lines.all(), received, strict=False)
    ]
    record_receipts(business=business, deliveries=deliveries, by=None)
