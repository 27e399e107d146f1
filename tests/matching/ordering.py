"""Orders and receipts for tests, made through the product's own verbs."""

import datetime as dt
from decimal import Decimal

from invoices.suppliers import add_supplier
from matching.orders.receiving import Delivery, record_receipts
from matching.orders.verbs import LineDetails, OrderDetails, save_order
from tests.making import run_jobs

ACME = "Acme Supplies Ltd"


def order_details(business, *lines, number="PO-1001", supplier=ACME, each=None, **fields):
    """Lines are written as "10 bolts at 2.00". `each` has more details for every line."""
    parsed = []
    for text in lines or ["10 bolts at 2.00"]:
        quantity, _, rest = text.partition(" ")
        description, _, price = rest.rpartition(" at ")
        figures = {"quantity": Decimal(quantity), "unit_price": Decimal(price)}
        parsed.append(LineDetails(description=description, **figures, **each or {}))
    supplier = add_supplier(business=business, name=supplier, by=None)
    usual = {"date": dt.date(2026, 3, 1), "currency": "GBP", "supplier_id": supplier.pk}
    return OrderDetails(number=number, lines=parsed, **usual | fields)


def an_order(business, *lines, received=(), **fields):
    details = order_details(business, *lines, **fields)
    order = save_order(business=business, details=details, by=None)
    return receive(order, *received)


def receive(order, *quantities, **fields):
    """One quantity for each line, from the first."""
    fields = {"date": dt.date(2026, 3, 10)} | fields
    deliveries = [
        Delivery(line_id=line.pk, quantity=Decimal(quantity), **fields)
        for line, quantity in zip(order.lines.all(), quantities, strict=False)
    ]
    record_receipts(business=order.business, deliveries=deliveries, by=None)
    run_jobs()
    return order
