"""Chooses which rows are lines, charges and discounts, so that they add up where they can."""

import math
from collections.abc import Collection, Sequence
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from invoices.reading.fields.candidates import Role
from invoices.reading.fields.scores import Pick, ScoredPage, picks

ZERO = Decimal(0)
# How far, in log-odds, arithmetic may overrule the ranker.
MOST_SURPRISE = 9.0
DOUBTFUL_ROWS, BEAM = 20, 80


class Item(NamedTuple):
    role: Role
    pick: Pick
    amount: Decimal


class _Option(NamedTuple):
    cost: float
    item: Item | None

    @property
    def amount(self) -> Decimal:
        return self.item.amount if self.item else ZERO


class Itemiser:
    """Amounts have the sign that makes the lines positive, so a credit note's all flip together."""

    def __init__(self, pages: Sequence[ScoredPage]) -> None:
        taxes = {pick.row for pick in picks(pages, Role.BAND_TAX, 0.9)}
        lines = [pick for pick in picks(pages, Role.LINE_AMOUNT, 0.002) if pick.row not in taxes]
        balance = sum(pick.probability * float(pick.candidate.amount or 0) for pick in lines)
        self.sign = -1 if balance < 0 else 1
        rows: dict[tuple[int, int], list[Item]] = {}
        for pick in lines:
            rows.setdefault(pick.row, []).append(self._item(Role.LINE_AMOUNT, pick))
        for role in (Role.CHARGE, Role.DISCOUNT):
            for pick in picks(pages, role, 0.002):
                if pick.candidate.amount:
                    rows.setdefault(pick.row, []).append(self._item(role, pick))
        self.rows = [self._options(items) for _, items in sorted(rows.items())]
        self.likeliest = [options[0].item for options in self.rows if options[0].item]

    def _item(self, role: Role, pick: Pick) -> Item:
        printed = pick.candidate.amount or ZERO
        return Item(role, pick, -abs(printed) if role is Role.DISCOUNT else printed * self.sign)

    @staticmethod
    def _options(items: list[Item]) -> list[_Option]:
        options = [
            _Option(0.0, None),
            *(_Option(-math.log(each.pick.odds), each) for each in items),
        ]
        options.sort(key=lambda option: option.cost)
        return [option._replace(cost=option.cost - options[0].cost) for option in options]

    def adding_up_to(self, *targets: Decimal) -> list[Item] | None:
        """The likeliest items, with at least one line, whose sum is one of the targets."""
        if _has_line(self.likeliest) and total_of(self.likeliest) in targets:
            return self.likeliest
        if run := next(filter(_has_line, self._runs(targets)), None):
            return run
        columns = (each for each in self._other_columns() if total_of(each) in targets)
        return self._search(targets) or next(filter(_has_line, columns), None)

    def _other_columns(self) -> list[list[Item]]:
        """The same rows, read from the column to the left or right of the likeliest."""

        def shifted(item: Item, step: int) -> Item:
            page, row = item.pick.page, item.pick.candidate.cell.row
            place = item.pick.place + step
            while 0 <= place < len(page.candidates) and page.candidates[place].cell.row == row:
                amount = page.candidates[place].amount
                if amount is not None and amount.as_tuple().exponent == -2:
                    return self._item(item.role, Pick(page, place, item.pick.odds))
                place += step
            return item

        def column(items: list[Item], step: int) -> list[Item]:
            return [
                shifted(each, step) if each.role is Role.LINE_AMOUNT else each for each in items
            ]

        left = column(self.likeliest, -1)
        return [column(self.likeliest, 1), left, column(left, -1)]

    def _runs(self, targets: Collection[Decimal]) -> list[list[Item]]:
        """A summary or a second copy lists the charges again, well before or after the lines."""
        items, whole, so_far, runs = self.likeliest, total_of(self.likeliest), ZERO, []
        for cut, (item, following) in enumerate(pairwise(items), 1):
            so_far += item.amount
            (page, row), (next_page, next_row) = item.pick.row, following.pick.row
            if page != next_page or next_row - row > 2:
                runs += [items[:cut]] if so_far in targets else []
                runs += [items[cut:]] if whole - so_far in targets else []
        return sorted(runs, key=len, reverse=True)

    def _search(self, targets: Collection[Decimal]) -> list[Item] | None:
        doubtful = sorted(range(len(self.rows)), key=lambda row: self.rows[row][1].cost)
        states: dict[Decimal, tuple[float, tuple[tuple[int, _Option], ...]]]
        states = {total_of(self.likeliest): (0.0, ())}
        for row in doubtful[:DOUBTFUL_ROWS]:
            first, *others = self.rows[row]
            for amount, (cost, changes) in list(states.items()):
                for option in others:
                    moved, dearer = amount + option.amount - first.amount, cost + option.cost + 0.5
                    if dearer < states.get(moved, (MOST_SURPRISE,))[0]:
                        states[moved] = dearer, (*changes, (row, option))
            if len(states) > 2 * BEAM:
                kept = sorted(
                    states.items(), key=lambda state: (state[0] not in targets, state[1][0])
                )
                states = dict(kept[:BEAM])
        reached = [states[target] for target in targets if target in states]
        for _, changes in sorted(reached, key=lambda state: state[0]):
            chosen = dict(changes)
            options = (chosen.get(row, each[0]) for row, each in enumerate(self.rows))
            if _has_line(items := [option.item for option in options if option.item]):
                return items
        return None


def _has_line(items: list[Item]) -> bool:
    return any(item.role is Role.LINE_AMOUNT for item in items)


def total_of(items: Sequence[Item]) -> Decimal:
    return sum((item.amount for item in items), ZERO)
