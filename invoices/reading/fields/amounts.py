"""Reads printed numbers, with whichever decimal mark their document uses."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

_SIGN = r"(?:[A-Z]{0,2}[$€£¥₹]|RM|EUR|USD|GBP|CHF)"
_NUMBER = re.compile(
    r"""(?<!\d)(?<!\d[.,/'])(?:
        (?P<spaced>[1-9]\d{0,2}(?:[ ]\d{3}){1,3}[.,]\d\d)
      | [1-9]\d{0,2}(?:[.,'’]\d{3}){1,4}(?:[.,]\d{1,6})?
      | [1-9]\d?(?:,\d\d){1,3},\d{3}(?:\.\d\d)?
      | \d{1,12}[.,]\d{1,6}
      | \d{1,9}[.,][-–]{1,2}
      | (?P<gapped>\d{1,6}(?:[.,][ ]|[ ][.,])\d\d)(?![-:])
      | (?<![\w.])\.\d\d
    )(?!\d|[.,]\d|/\d)""",
    re.VERBOSE,
)
_MINUS_BEFORE = re.compile(rf"(?:^|[^\w.\-]|{_SIGN})[-−–](?:\s?{_SIGN}\s?)?$|(?:^|  )[-−–] $")
_MINUS_AFTER = re.compile(rf"(?:\s?{_SIGN})?(?:[-−](?![\w.-])|\s?C[Rr]\b)")
_OPENING = re.compile(rf"[(<]\s?(?:{_SIGN}\s?)?$")
_CLOSING = re.compile(rf"(?:\s?{_SIGN})?\s?[)>]")
_TWO_WAYS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_TELLING = re.compile(r"(?<![\d.,])\d+(?:[.,]\d{3})*([.,])\d\d(?![\d.,/:-]|\s?%)")
_NOT_DIGIT = re.compile(r"\D")


class Number(NamedTuple):
    start: int
    end: int
    value: Decimal
    # True of `1.234` where nothing shows whether the point parts thousands or decimals.
    ambiguous: bool


def decimal_mark(texts: Iterable[str]) -> str | None:
    """The mark that most of a document's amounts put before their cents."""
    marks = _TELLING.findall("\n".join(texts))
    points, commas = marks.count("."), marks.count(",")
    return None if points == commas else "." if points > commas else ","


def parse_number(printed: str, mark: str | None) -> Decimal:
    text = printed.rstrip("-–").rstrip(".,")
    cut = max(text.rfind("."), text.rfind(","))
    if cut < 0:
        return Decimal(_NOT_DIGIT.sub("", text))
    whole, fraction = text[:cut], text[cut + 1 :].strip()
    if len(fraction) == 3:
        parts_thousands = text[cut] in whole or text != printed
        if parts_thousands or (_TWO_WAYS.fullmatch(text) and text[cut] != mark):
            return Decimal(_NOT_DIGIT.sub("", text))
    return Decimal(f"{_NOT_DIGIT.sub('', whole) or 0}.{fraction}")


def is_negative(text: str, start: int, end: int) -> bool:
    before = text[max(start - 8, 0) : start]
    if _MINUS_BEFORE.search(before) or _MINUS_AFTER.match(text, end):
        return True
    return bool(_OPENING.search(before) and _CLOSING.match(text, end))


def find_numbers(text: str, mark: str | None, *, scanned: bool) -> Iterator[Number]:
    """The numbers that have a decimal or thousands mark."""
    position = 0
    while found := _NUMBER.search(text, position):
        start, position = found.span()
        # On a scan "2 100.00" is a quantity and a price, and only there is "12. 50" one number.
        if (found["spaced"] and scanned and "." in found[0]) or (found["gapped"] and not scanned):
            position = text.index(" ", start) + 1
            continue
        value = parse_number(found[0], mark)
        if value and is_negative(text, start, position):
            value = -value
        yield Number(
            start,
            position,
            value,
            not mark and "." in found[0] and bool(_TWO_WAYS.fullmatch(found[0])),
        )
