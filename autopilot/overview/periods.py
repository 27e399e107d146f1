"""The month-end questions that need no database."""

import datetime as dt
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Self

from invoices.reading.fields.dates import find_dates

DAY = dt.timedelta(days=1)
# Words for a term, by its months.
TERMS = {
    12: r"annual|yearly|per annum|12[ -]months?|1[ -]year|jahres\w*|annuel\w*|jaarlijks\w*|anual",
    6: r"6[ -]months?|half[ -]year",
    3: r"quarterly|3[ -]months?|quartal\w*|trimestr\w+|kwartaal",
}
# Months between a regular supplier's bills, and how many in a row make it regular.
RHYTHMS = {1: 3, 3: 2, 12: 2}
AGES = {
    "Not yet due": 0,
    "1 to 30 days": 30,
    "31 to 60 days": 60,
    "61 to 90 days": 90,
    "Over 90 days": None,
}


@dataclass(frozen=True, order=True)
class Month:
    first: dt.date

    @classmethod
    def of(cls, day: dt.date) -> Self:
        return cls(day.replace(day=1))

    def __add__(self, months: int) -> "Month":
        year, month = divmod(self.first.year * 12 + self.first.month - 1 + months, 12)
        return Month(dt.date(year, month + 1, 1))

    @property
    def last(self) -> dt.date:
        return (self + 1).first - DAY


@dataclass(frozen=True)
class Span:
    """The days that a charge covers, both included."""

    start: dt.date
    end: dt.date

    def share_after(self, day: dt.date) -> Decimal:
        days = (self.end - self.start).days + 1
        return Decimal(min(max((self.end - day).days, 0), days)) / days


def is_overdue(billed_in: Iterable[Month], month: Month) -> bool:
    """Whether a supplier who bills every month, quarter or year should have billed in this one."""
    months = set(billed_in)
    return month not in months and any(
        {each for each in months if month + -gap * run <= each < month}
        == {month + -gap * back for back in range(1, run + 1)}
        for gap, run in RHYTHMS.items()
    )


def span_of(description: str, *, billed_on: dt.date, month_first: bool) -> Span | None:
    """From two dates in a line's wording, or else from a word such as "annual"."""
    for span in _printed_spans(description, month_first):
        if span.start < span.end:
            return span
    for months, words in TERMS.items():
        if re.search(rf"(?i)\b({words})\b", description):
            later = Month.of(billed_on) + months
            return Span(billed_on, min(later.first + DAY * (billed_on.day - 2), later.last))
    return None


def age_of(due: dt.date, on: dt.date) -> str:
    return next(name for name, most in AGES.items() if most is None or (on - due).days <= most)


def _printed_spans(text: str, month_first: bool) -> Iterator[Span]:
    dates = sorted(find_dates(text))[:2]
    readings = [
        (x.month_first, x.day_first) if month_first else (x.day_first, x.month_first) for x in dates
    ]
    for start, end in zip(*readings, strict=True) if len(dates) == 2 else ():
        if start and end:
            yield Span(start, end)
