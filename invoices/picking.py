"""The value that a reviewer means by pointing at words on a page."""

import re
from collections.abc import Sequence

from invoices.reading.fields.amounts import decimal_mark, find_numbers
from invoices.reading.fields.dates import find_dates
from invoices.reading.values import Box, Word

# How far a click may miss a word by, as a share of the page.
SLACK = 0.003


def pick(words: Sequence[Word], area: Box, *, kind: str) -> tuple[list[str], Box | None]:
    """What a "text", "amount" or "date" field could take from there, and the words' own box.

    A date that can be read two ways gives both.
    """
    touched = [word for word in words if _touches(word.box, area, SLACK)]
    touched = [word for word in touched if _touches(word.box, area, 0)] or touched[:1]
    if kind == "date" and touched:
        touched = _whole_date(words, touched)
    if not touched:
        return [], None
    text, box = _text_of(touched), _around(touched)
    if kind == "date":
        days = [day for each in find_dates(text)[:1] for day in (each.day_first, each.month_first)]
        return list(dict.fromkeys(str(day) for day in days if day)), box
    if kind == "amount":
        numbers = find_numbers(text, decimal_mark(word.text for word in words), scanned=False)
        return ([str(each.value) for each in numbers] or re.findall(r"\d+", text))[:1], box
    return [text], box


def _whole_date(words: Sequence[Word], touched: list[Word]) -> list[Word]:
    """A click on "March" means all of "14 March 2026"."""
    box = touched[0].box
    middle = (box.top + box.bottom) / 2
    row = sorted(
        (x for x in words if x.box.top <= middle <= x.box.bottom), key=lambda x: x.box.left
    )
    starts = [len(" ".join(word.text for word in row[:at])) + bool(at) for at in range(len(row))]
    for date in find_dates(" ".join(word.text for word in row)):
        inside = [
            word
            for word, start in zip(row, starts, strict=True)
            if start < date.end and start + len(word.text) > date.start
        ]
        if any(word in inside for word in touched):
            return inside
    return touched


def _touches(box: Box, area: Box, slack: float) -> bool:
    across = box.left - slack <= area.right and area.left <= box.right + slack
    return across and box.top - slack <= area.bottom and area.top <= box.bottom + slack


def _text_of(words: Sequence[Word]) -> str:
    rows: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.box.top):
        if not rows or (word.box.top + word.box.bottom) / 2 > rows[-1][0].box.bottom:
            rows.append([])
        rows[-1].append(word)
    return " ".join(word.text for row in rows for word in sorted(row, key=lambda x: x.box.left))


def _around(words: Sequence[Word]) -> Box:
    pages, lefts, tops, rights, bottoms = zip(*(word.box for word in words), strict=True)
    return Box(pages[0], min(lefts), min(tops), max(rights), max(bottoms))
