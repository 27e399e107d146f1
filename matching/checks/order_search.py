"""Which orders a bill is for, whether or not it quotes them rightly."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import OSA

from invoices.content import BillContent
from invoices.money import ZERO
from invoices.names import digits_of, number_key, unsmudged
from invoices.reading.values import Kind
from matching.checks.books import Books, KnownOrder
from matching.checks.order_numbers import quoted_numbers
from matching.checks.pairing import Grid
from matching.checks.units import CARRIAGE

# How much better one order must fit than the next to be taken without asking.
MARGIN = 0.04
# Orders are sometimes written up after the goods have been sent for.
BACKDATING = dt.timedelta(7)
PLAINLY_THE_SAME = 0.9


@dataclass
class Search:
    orders: list[KnownOrder] = field(default_factory=list)
    # For an order that is not rightly quoted, by its id: what was quoted instead, if anything.
    inferred: dict[int, str] = field(default_factory=dict)
    # Quoted numbers that no order has, and that are no slip for one that was found.
    unknown: list[str] = field(default_factory=list)
    # Orders that might be the one, where that cannot be settled.
    rivals: list[KnownOrder] = field(default_factory=list)
    # A closed or fully billed order for the same goods, where no open one fits.
    spent: KnownOrder | None = None


def find_orders(bill: BillContent, books: Books, grid: Grid) -> Search:
    search = Search()
    pinned = set(books.pairings.values())
    search.orders = [x for x in books.orders if any(line.id in pinned for line in x.lines)]
    for number in _numbers(bill, books.orders):
        order = _named(number, books.orders)
        meant = order and _meant_instead(order, number, bill, books, grid)
        if meant:
            search.inferred[meant.id] = number
        if order is None:
            search.unknown.append(number)
        elif (meant or order) not in search.orders:
            search.orders.append(meant or order)
    if bill.kind != Kind.RECEIPT:
        _infer(search, bill, books, grid)
    for order in search.orders:
        if slip := next((x for x in search.unknown if is_slip(x, order.number)), None):
            search.unknown.remove(slip)
            search.inferred[order.id] = slip
    return search


def is_slip(typed: str, number: str) -> bool:
    """One digit wrong, missing, doubled, or swapped with the next."""
    keys, digits = (
        (each(unsmudged(typed)), each(unsmudged(number))) for each in (number_key, digits_of)
    )
    return OSA.distance(*keys) <= 1 or (len(digits[1]) >= 3 and OSA.distance(*digits) <= 1)


def has_no_items(bill: BillContent) -> bool:
    return not any(line.description or line.sku or line.quantity for line in bill.lines)


def open_values(order: KnownOrder) -> tuple[Decimal, Decimal]:
    """What is received and not billed, and what is ordered and not billed."""
    return (
        sum((max(line.waiting, ZERO) * line.unit_price for line in order.lines), ZERO),
        sum((max(line.left, ZERO) * line.unit_price for line in order.lines), ZERO),
    )


def _numbers(bill: BillContent, orders: Sequence[KnownOrder]) -> Iterator[str]:
    """A field that is not one order's number may list several. One with no digit is a remark."""
    for whole, parts in quoted_numbers(bill).items():
        if _named(whole, orders):
            yield whole
        elif any(_named(part, orders) for part in parts):
            yield from parts
        elif digits_of(whole):
            yield whole


def _named(number: str, orders: Sequence[KnownOrder]) -> KnownOrder | None:
    """A supplier may leave off the prefix of its own order's number, or add one."""
    if not any(number_key(each.number) == number_key(number) for each in orders):
        number = unsmudged(number)
    key, digits = number_key(number), digits_of(number)
    exact = [each for each in orders if number_key(each.number) == key]
    bare = [
        each
        for each in orders
        if each.is_theirs
        and digits_of(each.number) == digits
        and digits in (key, number_key(each.number))
    ]
    found = [each for each in exact if each.is_theirs] or (bare if len(bare) == 1 else exact)
    return min(found, key=lambda x: (x.number != number, x.closed, -x.id), default=None)


def _meant_instead(
    named: KnownOrder, number: str, bill: BillContent, books: Books, grid: Grid
) -> KnownOrder | None:
    """Numbers run in sequence, so a slip often lands on another real order."""
    if grid.named[:, grid.of([named])].any():
        return None
    fitting = [
        order
        for order in _open(bill, books)
        if is_slip(number, order.number) and grid.agreed[:, grid.of([order])].any(axis=1).all()
    ]
    return fitting[0] if len(fitting) == 1 and grid.rows else None


def _open(bill: BillContent, books: Books) -> list[KnownOrder]:
    return [
        order
        for order in _placed_in_time(bill, books)
        if bill.kind == Kind.CREDIT_NOTE
        or (not order.closed and any(line.left > 0 for line in order.lines))
    ]


def _placed_in_time(bill: BillContent, books: Books) -> list[KnownOrder]:
    latest = max(filter(None, [bill.date, bill.other_date]), default=dt.date.max)
    return [each for each in books.orders if each.is_theirs and latest - each.date >= -BACKDATING]


def _infer(search: Search, bill: BillContent, books: Books, grid: Grid) -> None:
    """Adds the order that best covers the lines still without one, until none does."""
    if has_no_items(bill):
        if not search.orders and not books.pairings:
            _infer_from_value(search, bill, _open(bill, books))
        return
    free = np.array([position not in books.pairings for position, _ in grid.rows], dtype=bool)
    while (rows := free & ~grid.named[:, grid.of(search.orders)].any(axis=1)).any():
        others = [order for order in _open(bill, books) if order not in search.orders]
        fits = {each.id: _fit(each, rows, search, grid) for each in others}
        ranked = sorted((each for each in others if fits[each.id]), key=lambda x: -fits[x.id])
        covered = {x.id: rows & grid.named[:, grid.of([x])].any(axis=1) for x in ranked}
        tied = [
            each
            for each in ranked
            if fits[ranked[0].id] - fits[each.id] < MARGIN
            and (covered[each.id] & covered[ranked[0].id]).any()
        ]
        if len(tied) != 1:
            search.rivals = tied
            break
        search.orders.append(tied[0])
        search.inferred[tied[0].id] = ""
    if not search.orders and not search.rivals and free.any():
        placed = _placed_in_time(bill, books)
        search.spent = next(
            (each for each in placed if _covers(each, free, grid.named, grid)), None
        )
        if not search.spent and not grid.is_credit:
            search.rivals = [x for x in _open(bill, books) if _shares_goods(x, free, grid)]


def _shares_goods(order: KnownOrder, rows: NDArray[np.bool_], grid: Grid) -> bool:
    """Dearer lines beside it must not hide one that is on order, at other figures."""
    goods = [not CARRIAGE.fullmatch(line.description.strip()) for line in order.lines]
    return bool((grid.sameness[rows][:, grid.of([order])][:, goods] >= PLAINLY_THE_SAME).any())


def _fit(order: KnownOrder, rows: NDArray[np.bool_], search: Search, grid: Grid) -> float:
    """Wording alone finds a bill's first order. A further one must agree in its figures too."""
    columns = grid.of([order])
    by_wording = not search.orders and not grid.is_credit and _covers(order, rows, grid.named, grid)
    if not by_wording and not grid.agreed[rows][:, columns].any():
        return 0
    best = (grid.score * grid.named)[rows][:, columns].max(axis=1)
    slipped = any(is_slip(number, order.number) for number in search.unknown)
    # A sum, so that one telling line settles it however many others are alike.
    return float(best.sum()) + 0.15 * slipped


def _covers(
    order: KnownOrder, rows: NDArray[np.bool_], marks: NDArray[np.bool_], grid: Grid
) -> bool:
    """Whether the order has at least half of these lines, by value."""
    values = np.array([float(line.net) for _, line in grid.rows]) * rows
    return bool(values[marks[:, grid.of([order])].any(axis=1)].sum() * 2 >= values.sum())


def _infer_from_value(search: Search, bill: BillContent, orders: list[KnownOrder]) -> None:
    equal = [
        order
        for order in orders
        if any(abs(value - bill.lines_net) <= bill.leeway for value in open_values(order))
    ]
    if len(equal) == 1:
        search.orders, search.inferred = equal, {equal[0].id: ""}
    else:
        search.rivals = equal or orders
