"""Invoices for benchmarks that need many, and need no Django to make them."""

import datetime as dt
from collections.abc import Callable
from decimal import Decimal

from invoices import generator
from invoices.reading.values import Kind, Line, Reading

GOODS = ["Strong white flour", "Caster sugar", "Unsalted butter", "Free-range eggs"]
SUPPLIERS = ["Acme", "Birch", "Copley", "Dunmore", "Elland", "Fenwick", "Garth"]


def an_invoice(serial: int, draw: Callable[..., bytes] = generator.pdf) -> bytes:
    """One page with four lines. Each supplier has a layout of its own."""
    price, count, date = Decimal("2.50"), Decimal(serial + 2), dt.date(2026, 1, 14)
    lines = tuple(Line(name, count * price, count, price, Decimal(20)) for name in GOODS)
    net, supplier = count * price * len(lines), serial % len(SUPPLIERS)
    reading = Reading(
        kind=Kind.INVOICE,
        supplier=f"{SUPPLIERS[supplier]} Mills Ltd",
        number=f"INV-{7000 + serial}",
        date=date + dt.timedelta(serial % 300),
        currency="GBP",
        net=net,
        tax=net / 5,
        total=net + net / 5,
        lines=lines,
    )
    return draw(reading, seed=supplier)
