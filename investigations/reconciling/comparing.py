"""A supplier's statement beside the bills and payments that are held for that supplier."""

import datetime as dt
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from investigations.reconciling.bank_text import core
from invoices.names import number_key

# Each side books a payment on its own day.
_DAYS_APART = 10


class Status(StrEnum):
    MATCHED = "matched"
    DIFFERENT = "different"
    MISSING_HERE = "missing here"
    MISSING_THERE = "missing there"


@dataclass(frozen=True, eq=False)
class Entry:
    """On either side. A charge is positive. Ours has several amounts if its tax is unknown."""

    date: dt.date
    reference: str
    amounts: tuple[Decimal, ...]
    description: str = ""
    bill_id: int | None = None


@dataclass(frozen=True)
class Pair:
    theirs: Entry | None
    ours: Entry | None

    @property
    def status(self) -> Status:
        if self.theirs is None:
            return Status.MISSING_THERE
        if self.ours is None:
            return Status.MISSING_HERE
        return Status.DIFFERENT if self.difference else Status.MATCHED

    @property
    def our_amount(self) -> Decimal | None:
        aim = self.theirs.amounts[0] if self.theirs else 0
        return min(self.ours.amounts, key=lambda each: abs(each - aim)) if self.ours else None

    @property
    def difference(self) -> Decimal:
        return (self.theirs.amounts[0] if self.theirs else Decimal(0)) - (self.our_amount or 0)

    @property
    def either(self) -> Entry:
        return next(each for each in (self.theirs, self.ours) if each)


def compare(theirs: Sequence[Entry], ours: Sequence[Entry]) -> list[Pair]:
    found: dict[Entry, Entry] = {}

    def pair_by(
        keys: Callable[[Entry], Iterable[Hashable]], fits: Callable[[Entry, Entry], bool]
    ) -> None:
        taken, index = set(found.values()), defaultdict(list)
        for each in ours:
            for key in filter(None, keys(each)):
                index[key].append(each)
        for entry in (each for each in theirs if each not in found):
            free = [e for key in keys(entry) for e in index.get(key, ()) if e not in taken]
            if fitting := [each for each in free if fits(entry, each)]:
                found[entry] = min(fitting, key=lambda each: abs(each.date - entry.date))
                taken.add(found[entry])

    pair_by(_numbers, lambda a, b: a.amounts[0] in b.amounts)
    pair_by(lambda each: each.amounts, _is_the_same_sum)
    pair_by(_numbers, lambda a, b: (a.amounts[0] > 0) == (b.amounts[0] > 0))
    first, last = min(e.date for e in theirs), max(e.date for e in theirs)
    paired = set(found.values())
    pairs = [Pair(each, found.get(each)) for each in theirs]
    pairs += [Pair(None, e) for e in ours if e not in paired and first <= e.date <= last]
    return sorted(pairs, key=lambda each: each.either.date)


def _numbers(entry: Entry) -> tuple[str, str]:
    key = number_key(entry.reference)
    return key, core(key)


def _is_the_same_sum(theirs: Entry, ours: Entry) -> bool:
    """Two bills with different numbers are different bills, whatever they come to."""
    numbered = theirs.reference and ours.reference and ours.bill_id
    return not numbered and abs((theirs.date - ours.date).days) <= _DAYS_APART
