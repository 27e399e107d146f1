"""A made-up bill and the books around it, while they are being put together."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from itertools import count
from typing import Any

from stdnum import iban

from invoices.generator.bills import with_totals
from invoices.generator.house_style import Dice
from invoices.money import ZERO, rounded
from invoices.reading.values import Charge, Kind, Line, Reading
from matching.checks.banking import BankDetails
from matching.checks.books import Books, KnownOrder, Limits, OpenLine, OtherBill
from matching.classifier import goods

BUSINESS = "Fenland Wholesale Ltd"
LOCK_DATE = dt.date(2025, 12, 31)
RATE = Decimal(20)
TRADES = ("Supplies", "Trading", "Industrial", "Distribution", "Services", "Group", "& Sons")


class Draft:
    """`serial` keeps the order numbers of different cases apart, but next to each other.

    A placeless bill is in dollars and shows no country, so nothing settles how its dates read.
    """

    def __init__(self, dice: Dice, serial: int, *, placeless: bool) -> None:
        self.dice, self.ids = dice, count(1)
        self.order_numbers = (f"PO-{10_000 + 5 * serial + each}" for each in count())
        self.currency = "USD" if placeless else "GBP"
        self.habit = dice.random()
        self.catalogue = goods.catalogue(dice, services=False)
        self.prefix, self.serial = (
            dice.choice(["", "", "INV-", "SI", "2026/"]),
            dice.randint(900, 99_999),
        )
        name, account = self.name(), self.iban() if dice.chance(0.7) and not placeless else ""
        self.bill = Reading(
            kind=Kind.INVOICE,
            supplier=name,
            supplier_country=None if placeless else "GB",
            supplier_tax_number=dice.filled("GB#########")
            if dice.chance(0.8) and not placeless
            else None,
            addressee=dice.choice([BUSINESS, BUSINESS, BUSINESS.upper(), "Fenland Wholesale"]),
            number=self.number(),
            date=LOCK_DATE + dt.timedelta(dice.randint(20, 330)),
            currency=self.currency,
            iban=account or None,
        )
        self.books = Books(
            business=BUSINESS,
            currency="GBP",
            lock_date=LOCK_DATE,
            limits=Limits(needs_receipts=True),
            supplier=dice.choice([name, name, name.upper().replace("LTD", "LIMITED")]),
            bank_accounts=(BankDetails(account),) if account else (),
            keeps_orders=True,
        )
        self.is_known = True
        # The order line that each of the bill's lines is really for.
        self.meant: list[int | None] = []
        # A document that came in before this one.
        self.earlier: Reading | None = None
        # Changes to the totals as printed.
        self.misprint: dict[str, Decimal] = {}

    @property
    def date(self) -> dt.date:
        return self.bill.date or LOCK_DATE

    def name(self) -> str:
        words = " ".join(self.dice.made_up_word().title() for _ in range(2))
        return f"{words} {self.dice.choice(TRADES)} Ltd"

    def iban(self) -> str:
        account = self.dice.filled("@@@@" + "#" * 14)
        return f"GB{iban.calc_check_digits(f'GB00{account}')}{account}"

    def number(self, back: int = 0) -> str:
        return f"{self.prefix}{self.serial - back}"

    def change(self, **fields: Any) -> None:
        self.bill = replace(self.bill, **fields)

    def change_books(self, **fields: Any) -> None:
        self.books = replace(self.books, **fields)

    def change_order(self, **fields: Any) -> None:
        first, *others = self.books.orders
        self.change_books(orders=(replace(first, **fields), *others))

    def change_line(self, index: int, line: Line | None = None, **fields: Any) -> None:
        """Replaces a line of the bill, and changes the line of the first order that it is for."""
        lines = list(self.bill.lines)
        lines[index] = line or lines[index]
        self.change(lines=tuple(lines))
        ordered = self.books.orders[0].lines
        self.change_order(
            lines=tuple(replace(x, **fields) if x.id == self.meant[index] else x for x in ordered)
        )

    def add_order(self, items: Iterable[OpenLine], *, arrived: bool) -> KnownOrder:
        lines = []
        for item in items:
            quantity = Decimal(self.dice.choice(goods.QUANTITIES))
            received = quantity if arrived and not item.is_service else ZERO
            lines.append(replace(item, id=next(self.ids), quantity=quantity, received=received))
        order = KnownOrder(
            id=next(self.ids),
            number=next(self.order_numbers),
            date=self.date - dt.timedelta(self.dice.randint(2, 45)),
            currency=self.currency,
            supplier=self.books.supplier,
            lines=tuple(lines),
        )
        self.change_books(orders=(*self.books.orders, order))
        return order

    def charge_for(self, items: Iterable[OpenLine]) -> None:
        for item in items:
            wording = goods.reworded(item.description, self.dice, self.habit)
            line = Line(wording, ZERO, tax_rate=RATE, sku=item.sku, unit=item.unit)
            self.change(
                lines=(*self.bill.lines, goods.repriced(line, item.quantity, item.unit_price))
            )
            self.meant.append(item.id or None)

    def add_charge(self, description: str, net: Decimal) -> None:
        self.change(charges=(*self.bill.charges, Charge(description, net, RATE)))

    def add_past(self, days_ago: int, scale: float = 1, **fields: Any) -> None:
        """A booked bill for `scale` times this one's amount, as it now stands."""
        net = rounded((self.printed().net or ZERO) * Decimal(str(round(scale, 3))), "GBP")
        past = OtherBill(
            id=next(self.ids),
            supplier=self.books.supplier,
            number=self.number(back=max(days_ago, 1) * 2),
            date=self.date - dt.timedelta(days_ago),
            currency=self.currency,
            net=net,
            was_imported=True,
        )
        past = replace(past, **fields)
        history = sorted(
            (*self.books.history, past), key=lambda x: x.date or LOCK_DATE, reverse=True
        )
        self.change_books(history=tuple(history))
        if (scale == 1 and days_ago <= 120) or "number" in fields:
            self.change_books(lookalikes=(*self.books.lookalikes, past))

    def add_earlier(self, *, same_file: bool = False, **fields: Any) -> None:
        """A document like this one, which still waits for its verdict."""
        self.earlier = earlier = replace(self.printed(), **fields)
        twin = OtherBill(
            id=next(self.ids),
            kind=earlier.kind,
            supplier=self.books.supplier,
            number=earlier.number or "",
            po_number=earlier.po_number or "",
            date=earlier.date,
            currency=self.currency,
            net=earlier.net,
            total=earlier.total,
            same_file=same_file,
        )
        self.change_books(lookalikes=(*self.books.lookalikes, twin))

    def printed(self) -> Reading:
        bill = with_totals(self.bill, Dice(0))
        tax = (bill.tax or ZERO) + self.misprint.get("tax", ZERO)
        total = (bill.net or ZERO) + tax + self.misprint.get("total", ZERO)
        is_owed = bill.kind == Kind.INVOICE and not bill.other_date
        return replace(
            bill,
            tax=tax,
            tax_bands=tuple(replace(band, tax=tax) for band in bill.tax_bands),
            total=total,
            # A draft holds the share that is paid, since its total is not known until now.
            paid=rounded(total * self.bill.paid, self.currency) if self.bill.paid else None,
            due_date=self.date + dt.timedelta(30) if is_owed else None,
        )
