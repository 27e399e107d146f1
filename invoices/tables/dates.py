"""Dates in any spelling. Whether the day or the month is first is settled for a whole column."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta
from functools import cache

from babel import Locale

from invoices.tables.refusals import BadCell
from invoices.tables.sheets import Cell
from invoices.tables.spelling import folded, locale_of, text

YEAR_FIRST = "ymd"
ORDERS = {
    "dmy": "Day first: 31/12/2026",
    "mdy": "Month first: 12/31/2026",
    YEAR_FIRST: "Year first: 26-12-31",
}

_LANGUAGES = ("en", "de", "fr", "nl", "es")
_TIME = re.compile(r"(?:(?<=\d)t|[\s,:]+(?:at )?)\d{1,2}:\d\d.*$")
_SERIAL = re.compile(r"[2-6]\d{4}(?:[.,]\d+)?")
_EXCEL_EPOCH = date(1899, 12, 30)


def parse(cell: Cell, order: str) -> date:
    try:
        day = cell if isinstance(cell, date) else _from_text(folded(text(cell)), order)
    except (ValueError, OverflowError) as error:
        raise BadCell("is not a date") from error
    if not 1970 <= day.year <= 2099:
        raise BadCell("is not a date between 1970 and 2099")
    return day


def readings(cell: Cell, orders: Iterable[str] = ("dmy", "mdy")) -> dict[str, date]:
    found = {}
    for order in orders:
        with suppress(BadCell):
            found[order] = parse(cell, order)
    return found


def is_date(cell: Cell) -> bool:
    """Whether it is plainly a date. A bare number may be one, but only in a column of dates."""
    return not re.fullmatch(r"\d*(?:[.,]\d+)?", str(cell)) and bool(readings(cell))


def usual_order(country: str | None) -> str | None:
    locale = locale_of(country)
    if locale is None:
        return None
    return "".join(dict.fromkeys(re.findall("[dmy]", locale.date_formats["short"].pattern.lower())))


def _from_text(words: str, order: str) -> date:
    if _SERIAL.fullmatch(words):
        return _EXCEL_EPOCH + timedelta(days=int(words[:5]))
    words = _TIME.sub("", words)
    numbers = re.findall(r"\d+", words)
    if names := [name for name in re.findall("[a-z]+", words) if name not in _fillers()]:
        # "mar" is also a Tuesday, and the weekday comes first.
        month = _months().get(names[-1])
        if month is None or len(numbers) != 2 or names[:-1] not in ([], ["mar"]):
            raise ValueError(words)
        day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
        return date(_year(year), month, int(day))
    if len(numbers) == 1 and len(digits := numbers[0]) == 8:
        year_first = digits[:2] in ("19", "20") and int(digits[4:6]) <= 12
        cuts = (4, 6) if year_first else (2, 4)
        numbers = [digits[: cuts[0]], digits[cuts[0] : cuts[1]], digits[cuts[1] :]]
    if numbers and len(numbers[0]) == 4:
        order = YEAR_FIRST
    part = dict(zip(order, numbers, strict=True))
    return date(_year(part["y"]), int(part["m"]), int(part["d"]))


def _year(digits: str) -> int:
    if len(digits) not in (2, 4):
        raise ValueError(digits)
    year = int(digits)
    return year if len(digits) == 4 else year + (2000 if year < 70 else 1900)


def _names(of: str) -> dict[str, int]:
    return {
        folded(name).strip("."): number
        for language in _LANGUAGES
        for context in getattr(Locale(language), of).values()
        for width in ("wide", "abbreviated")
        for number, name in context[width].items()
    }


@cache
def _months() -> dict[str, int]:
    return _names("months") | {"mrz": 3, "maerz": 3, "fev": 2, "aou": 8, "set": 9}


@cache
def _fillers() -> set[str]:
    words = {"st", "nd", "rd", "th", "er", "of", "de", "del", "the", "tues", "thur", "thurs"}
    return (words | _names("days").keys()) - _months().keys()
