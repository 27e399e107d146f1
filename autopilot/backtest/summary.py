"""What a replay came to."""

import datetime as dt
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from autopilot.backtest.replay import Answer

CURVE_POINTS = 50
LIKE_BILLS = 3


@dataclass(frozen=True, slots=True)
class Tally:
    bills: int
    auto: int
    wrong: int

    @classmethod
    def of(cls, bills: Sequence[tuple[bool, bool]]) -> Self:
        """From whether each bill is automated, and whether it is right."""
        automated = [right for auto, right in bills if auto]
        return cls(len(bills), len(automated), automated.count(False))

    @property
    def auto_share(self) -> float:
        return self.auto / self.bills if self.bills else 0.0

    @property
    def wrong_share(self) -> float:
        return self.wrong / self.auto if self.auto else 0.0


@dataclass(frozen=True, slots=True)
class Summary:
    start: dt.date
    right: int
    ours: Tally
    # Publishing after three like bills in a row, as a supplier rule does.
    rule: Tally
    # Publishing ever more of the bills, the surest first.
    curve: tuple[Tally, ...]
    # Over the whole history, so that it shows the autopilot being earned.
    months: tuple[tuple[dt.date, Tally], ...]

    @property
    def accuracy(self) -> float:
        return self.right / self.ours.bills if self.ours.bills else 0.0


def summarise(answers: Sequence["Answer"], *, start: dt.date, strict: bool = False) -> Summary:
    """Of the coded bills from `start` on. In a strict replay, a spot check is not automated."""
    judged = [each for each in answers if each.bill.codings]
    fates = [(each.auto and not (strict and each.spot_check), each.right) for each in judged]
    by_month = defaultdict(list)
    for answer, fate in zip(judged, fates, strict=True):
        by_month[answer.bill.entry.date.replace(day=1)].append(fate)
    first = sum(each.bill.entry.date < start for each in judged)
    surest = sorted(judged[first:], key=lambda each: each.chance)
    slips = list(accumulate(int(not each.right) for each in surest))
    counts = {-(-len(slips) * step // CURVE_POINTS) for step in range(1, CURVE_POINTS + 1)} - {0}
    return Summary(
        start=start,
        right=sum(right for _, right in fates[first:]),
        ours=Tally.of(fates[first:]),
        rule=Tally.of(_supplier_rule(judged)[first:]),
        curve=tuple(Tally(len(slips), count, slips[count - 1]) for count in sorted(counts)),
        months=tuple((month, Tally.of(each)) for month, each in by_month.items()),
    )


def _supplier_rule(answers: Sequence["Answer"]) -> list[tuple[bool, bool]]:
    recent: dict[int | None, deque[set[int]]] = defaultdict(lambda: deque(maxlen=LIKE_BILLS))
    fates = []
    for _, group in groupby((each.bill for each in answers), key=lambda bill: bill.entry.date):
        day = [(bill.entry.supplier_id, {c.account_id for c in bill.codings}) for bill in group]
        for supplier, accounts in day:
            used = set().union(*recent[supplier])
            fates.append((len(recent[supplier]) == LIKE_BILLS and len(used) == 1, accounts == used))
        for supplier, accounts in day:
            recent[supplier].append(accounts)
    return fates
