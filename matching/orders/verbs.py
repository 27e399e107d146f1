"""The verbs that make and change orders. Each is safe to repeat."""

import datetime as dt
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from django.db import transaction
from django.db.models import Q

from invoices.bills import MOST_LINES
from invoices.chart import Chart
from invoices.content import LineContent
from invoices.models import Supplier
from invoices.money import ZERO
from invoices.names import number_key
from matching.checks.units import is_service
from matching.models import Order, OrderLine
from matching.orders.quantities import mark_billed_in_full
from matching.rechecking import orders_changed
from tenants import audit
from tenants.businesses import take_turn
from tenants.models import Business, Member
from tenants.refusals import Refusal

ORDER_FIELDS = ("number", "date", "supplier_id", "currency", "closed", "ledger_id")
LINE_FIELDS = (
    *("description", "quantity", "unit_price", "sku", "unit", "is_service", "billed_elsewhere"),
    *("account_id", "tax_code_id", "tracking_ids", "ledger_id"),
)


@dataclass(frozen=True, kw_only=True)
class LineDetails:
    """None leaves a value as it is. A line is known again by an id, or else by code and wording."""

    description: str
    quantity: Decimal
    unit_price: Decimal
    sku: str | None = None
    unit: str | None = None
    is_service: bool | None = None
    billed_elsewhere: Decimal | None = None
    # Zero clears either.
    account_id: int | None = None
    tax_code_id: int | None = None
    tracking_ids: Sequence[int] | None = None
    ledger_id: str | None = None
    id: int | None = None


@dataclass(frozen=True, kw_only=True)
class OrderDetails:
    """None leaves a value as it is. An order is known again by an id, or else by its number."""

    number: str
    date: dt.date
    supplier_id: int
    currency: str
    lines: Sequence[LineDetails]
    closed: bool | None = None
    ledger_id: str | None = None
    id: int | None = None


@dataclass
class Saved:
    orders: list[Order] = field(default_factory=list)
    added: list[Order] = field(default_factory=list)
    changed: list[Order] = field(default_factory=list)


@transaction.atomic
def add_order(*, business: Business, details: OrderDetails, by: Member | None) -> Order:
    """Unlike the others, this refuses a number that is already in use."""
    take_turn(business)
    if Order.objects.filter(business=business, number__iexact=details.number).exists():
        raise Refusal(f"There is already an order {details.number}.")
    return save_order(business=business, details=details, by=by)


@transaction.atomic
def save_order(*, business: Business, details: OrderDetails, by: Member | None) -> Order:
    saved = save_orders(business=business, orders=[details], by=by)
    for order in saved.added:
        audit.record("added order", order, by=by, after=_in_words(order, list(order.lines.all())))
    return saved.orders[0]


@transaction.atomic
def save_orders(
    *, business: Business, orders: Sequence[OrderDetails], by: Member | None, whole: bool = True
) -> Saved:
    """Adds orders or brings them up to date. Unless `whole`, lines that are not given stay."""
    take_turn(business)
    _check(business, orders)
    saved, new_lines = Saved(), []
    is_first = not Order.objects.filter(business=business).exists()
    for details, order in zip(orders, _on_file(business, orders), strict=True):
        if order is None:
            order = _filled(Order(business=business), details)
            saved.added.append(order)
            new_lines += [_new_line(order, each, n) for n, each in enumerate(details.lines, 1)]
        elif _update(order, details, by=by, whole=whole):
            saved.changed.append(order)
        saved.orders.append(order)
    Order.objects.bulk_create(saved.added, batch_size=2000)
    OrderLine.objects.bulk_create(new_lines, batch_size=2000)
    if touched := saved.added + saved.changed:
        begun = {line.order.pk for line in new_lines if line.billed_elsewhere}
        mark_billed_in_full(begun | {order.pk for order in saved.changed})
        orders_changed(business, touched, affects_all=is_first)
    return saved


@transaction.atomic
def set_closed(order: Order, *, closed: bool, by: Member | None) -> None:
    take_turn(order.business)
    if Order.objects.filter(pk=order.pk, closed=not closed).update(closed=closed):
        audit.record("closed order" if closed else "reopened order", order, by=by)
        orders_changed(order.business, [order])


def _check(business: Business, orders: Sequence[OrderDetails]) -> None:
    chart = Chart.of(business)
    suppliers = set(Supplier.objects.filter(business=business).values_list("pk", flat=True))
    seen = set()
    for order in orders:
        if not number_key(order.number):
            raise Refusal("An order needs a number, with a letter or a digit in it.")
        if (identity := order.ledger_id or order.number.casefold()) in seen:
            raise Refusal(f"Order {order.number} is given twice.")
        seen.add(identity)
        if order.supplier_id not in suppliers:
            raise Refusal(f"The supplier of order {order.number} is not one of this business's.")
        if len(order.lines) > MOST_LINES:
            raise Refusal(f"Order {order.number} has more than the limit of {MOST_LINES:,} lines.")
        for line in order.lines:
            coded = LineContent(
                description="",
                net=ZERO,
                account_id=line.account_id or None,
                tax_code_id=line.tax_code_id or None,
                tracking_ids=tuple(line.tracking_ids or ()),
            )
            if not chart.knows(coded):
                raise Refusal(
                    f"Order {order.number} is coded to something that this business does not have."
                )


def _on_file(business: Business, orders: Sequence[OrderDetails]) -> list[Order | None]:
    known = (
        Order.objects.filter(
            Q(number_key__in={number_key(each.number) for each in orders})
            | Q(ledger_id__in={each.ledger_id for each in orders if each.ledger_id})
            | Q(pk__in={each.id for each in orders if each.id}),
            business=business,
        )
        .select_related("supplier")
        .prefetch_related("lines")
    )
    by_id = {each.pk: each for each in known}
    by_ledger_id = {each.ledger_id: each for each in known if each.ledger_id}
    by_number = {each.number.casefold(): each for each in known}
    found = []
    for details in orders:
        order = by_id.get(details.id or 0) or by_ledger_id.get(details.ledger_id or "")
        namesake = by_number.pop(details.number.casefold(), None)
        if details.id and namesake not in (None, order):
            raise Refusal(f"There is already an order {details.number}.")
        # A ledger may use one number twice, but it takes over an order that was typed in.
        if not order and namesake and not (details.ledger_id and namesake.ledger_id):
            order = namesake
        found.append(order)
    return found


def _filled(order: Order, details: OrderDetails) -> Order:
    _copy(details, order, ORDER_FIELDS)
    order.number_key = number_key(order.number)
    return order


def _new_line(order: Order, details: LineDetails, position: int) -> OrderLine:
    line = OrderLine(business_id=order.business_id, order=order, position=position)
    line.is_service = details.unit_price < 0 or is_service(details.description, details.unit or "")
    _copy(details, line, LINE_FIELDS)
    return line


def _copy(source: object, row: object, names: Sequence[str]) -> None:
    for name in names:
        if (value := getattr(source, name)) is not None:
            value = list(value) if name == "tracking_ids" else value
            setattr(row, name, (value or None) if name in ("account_id", "tax_code_id") else value)


def _update(order: Order, details: OrderDetails, *, by: Member | None, whole: bool) -> bool:
    lines = list(order.lines.all())
    order.refresh_from_db(fields=["lines"])  # Forgets the prefetched lines, which may now change.
    before, left = _in_words(order, lines), {line.pk: line for line in lines}
    new: list[OrderLine] = []
    last = max((line.position for line in lines), default=0)
    for given, line in zip(details.lines, _lines_on_file(lines, details.lines), strict=True):
        if line:
            _copy(given, left.pop(line.pk), LINE_FIELDS)
        else:
            new.append(_new_line(order, given, last + len(new) + 1))
    for line in left.values() if whole else ():
        # What has been received or billed on a dropped line is still a fact.
        line.quantity = ZERO
        if not line.receipts.exists() and not line.links.standing().exists():
            lines.remove(line)
            line.delete()
    after = _in_words(_filled(order, details), lines + new)
    if after == before:
        return False
    order.save()
    OrderLine.objects.bulk_update(lines, LINE_FIELDS, batch_size=200)
    OrderLine.objects.bulk_create(new)
    audit.record("changed order", order, by=by, before=before, after=after)
    return True


def _lines_on_file(lines: list[OrderLine], given: Sequence[LineDetails]) -> list[OrderLine | None]:
    by_id = {line.pk: line for line in lines}
    by_ledger_id = {line.ledger_id: line for line in lines if line.ledger_id}
    found = [by_id.get(each.id or 0) or by_ledger_id.get(each.ledger_id or "") for each in given]
    taken = {line.pk for line in found if line}
    for name in ("sku", "description"):
        spare: dict[str, list[OrderLine]] = defaultdict(list)
        for line in lines:
            if line.pk not in taken:
                spare[getattr(line, name).casefold()].append(line)
        for index, each in enumerate(given):
            wording = (getattr(each, name) or "").casefold()
            fitting = (x for x in spare[wording] if x.pk not in taken and _may_be(x, each))
            if wording and not found[index] and (same := next(fitting, None)):
                found[index] = same
                taken.add(same.pk)
    return found


def _may_be(line: OrderLine, given: LineDetails) -> bool:
    other_code = line.sku and given.sku and line.sku.casefold() != given.sku.casefold()
    return not other_code and not (line.ledger_id and given.ledger_id)


def _in_words(order: Order, lines: Sequence[OrderLine]) -> dict[str, object]:
    words = {name.replace("_", " "): getattr(order, name) for name in ORDER_FIELDS}
    for line in lines:
        for name in LINE_FIELDS:
            words[f"line {line.position} {name.replace('_', ' ')}"] = getattr(line, name) or None
    return words
