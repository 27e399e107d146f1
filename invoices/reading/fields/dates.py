"""Reads printed dates, keeping both readings of one whose day and month could be swapped."""

import datetime as dt
import re
from collections.abc import Iterator
from typing import NamedTuple

from invoices.reading.fields.terms import fold

MONTHS = {
    "en": "January February March April May June July August September October November December",
    "de": "Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
    "fr": "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "nl": "januari februari maart april mei juni juli augustus september oktober november december",
    "es": "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre"
    " diciembre",
}
_MONTH_NUMBERS = {
    fold(name)[:size]: number
    for names in MONTHS.values()
    for number, name in enumerate(names.split(), 1)
    for size in (3, 4, 10)
} | {"mrz": 3, "mrt": 3, "maerz": 3, "janner": 1, "0ct": 10, "n0v": 11}
del _MONTH_NUMBERS["jui"]

# OCR often runs the time into the year.
_END = r"(?:(?=\d\d?:\d\d)|(?!\d|[.,]\d\d\b(?!:)))"
_YEAR = r"(?P<year>(?:19|20)\d\d|\d\d(?!:))"
_NAME = r"(?P<name>[^\W\d_]{3,10}|0[cC][tT]|[nN]0[vV])"
_DAY = r"(?P<day>\d\d?)(?:\s?(?:st|nd|rd|th|er|ST|ND|RD|TH|º|°))?"
_YEAR_FIRST = re.compile(
    r"(?<!\d)(?P<year>(?:19|20)\d\d)\s?([-/.年])\s?(?P<month>\d\d?)\s?(?:\2|月)\s?(?P<day>\d\d?)"
    + _END
)
_NUMERIC = re.compile(
    rf"(?<!\d)(?<!\d[-/.])(?P<a>\d\d?)\s?(?P<mark>[-/.])\s?(?P<b>\d\d?)\s?(?P=mark)\s?{_YEAR}{_END}"
    r"(?![-/]\d{1,3}\b(?![-/.:]))"
)
_NAMED = (
    re.compile(
        rf"(?<!\d)(?<!\d:){_DAY}[-/.,\s]{{0,3}}(?:of |de )?"
        rf"{_NAME}[-/.,'\s]{{0,3}}(?:del? )?{_YEAR}{_END}"
    ),
    re.compile(rf"{_NAME}[-/.\s]{{0,3}}{_DAY}(?:[-/.,'\s]{{1,4}}|(?=20\d\d)){_YEAR}{_END}"),
    re.compile(rf"(?<!\d)(?P<year>20\d\d)[-/\s]{_NAME}[-/.\s]{_DAY}(?!\d)"),
)
_LOOSE = re.compile(
    r"(?<![\w.,/-])(?P<a>\d\d)(?P<mark>\s{0,2})(?P<b>\d\d)(?P=mark)(?P<year>(?:19[89]|20[0-4])\d)(?![\w.,/-])"
)
_COMPACT = re.compile(r"(?<![\w.,/-])(?P<year>20[0-4]\d)(?P<month>\d\d)(?P<day>\d\d)(?![\w.,/-])")
_WORD = re.compile(r"0ct|n0v|[a-z]{3,}")
_COULD_HOLD_DATE = re.compile(
    r"\d\s?[-/.年]\s?\d\d?\s?[-/.月]\s?\d|[^\W\d]{2}.*\d\d|\d\d\s*\d\d\s*\d{4}"
)


class PrintedDate(NamedTuple):
    start: int
    end: int
    # One is None when the print cannot be read that way round. They are equal when order is moot.
    day_first: dt.date | None
    month_first: dt.date | None
    # Eight digits with nothing between them may as well be a reference.
    bare: bool = False

    @property
    def is_ambiguous(self) -> bool:
        return bool(self.day_first and self.month_first and self.day_first != self.month_first)

    @property
    def parts(self) -> tuple[int, ...]:
        """Equal for two printings that could be the same day."""
        day = self.read(day_first=True)
        return day.year, *sorted((day.month, day.day))

    def read(self, *, day_first: bool) -> dt.date:
        ways = (self.day_first, self.month_first)
        return next(way for way in (ways if day_first else ways[::-1]) if way)


def _date(year: str, month: int | str, day: str) -> dt.date | None:
    century = 0 if len(year) == 4 else 1900 if int(year) >= 70 else 2000
    try:
        return dt.date(century + int(year), int(month), int(day))
    except ValueError:
        return None


def _has_month(text: str) -> bool:
    return any(
        word[-size:] in _MONTH_NUMBERS for word in _WORD.findall(fold(text)) for size in (3, 10)
    )


def _every_match(text: str) -> Iterator[PrintedDate]:
    for pattern in (_YEAR_FIRST, _COMPACT):
        for found in pattern.finditer(text):
            date = _date(found["year"], found["month"], found["day"])
            yield PrintedDate(*found.span(), date, date, pattern is _COMPACT)
    for pattern in (_NUMERIC, _LOOSE):
        for found in pattern.finditer(text):
            year, first, second = found["year"], found["a"], found["b"]
            ways = _date(year, second, first), _date(year, first, second)
            yield PrintedDate(*found.span(), *ways, pattern is _LOOSE)
    for pattern in _NAMED if _has_month(text) else ():
        position = 0
        while named := pattern.search(text, position):
            position = named.end("name")
            if month := _MONTH_NUMBERS.get(fold(named["name"])):
                date = _date(named["year"], month, named["day"])
                yield PrintedDate(*named.span(), date, date)


def find_dates(text: str) -> list[PrintedDate]:
    dates: list[PrintedDate] = []
    if len(text) >= 6 and _COULD_HOLD_DATE.search(text):
        for date in _every_match(text):
            is_free = all(date.end <= each.start or date.start >= each.end for each in dates)
            if is_free and (date.day_first or date.month_first):
                dates.append(date)
    return dates
