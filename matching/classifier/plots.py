"""How each scenario comes about. A plot knows nothing of the checks."""

import datetime as dt
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal

from invoices.money import ZERO, rounded
from invoices.reading.values import Kind, Line
from matching.checks.books import SparePayment
from matching.classifier import goods
from matching.classifier.drafts import LOCK_DATE, RATE, Draft
from matching.findings import Code

Plot = Callable[[Draft], None]
PLOTS: dict[Code, Plot] = {}


def plot(tell: Plot) -> Plot:
    PLOTS[Code(tell.__name__)] = tell
    return tell


def _some_goods(draft: Draft, most: int = 4) -> None:
    items = draft.dice.sample(draft.catalogue, draft.dice.randint(1, most))
    draft.charge_for(replace(x, quantity=Decimal(draft.dice.randint(1, 12))) for x in items)


@plot
def non_po_bill(draft: Draft) -> None:
    dice = draft.dice
    _some_goods(draft)
    draft.change_books(keeps_orders=dice.chance(0.6))
    if dice.chance(0.2):
        draft.add_charge(dice.choice(["Delivery", "Carriage"]), goods.price(dice))
    for days in dice.sample(range(5, 400), dice.choice([0, 1, 2, 4, 8, 15])):
        draft.add_past(days, dice.uniform(0.45, 2.5))
    if dice.chance(0.06):
        draft.add_past(dice.randint(350, 380), dice.choice([1, 0.7]), number=draft.bill.number)
    elif dice.chance(0.06):
        draft.add_past(dice.randint(12, 100))
    if draft.books.keeps_orders and dice.chance(0.15):
        draft.add_order(goods.catalogue(dice, services=True)[:2], arrived=False)


@plot
def recurring_bill(draft: Draft) -> None:
    dice = draft.dice
    draft.charge_for(dice.sample(goods.catalogue(dice, services=True), dice.randint(1, 2)))
    days, slack = dice.choice([(30.4, 1)] * 8 + [(7, 0), (7, 0), (14, 0), (91, 3), (365, 6)])
    swing = dice.choice([0, 0, 0.05, 0.15])
    for back in range(1, dice.choice([2, 3, 5, 12]) + 1):
        ago = round(back * days) + dice.randint(-slack, slack)
        draft.add_past(ago, 1 + dice.uniform(-swing, swing))


def _ordered(draft: Draft, *, arrived: bool = True, quote: float = 0.8) -> None:
    """An order billed as it stands, among others like it. Its number may be missing or mistyped."""
    dice = draft.dice
    count = min(dice.choice([1, 1, 2, 2, 3, 3, 4, 5, 6, 9]), len(draft.catalogue) - 1)
    order = draft.add_order(dice.sample(draft.catalogue, count), arrived=arrived)
    draft.charge_for(dice.sample(order.lines, count) if dice.chance(0.4) else order.lines)
    digits = order.number.removeprefix("PO-")
    slip = f"PO-{digits[:-3]}{dice.choice([digits[-2:], digits[-3] * 2 + digits[-2:]])}"
    slip = dice.choice([slip, f"PO-{digits[0]}{(int(digits[1]) + 7) % 10}{digits[2:]}"])
    rightly = dice.choice([order.number] * 4 + [digits, f"PO{digits}", f"po {digits}"])
    draft.change(po_number=rightly if dice.chance(quote) else dice.choice([None, None, slip]))
    for _ in range(dice.choice([0, 0, 1, 2])):
        items = dice.sample(draft.catalogue, dice.randint(1, min(4, len(draft.catalogue))))
        draft.add_order(items, arrived=arrived and dice.chance(0.5))
    for days in dice.sample(range(20, 300), dice.choice([0, 3, 6])):
        draft.add_past(days, dice.uniform(0.1, 3))


def _pick(draft: Draft) -> tuple[int, Line, Decimal]:
    index = draft.dice.randrange(len(draft.bill.lines))
    line = draft.bill.lines[index]
    return index, line, line.quantity or ZERO


def _part_of(draft: Draft, quantity: Decimal) -> Decimal:
    return Decimal(draft.dice.randint(1, int(quantity) - 1))


def _harmless_difference(draft: Draft) -> None:
    dice, (index, line, quantity) = draft.dice, _pick(draft)
    price = line.unit_price or line.net
    if dice.chance(0.12) and line.net < 1500:
        draft.change_line(index, goods.repriced(line, price=round(price * Decimal("1.006"), 2)))
    elif dice.chance(0.12) and line.unit in ("each", "pcs"):
        size = dice.choice([6, 10, 12, 50])
        boxes = {"unit": f"box of {size}", "unit_price": price * size}
        draft.change_line(index, goods.repriced(line, quantity * size), **boxes)
    elif dice.chance(0.15):
        before = _part_of(draft, quantity)
        draft.change_line(index, goods.repriced(line, quantity - before), billed=before)
    elif dice.chance(0.05):
        draft.add_charge("Discount", -rounded(line.net / 20, "GBP"))


@plot
def three_way_match(draft: Draft) -> None:
    _ordered(draft)
    _harmless_difference(draft)


@plot
def two_way_match(draft: Draft) -> None:
    if draft.dice.chance(0.5):
        draft.catalogue = goods.catalogue(draft.dice, services=True)
    else:
        draft.change_books(limits=replace(draft.books.limits, needs_receipts=False))
    _ordered(draft, arrived=False)
    _harmless_difference(draft)


@plot
def partial_shipment(draft: Draft) -> None:
    _ordered(draft)
    index, line, quantity = _pick(draft)
    if len(draft.bill.lines) > 1 and draft.dice.chance(0.35):
        draft.change_line(index, received=ZERO)
        draft.change(lines=draft.bill.lines[:index] + draft.bill.lines[index + 1 :])
        draft.meant.pop(index)
    else:
        arrived = _part_of(draft, quantity)
        before = _part_of(draft, arrived) if arrived > 1 and draft.dice.chance(0.25) else ZERO
        billed = goods.repriced(line, arrived - before)
        draft.change_line(index, billed, received=arrived, billed=before)


@plot
def multiple_pos(draft: Draft) -> None:
    dice = draft.dice
    items = dice.sample(draft.catalogue, 6)
    orders = [
        draft.add_order(items[start : start + dice.randint(1, 2)], arrived=True)
        for start in (0, 2, 4)[: dice.choice([2, 2, 3])]
    ]
    draft.charge_for(line for order in orders for line in order.lines)
    numbers = [order.number for order in orders]
    draft.change(po_number=dice.choice([", ".join(numbers), "/".join(numbers), numbers[0], None]))


@plot
def credit_note(draft: Draft) -> None:
    if draft.dice.chance(0.5):
        _some_goods(draft)
    else:
        _ordered(draft, quote=1)
        draft.change_order(
            lines=tuple(replace(x, billed=x.quantity) for x in draft.books.orders[0].lines)
        )
        line = draft.bill.lines[0]
        draft.change(lines=(goods.repriced(line, _part_of(draft, line.quantity or ZERO)),))
        del draft.meant[1:]
    draft.change(kind=Kind.CREDIT_NOTE, number=f"CN-{draft.serial}")


@plot
def awaiting_receipt(draft: Draft) -> None:
    _ordered(draft, arrived=draft.dice.chance(0.3))
    draft.change_line(_pick(draft)[0], received=ZERO)


@plot
def price_variance(draft: Draft) -> None:
    _ordered(draft)
    index, line, _ = _pick(draft)
    rise = Decimal(draft.dice.choice([104, 105, 108, 110, 115, 125, 150, 90])) / 100
    draft.change_line(index, goods.repriced(line, price=round((line.unit_price or 0) * rise, 2)))


@plot
def quantity_variance(draft: Draft) -> None:
    _ordered(draft)
    index, _, quantity = _pick(draft)
    draft.change_line(index, received=_part_of(draft, quantity))


@plot
def overbilling(draft: Draft) -> None:
    _ordered(draft)
    index, line, quantity = _pick(draft)
    extra = draft.dice.choice([_part_of(draft, quantity), Decimal(1), quantity])
    if draft.dice.chance(0.5):
        draft.change_line(index, billed=extra)
    else:
        received = quantity + extra * draft.dice.chance(0.3)
        draft.change_line(index, goods.repriced(line, quantity + extra), received=received)


@plot
def unit_mismatch(draft: Draft) -> None:
    _ordered(draft, quote=1)
    (index, line, quantity), size = _pick(draft), draft.dice.choice([6, 10, 12, 24, 100])
    billed = replace(goods.repriced(line, quantity * size), unit="each")
    unit = draft.dice.choice(["box", "case", "pack"])
    draft.change_line(index, billed, unit=unit, unit_price=(line.unit_price or 0) * size)


@plot
def unordered_line(draft: Draft) -> None:
    _ordered(draft)
    if draft.dice.chance(0.3):
        draft.add_charge(draft.dice.choice(["Delivery", "Freight"]), goods.price(draft.dice) + 5)
    else:
        ordered = {line.description for order in draft.books.orders for line in order.lines}
        others = [*draft.catalogue, *goods.catalogue(draft.dice, services=True)]
        draft.charge_for([draft.dice.choice([x for x in others if x.description not in ordered])])


@plot
def po_not_found(draft: Draft) -> None:
    _some_goods(draft)
    draft.change(po_number=f"PO-{draft.dice.randint(700_000, 999_999)}")


@plot
def po_closed(draft: Draft) -> None:
    _ordered(draft, arrived=draft.dice.chance(0.7), quote=1)
    draft.change_order(closed=True)


@plot
def po_supplier_mismatch(draft: Draft) -> None:
    _ordered(draft, arrived=draft.dice.chance(0.7), quote=1)
    draft.change(po_number=draft.books.orders[0].number)
    draft.change_order(is_theirs=False, supplier=draft.name())
    draft.is_known = draft.dice.chance(0.7)


@plot
def currency_mismatch(draft: Draft) -> None:
    _ordered(draft, arrived=draft.dice.chance(0.7))
    draft.change_order(currency=draft.dice.choice(["EUR", "CHF"]))


@plot
def unusual_amount(draft: Draft) -> None:
    _some_goods(draft)
    usual = 1 / draft.dice.uniform(4.5, 30)
    for back in range(1, draft.dice.randint(4, 14)):
        draft.add_past(back * draft.dice.randint(20, 40), usual * draft.dice.uniform(0.7, 1.3))


@plot
def not_a_bill(draft: Draft) -> None:
    _some_goods(draft)
    kind = draft.dice.choice(["statement", "quote", "delivery note"])
    draft.change(kind=Kind.OTHER, other_kind=kind)


# The rest can befall a bill of any kind, so each starts from a draft that has its lines.


@plot
def duplicate(draft: Draft) -> None:
    way = draft.dice.choice(["file", "file", "again", "padded", "history", "receipt"])
    if way == "history":
        draft.add_past(-draft.dice.choice([0, 0, 14, 30]), number=draft.bill.number)
    else:
        draft.add_earlier(same_file=way == "file")
    if way == "padded":
        draft.change(number=f"{draft.prefix}{draft.serial:08}")
    elif way == "receipt" and draft.bill.kind == Kind.INVOICE:
        draft.change(kind=Kind.RECEIPT, po_number=None, addressee=None, iban=None)


@plot
def possible_duplicate(draft: Draft) -> None:
    date = draft.date - dt.timedelta(draft.dice.choice([0, 0, 0, 1, 2]))
    number = draft.number(back=draft.dice.randint(1, 9))
    draft.add_earlier(number=number, date=date, due_date=None)


@plot
def bank_details_changed(draft: Draft) -> None:
    draft.change(iban=draft.iban())


@plot
def new_supplier(draft: Draft) -> None:
    draft.is_known = False


@plot
def already_paid(draft: Draft) -> None:
    way = draft.dice.choice(["till", "till", "stamped", "payment", "deposit"])
    if way == "payment":
        paid_on = draft.date + dt.timedelta(draft.dice.randint(0, 20))
        draft.change_books(payments=(SparePayment(paid_on, draft.printed().total or ZERO),))
    elif way == "deposit":
        draft.change(paid=Decimal(draft.dice.randint(2, 90)) / 100)
    elif way == "stamped" or draft.books.orders:
        draft.change(paid=Decimal(1))
    else:
        draft.change(kind=Kind.RECEIPT, addressee=None, iban=None)


@plot
def wrong_addressee(draft: Draft) -> None:
    sister = draft.dice.choice(["Fenland Wholesale Holdings Ltd", "Fenland Wholesale GmbH"])
    draft.change(addressee=draft.dice.choice([draft.name(), "Fenwick Retail Ltd", sister]))


@plot
def totals_mismatch(draft: Draft) -> None:
    draft.misprint["total"] = Decimal(draft.dice.choice(["0.90", "9", "10", "27", "100"]))


@plot
def tax_mismatch(draft: Draft) -> None:
    share = (Decimal(draft.dice.choice(["17.5", "15", "23", "25"])) - RATE) / 100
    wrong = rounded((draft.printed().net or ZERO) * share, "GBP")
    draft.misprint["tax"] = wrong if abs(wrong) > Decimal("0.2") else Decimal(1)


@plot
def ambiguous_date(draft: Draft) -> None:
    """The month stays, and the books around the bill were made for the day that it had."""
    date = draft.date.replace(
        day=draft.dice.choice([x for x in range(7, 13) if x != draft.date.month])
    )
    draft.change(date=date, other_date=date.replace(month=date.day, day=date.month))


@plot
def locked_period(draft: Draft) -> None:
    date = LOCK_DATE - dt.timedelta(draft.dice.randint(0, 90))
    orders = (replace(order, date=order.date - (draft.date - date)) for order in draft.books.orders)
    draft.change_books(orders=tuple(orders))
    draft.change(date=date)
