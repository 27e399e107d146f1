"""Enters a generated case's books in a real business."""

from dataclasses import asdict

from invoices.models import Bill, Payment
from invoices.names import number_key
from invoices.suppliers import add_supplier
from matching.classifier.cases import Case
from matching.models import BankAccount, Tolerance
from matching.orders.receiving import Delivery, record_receipts
from matching.orders.verbs import LineDetails, OrderDetails, save_orders
from tenants.models import Business, Member


def enter(case: Case, business: Business) -> dict[int, tuple[int, int]]:
    """Returns the real ids of each order and line, by the case's id for the line."""
    books, own = case.books, {"business": business}
    if case.is_known:
        number = case.bill.supplier_tax_number or ""
        own["supplier"] = add_supplier(
            business=business, name=books.supplier, tax_number=number, by=None
        )
        Tolerance.objects.create(**own, needs_receipts=books.limits.needs_receipts)
        Bill.objects.bulk_create(
            Bill(
                **own,
                **{name: getattr(past, name) for name in ("number", "date", "currency", "net")},
                supplier_name=past.supplier,
                number_key=number_key(past.number),
                source=Bill.Source.HISTORY,
                state=Bill.State.PUBLISHED,
            )
            for past in books.history
        )
        for payment in books.payments:
            Payment.objects.create(**own, **asdict(payment), currency=case.bill.currency)
        for details in books.bank_accounts:
            first = Bill.objects.create(
                **own, source=Bill.Source.HISTORY, state=Bill.State.PUBLISHED
            )
            trust = {"basis": BankAccount.Basis.FIRST_BILL, "confirmed_by": Member.objects.get()}
            BankAccount.objects.create(**own, **trust, iban=details.iban, bill=first)
    return _enter_orders(case, business) if books.orders else {}


def _enter_orders(case: Case, business: Business) -> dict[int, tuple[int, int]]:
    shared = ("description", "quantity", "unit_price", "sku", "unit", "is_service")
    details = [
        OrderDetails(
            **{name: getattr(order, name) for name in ("number", "date", "currency", "closed")},
            supplier_id=add_supplier(business=business, name=order.supplier, by=None).pk,
            lines=[
                LineDetails(**{x: getattr(line, x) for x in shared}, billed_elsewhere=line.billed)
                for line in order.lines
            ],
        )
        for order in case.books.orders
    ]
    saved = save_orders(business=business, orders=details, by=None).orders
    lines = [
        pair
        for order, row in zip(case.books.orders, saved, strict=True)
        for pair in zip(order.lines, row.lines.all(), strict=True)
    ]
    arrived = [
        Delivery(line_id=row.pk, date=case.bill.date, quantity=x.received) for x, row in lines
    ]
    record_receipts(business=business, deliveries=arrived, by=None)
    return {line.id: (row.order_id, row.pk) for line, row in lines}
