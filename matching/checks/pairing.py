"""Which line of which order each line of a bill is for."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from invoices.content import BillContent, LineContent
from invoices.money import ZERO
from invoices.names import digits_of
from invoices.reading.values import Kind
from matching.checks.books import KnownOrder, OpenLine
from matching.checks.units import conversions, meanings
from matching.checks.wording import Matrix, sameness

SURELY_THE_SAME = 0.6
# This much likeness is enough if the price agrees too.
PERHAPS_THE_SAME = 0.3
# What it costs a billed line to share an order line with another, as two batches of one item do.
SHARING = 0.2
OUTDONE = 0.25
CLOSE = Decimal("0.02")


@dataclass(frozen=True, slots=True)
class Pair:
    position: int
    billed: LineContent
    order: KnownOrder
    line: OpenLine
    # In the order line's unit.
    quantity: Decimal
    net: Decimal
    sameness: float = 1.0
    units_clash: bool = False


class Grid:
    """A row for each line that a bill charges for, and a column for each line of some orders."""

    def __init__(self, bill: BillContent, orders: Sequence[KnownOrder]) -> None:
        self.rows = [(n, line) for n, line in enumerate(bill.lines, 1) if line.net > 0]
        self.columns = [(order, line) for order in orders for line in order.lines]
        self.is_credit = bill.kind == Kind.CREDIT_NOTE
        self.order_ids = np.array([order.id for order, _ in self.columns])
        self.sameness: Matrix = np.zeros((len(self.rows), len(self.columns)), np.float32)
        self.score = self.sameness.copy()
        # Whether the wording says that these are the same goods, and whether the figures agree too.
        self.named = self.agreed = self.sameness > 0
        if self.sameness.size:
            self._fill()

    def _fill(self) -> None:
        billed, ordered = [line for _, line in self.rows], [line for _, line in self.columns]
        self.sameness = sameness(billed, ordered)
        net = _floats(line.net for line in billed)[:, None]
        quantity = _floats(line.quantity or ZERO for line in billed)[:, None]
        price = _floats(line.unit_price for line in ordered)
        left = _floats(line.billed if self.is_credit else line.left for line in ordered)
        waiting = _floats(-line.waiting if self.is_credit else line.waiting for line in ordered)

        def is_all_of(amount: NDArray[np.float64]) -> NDArray[np.bool_]:
            return np.where(amount > 0, (quantity == amount) | _close(net, amount * price), False)

        same_price = _close(net, quantity * price) | _close(net, left * price)
        same_price |= _close(net, waiting * price)
        fits = (left > 0) & (net <= left * price * 1.02 + 0.01)
        exact = np.maximum(is_all_of(waiting), 0.7 * is_all_of(left))
        self.named = (self.sameness >= SURELY_THE_SAME) | (
            (self.sameness >= PERHAPS_THE_SAME) & same_price
        )
        # Blue chairs are much like black ones, but not when black ones are billed too.
        is_anothers = self.sameness < self.sameness.max(axis=0) - OUTDONE
        surest = (self.sameness * (same_price & fits)).max(axis=1, keepdims=True)
        is_anothers |= (self.sameness < surest - OUTDONE) & (exact == 0)
        self.named &= ~is_anothers
        self.agreed = self.named & same_price & fits
        by_figures = same_price & (exact > 0) & (quantity > 0) & _close(net, quantity * price)
        merit = self.sameness + 0.3 * same_price + 0.25 * exact + 0.1 * fits + 0.05 * (left > 0)
        merit += 0.05 * (quantity <= waiting)
        self.score = np.where(self.named | (by_figures & ~is_anothers), merit, 0).astype(np.float32)
        self._keep_lines_to_their_orders()

    def _keep_lines_to_their_orders(self) -> None:
        numbers = np.array([digits_of(order.number) for order, _ in self.columns])
        for row, (_, line) in enumerate(self.rows):
            if line.po_number and (its := numbers == digits_of(line.po_number)).any():
                self.score[row, ~its] = self.named[row, ~its] = self.agreed[row, ~its] = False

    def of(self, orders: Iterable[KnownOrder]) -> NDArray[np.bool_]:
        """Picks out these orders' columns."""
        return np.isin(self.order_ids, [order.id for order in orders])

    def pairs(self, orders: Sequence[KnownOrder], chosen: Mapping[int, int | None]) -> list[Pair]:
        """The best assignment as a whole, around the pairs that a reviewer has chosen."""
        column_of = {line.id: column for column, (_, line) in enumerate(self.columns)}
        pinned = {
            row: column_of[line_id]
            for row, (position, _) in enumerate(self.rows)
            if (line_id := chosen.get(position)) in column_of and line_id
        }
        score = self.score * self.of(orders)
        score[[position in chosen for position, _ in self.rows]] = 0
        found = _assign(score, taken=list(pinned.values()))
        spare = self.of(orders)
        spare[[*found.values(), *pinned.values()]] = False
        pairs = [replace(self._pair(row, column), sameness=1) for row, column in pinned.items()]
        for row, column in found.items():
            pairs += self._spilled(row, column, spare)
        return sorted(pairs, key=lambda pair: pair.position)

    def _pair(self, row: int, column: int) -> Pair:
        (position, billed), (order, line) = self.rows[row], self.columns[column]
        quantity, clash = _in_order_units(billed, line)
        alike = float(self.sameness[row, column]) if billed.description or billed.sku else 1.0
        return Pair(position, billed, order, line, quantity, billed.net, alike, clash)

    def _spilled(self, row: int, column: int, spare: NDArray[np.bool_]) -> Iterator[Pair]:
        """One billed line may cover the same goods on several order lines."""
        pair = self._pair(row, column)
        if pair.quantity > pair.line.left and not self.is_credit:
            same = self.sameness[row] >= max(SURELY_THE_SAME, self.sameness[row, column] - 0.01)
            for other in np.flatnonzero(spare & same & (self.score[row] > 0)).tolist():
                order, line = self.columns[other]
                room = pair.line.left
                if 0 < room < pair.quantity and line.left > 0 and line.unit == pair.line.unit:
                    spare[other], net = False, pair.net * room / pair.quantity
                    yield replace(pair, quantity=room, net=net)
                    rest = pair.quantity - room
                    pair = replace(pair, order=order, line=line, quantity=rest, net=pair.net - net)
        yield pair


def _assign(score: Matrix, *, taken: list[int]) -> dict[int, int]:
    """Each row also has a column of its own, which stands for sharing its best order line."""
    if not score.any():
        return {}
    best, count = score.argmax(axis=1), score.shape[1]
    sharing = np.diag(np.maximum(score.max(axis=1) - SHARING, 1e-4))
    options = np.hstack([score, sharing])
    options[:, taken] = 0
    found = {}
    for row, column in zip(*linear_sum_assignment(options, maximize=True), strict=True):
        column = column if column < count and options[row, column] else best[row]
        if score[row, column]:
            found[int(row)] = int(column)
    return found


def _floats(figures: Iterable[Decimal]) -> NDArray[np.float64]:
    return np.array([float(each) for each in figures])


def _close(one: NDArray[np.float64], other: NDArray[np.float64]) -> NDArray[np.bool_]:
    return np.abs(one - other) <= float(CLOSE) * other + 0.006


def _in_order_units(billed: LineContent, line: OpenLine) -> tuple[Decimal, bool]:
    """The quantity billed, and whether the units clash, in which case it goes by value."""
    quantity = abs(
        billed.quantity or (billed.unit_price and billed.net / billed.unit_price) or ZERO
    )
    if line.unit_price <= 0:
        return quantity or line.quantity, False
    worth = billed.net / line.unit_price
    whole = worth.to_integral_value()
    by_value = whole if abs(worth - whole) <= CLOSE * whole else round(worth, 6)
    is_stage = line.is_service and quantity == 1 and line.quantity == 1 and worth < Decimal("0.9")
    is_sum = line.is_service and quantity == 1 and not billed.unit and worth == whole
    if not quantity and by_value != whole and not line.is_service and line.quantity % 1 == 0:
        # Whole things were ordered, so it is the price that is off.
        return next(
            each for each in (line.waiting, line.left, whole, Decimal(1)) if each > 0
        ), False
    if not quantity or is_stage or is_sum:
        return by_value, False
    factors = conversions(
        meanings(billed.unit, billed.description), meanings(line.unit, line.description)
    )
    if not factors:
        return by_value, True
    # Where a unit can be read in two ways, the price says which.
    quantity = min((quantity * each for each in factors), key=lambda x: max(x / worth, worth / x))
    pack = max(quantity / worth, worth / quantity)
    if pack > 3 and abs(pack - round(pack)) <= pack / 200 and not (billed.unit and line.unit):
        return by_value, True
    return round(quantity, 6).normalize() + 0, False
