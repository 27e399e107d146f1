"""Three bodies of past lines, and what each says for the accounts that a new line might go to.

Each weighs its lines in several ways. An account's feature is its share of one of those weights.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Prefix
from rapidfuzz.fuzz import token_sort_ratio
from rapidfuzz.process import cdist

from autopilot.coding.entries import Entry, plain
from autopilot.coding.history import Neighbour, PastLine
from invoices.embeddings import LENGTH, Vector

Array = NDArray[Any]
TINY = 1e-12
NEVER = 9999


class Testimony(NamedTuple):
    # A row for each feature, and a column for each of the witness's accounts.
    by_account: Array
    # Features of the line, whichever the account.
    overall: list[float]
    # How much each of the witness's lines counts.
    weights: Array


class Witness:
    """Its lines are grouped by account, so that one call sums or maximises over each."""

    def __init__(self, lines: Sequence[PastLine]) -> None:
        self.booked_to = np.array([line.account_id for line in lines])
        self.order = self.booked_to.argsort(kind="stable")
        self.lines = [lines[index] for index in self.order.tolist()]
        grouped = self.booked_to[self.order]
        self.starts = np.flatnonzero(np.concatenate(([True], grouped[1:] != grouped[:-1])))
        self.accounts: list[int] = grouped[self.starts].tolist()
        self.column = {account: index for index, account in enumerate(self.accounts)}
        net = self.each("net")
        self.size, self.is_credit = np.log1p(np.abs(net)), net < 0

    @cached_property
    def has_more_than_accounts(self) -> bool:
        return any(line.tax_code_id or line.tracking_ids for line in self.lines)

    @cached_property
    def bills(self) -> dict[int, list[PastLine]]:
        bills = defaultdict(list)
        for line in self.lines:
            bills[line.bill_id].append(line)
        return bills

    def span(self, account_id: int) -> slice:
        at = self.column[account_id]
        return slice(self.starts[at], self.starts[at + 1] if at + 1 < len(self.starts) else None)

    def each(self, field: str) -> Array:
        return np.array(list(map(itemgetter(PastLine._fields.index(field)), self.lines)))

    def sums(self, *weights: Array) -> Array:
        return np.add.reduceat(np.array(weights), self.starts, axis=1)

    def highest(self, *values: Array) -> Array:
        return np.maximum.reduceat(np.array(values), self.starts, axis=1)

    def gap(self, net: float) -> Array:
        """How far each line's amount is from this one, as a logarithm."""
        gap: Array = np.abs(self.size - math.log1p(abs(net)))
        return gap


class SupplierLines(Witness):
    """How this supplier's bills have been coded."""

    BY_ACCOUNT = (
        *("share", "share_ever", "share_last_bills", "share_last_days", "share_lately"),
        *("share_same_amount", "share_close_amount", "share_near_amount", "share_like_amount"),
        *("share_like_wording", "share_same_wording", "share_like_reference"),
        *("share_same_place", "share_same_length", "weight", "uses", "same_amount_weight"),
        *("freshness", "bills_ago", "amount_closeness", "wording", "reference", "best_weight"),
        *("under_highest", "over_lowest", "first_used", "same_amount_freshness"),
        *("amount_shortfall", "wording_shortfall", "reference_shortfall"),
    )
    OVERALL = (
        *("bills", "days", "accounts", "streak_bills", "streak_days", "changes", "late_changes"),
        *(
            "days_since",
            "total_weight",
            "same_amounts",
            "closest",
            "best_wording",
            "best_reference",
        ),
    )

    def __init__(self, lines: Sequence[PastLine], day: int) -> None:
        super().__init__(lines)
        days = np.array([line.day for line in lines])
        bills_ago, days_ago = _runs(np.array([line.bill_id for line in lines])), _runs(days)
        changed = self.booked_to[1:] != self.booked_to[:-1]
        at = int(changed.argmax()) + 1 if changed.any() else None
        self.age = np.abs(day - days[self.order])
        self.record = [
            bills_ago[-1] + 1,
            days_ago[-1] + 1,
            len(self.accounts),
            bills_ago[at] if at else bills_ago[-1] + 1,
            days_ago[at] if at else days_ago[-1] + 1,
            *(part.sum() / len(part) if len(part) else np.nan for part in (changed, changed[:10])),
            self.age.min(),
        ]
        self.bills_ago, days_ago = bills_ago[self.order], days_ago[self.order]
        # Time is counted in the supplier's own billing days, so a yearly one fades no faster.
        self.lately = 1 / (1 + days_ago / 2)
        self.by_time = np.ones(len(lines)), 0.5**self.bills_ago, 0.5 ** (days_ago / 3), self.lately
        self.positions, self.lengths = self.each("position"), self.each("line_count")
        self.wordings = [line.wording for line in self.lines]
        self.references = [line.reference for line in self.lines]

    def on(self, entry: Entry, position: int) -> Testimony:
        line, lately = entry.lines[position - 1], self.lately
        gap, size = self.gap(line.net), math.log1p(abs(line.net))
        same, near = gap < 1e-9, _bell(gap, 0.3)
        wording = _alike(line.description, self.wordings, token_sort_ratio, 100)
        reference = _alike(entry.reference, self.references, Prefix.normalized_similarity, 1)
        worded, numbered = np.exp(6 * (wording - 1)), np.exp(4 * (reference - reference.max()))
        same_length = self.lengths == len(entry.lines)
        same_place = same_length & (self.positions == position)
        weights = lately * (0.1 + near + 4 * same) * (0.01 + worded) * (0.3 + numbered)
        weights *= (1 + same_place) * (1 + (self.is_credit == (line.net < 0))) / 4

        sums = self.sums(
            *(weights, *self.by_time, same * lately),
            *(_bell(gap, 0.03) * lately, near * lately, _bell(gap, 1) * lately),
            *(worded * lately, worded**3, numbered * lately),
            *(same_place * lately, same_length * lately),
        )
        best = self.highest(
            *(-self.age, -self.bills_ago, -gap, wording, reference, weights),
            *(self.size - size, size - self.size, self.age, np.where(same, -self.age, -NEVER)),
        )
        totals, tops = sums.sum(axis=1, keepdims=True), best[2:5].max(axis=1, keepdims=True)
        rows = np.concatenate((sums / (totals + TINY), sums[[0, 1, 5]], best, best[2:5] - tops))
        overall = [*self.record, totals[0, 0], int(np.count_nonzero(same)), *tops[:, 0]]
        return Testimony(rows, overall, weights)


class AlikeLines(Witness):
    """How lines that read alike have been coded, whoever sent them."""

    BY_ACCOUNT = ("alike", "alike_elsewhere", "loosely_alike", "alike_weight", "likeness")
    OVERALL = ("total_alike_weight", "best_likeness")

    def __init__(self, neighbours: Sequence[Neighbour]) -> None:
        super().__init__([line for each in neighbours for line in each.lines])
        counts = [len(each.lines) for each in neighbours]
        self.likeness = np.repeat([each.likeness for each in neighbours], counts)[self.order]
        sharing = np.repeat(counts, counts)[self.order]
        self.closely = np.exp(10 * (self.likeness - 1)) / np.sqrt(sharing)
        self.loosely = np.exp(4 * (self.likeness - 1)) / sharing
        self.suppliers = np.array([line.supplier_id or 0 for line in self.lines])
        self.best = self.highest(self.likeness)

    def on(self, entry: Entry, position: int) -> Testimony:
        near = 0.2 + _bell(self.gap(entry.lines[position - 1].net), 0.7)
        weights = self.closely * near
        elsewhere = weights * (self.suppliers != entry.supplier_id)
        sums = self.sums(weights, elsewhere, self.loosely * near)
        totals = sums.sum(axis=1, keepdims=True)
        rows = np.concatenate((sums / (totals + TINY), sums[:1], self.best))
        return Testimony(rows, [totals[0, 0], self.best.max()], weights)


class LatestLines(Witness):
    """What the business has lately been spending on, and what those accounts are called."""

    BY_ACCOUNT = (
        *("usual", "usual_at_amount", "share_of_lines", "share_of_suppliers", "loyalty"),
        *("name", "name_shortfall"),
    )

    def __init__(self, lines: Sequence[PastLine], name_of: Callable[[int], Vector]) -> None:
        super().__init__(lines)
        self.names = np.array([name_of(account) for account in self.accounts])
        suppliers = np.array([line.supplier_id or 0 for line in self.lines])
        of_supplier = alike_in(suppliers)
        of_pair = alike_in(suppliers * len(lines) + _runs(self.booked_to[self.order]))
        # One say for each supplier, since a new one is no more like a busy one than a quiet one.
        self.say = 1 / of_supplier
        repeats = (of_supplier > 1) / np.sqrt(of_supplier)
        agreeing = repeats * (of_pair - 1) / np.maximum(of_supplier - 1, 1)
        uses, say, kept, repeated = self.sums(np.ones(len(lines)), self.say, agreeing, repeats)
        self.fixed = np.array([uses / len(lines), say / say.sum(), (kept + 0.7) / (repeated + 1)])

    def on(self, net: float, phrase: Vector) -> Array:
        gap = self.gap(net)
        sums = self.sums(self.say * _bell(gap, 0.5), _bell(gap, 0.2))
        name = self.names @ phrase / LENGTH**2
        shares = sums / sums.sum(axis=1, keepdims=True)
        return np.concatenate((shares, self.fixed, [name, name - name.max()]))


def alike_in(keys: Array) -> Array:
    """For each key, how many there are of it."""
    _, which, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return counts[which]


def _runs(values: Array) -> Array:
    """Numbers each run of equal values, from 0."""
    return np.concatenate(([0], (values[1:] != values[:-1]).cumsum()))


def _bell(gap: Array, width: float) -> Array:
    bell: Array = width**2 / (width**2 + gap * gap)
    return bell


def _alike(text: str, others: list[str], scorer: Callable[..., float], scale: int) -> Array:
    if not text:
        return np.ones(len(others))
    likeness: Array = cdist([plain(text)], others, scorer=scorer)[0] / scale
    return likeness
