"""What the small ledger holds, and its rules for a bill."""

import datetime as dt
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal

CURRENCIES = ("GBP", "EUR", "USD")


class Rejected(Exception):
    pass


def pennies(amount):
    return Decimal(amount).quantize(Decimal("0.01"), ROUND_HALF_UP)


@dataclass
class OrderLine:
    id: str
    description: str
    quantity: Decimal
    unit_price: Decimal
    received: Decimal
    account: str = "310"
    tax_code: str = "STD"


@dataclass
class Order:
    number: str
    supplier: str
    lines: list
    date: str = "2026-01-05"
    currency: str = "GBP"
    status: str = "Open"


@dataclass
class Line:
    description: str
    account: str
    quantity: Decimal
    unit_price: Decimal
    tax_code: str
    order_line: str

    @property
    def net(self):
        return pennies(self.quantity * self.unit_price)


@dataclass
class Bill:
    id: str
    kind: str
    supplier: str
    number: str
    date: str
    due_date: str
    currency: str
    notes: str
    lines: list
    tax: Decimal
    status: str = "Posted"
    files: dict = field(default_factory=dict)

    @property
    def total(self):
        return sum(line.net for line in self.lines) + self.tax


class Books:
    def __init__(self):
        self.lock_date = ""
        self.accounts = {
            "090": ("Current account", "Bank"),
            "310": ("Stock", "Expense"),
            "400": ("Advertising", "Expense"),
            "445": ("Light and heat", "Expense"),
            "710": ("Equipment", "Asset"),
        }
        self.tax_codes = {"STD": ("Standard", 20), "RED": ("Reduced", 5), "ZERO": ("Zero", 0)}
        self.suppliers = {"S1": ("Mill Lane Flour", ""), "S2": ("Northern Power", "")}
        flour = OrderLine("PO-1/1", "Bread flour", Decimal(10), Decimal("12.50"), Decimal(10))
        yeast = OrderLine("PO-1/2", "Yeast", Decimal(4), Decimal("3.20"), Decimal(2))
        self.orders = {"PO-1": Order("PO-1", "S1", [flour, yeast])}
        self.bills = {}

    def order_lines(self):
        return {line.id: line for order in self.orders.values() for line in order.lines}

    def billed(self, order_line):
        return sum(
            -line.quantity if bill.kind == "Credit note" else line.quantity
            for bill in self.bills.values()
            for line in bill.lines
            if line.order_line == order_line and bill.status == "Posted"
        )

    def add_supplier(self, name, tax_number=""):
        if not name.strip():
            raise Rejected("A supplier needs a name.")
        key = f"S{len(self.suppliers) + 1}"
        self.suppliers[key] = (name.strip(), tax_number)
        return key

    def post(self, form):
        """Like many real ledgers, it takes the same bill twice without complaint."""
        one = {name: values[0] for name, values in form.items()}
        names = ("description", "account", "quantity", "unit_price", "tax_code", "order_line")
        try:
            lines = [
                Line(words, account, Decimal(quantity), Decimal(price), tax_code, order_line)
                for words, account, quantity, price, tax_code, order_line in zip(
                    *(form.get(name, []) for name in names), strict=True
                )
            ]
            for day in filter(None, (one["date"] or "missing", one["due_date"])):
                dt.date.fromisoformat(day)
            tax = pennies(one["tax"] or sum(map(self.tax_on, lines)))
        except (ArithmeticError, ValueError) as error:
            raise Rejected("A date or an amount is missing or wrong.") from error
        if one["supplier"] not in self.suppliers:
            raise Rejected("Choose a supplier.")
        if not lines or any(line.account not in self.accounts for line in lines):
            raise Rejected("Every line needs an account.")
        if one["date"] <= self.lock_date:
            raise Rejected(f"The books are locked up to {self.lock_date}.")
        header = ("kind", "supplier", "number", "date", "due_date", "currency", "notes")
        bill = Bill(str(len(self.bills) + 1), *(one[name] for name in header), lines, tax)
        self.bills[bill.id] = bill
        return bill

    def tax_on(self, line):
        _, rate = self.tax_codes.get(line.tax_code, ("", 0))
        return pennies(line.net * rate / 100)
