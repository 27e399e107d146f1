"""Lists everything on a page that could be the value of a field."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from enum import IntEnum, IntFlag, auto
from functools import lru_cache

from invoices.reading.fields.amounts import find_numbers, is_negative
from invoices.reading.fields.dates import PrintedDate, find_dates
from invoices.reading.fields.layout import Cell, Layout, Rect, around
from invoices.reading.fields.terms import wording
from invoices.reading.values import Source


class Form(IntFlag):
    """What a candidate can be read as. A whole number is both an amount and a code."""

    AMOUNT = auto()
    CODE = auto()
    DATE = auto()
    CELL = auto()
    NAME = auto()


class Role(IntEnum):
    """What a candidate can be to its bill. The roles before `TITLE` have one value a bill."""

    SUPPLIER = 0
    ADDRESSEE = auto()
    NUMBER = auto()
    PO_NUMBER = auto()
    TAX_NUMBER = auto()
    DATE = auto()
    DUE_DATE = auto()
    TOTAL = auto()
    NET = auto()
    TAX = auto()
    PAID = auto()
    TITLE = auto()
    SUBTOTAL = auto()
    BAND_TAX = auto()
    BAND_NET = auto()
    CHARGE = auto()
    DISCOUNT = auto()
    ROUNDING = auto()
    TENDERED = auto()
    CHANGE = auto()
    LINE_AMOUNT = auto()
    QUANTITY = auto()
    UNIT_PRICE = auto()
    LINE_RATE = auto()
    DESCRIPTION = auto()
    SKU = auto()
    # A line of the supplier's own address or contact details.
    LETTERHEAD = auto()
    # Any cell of a till receipt.
    TILL_ROLL = auto()

    @property
    def form(self) -> Form:
        return _FORMS.get(self, Form.AMOUNT)


_FORMS = {
    **dict.fromkeys((Role.SUPPLIER, Role.ADDRESSEE), Form.NAME),
    **dict.fromkeys((Role.NUMBER, Role.PO_NUMBER, Role.TAX_NUMBER, Role.SKU), Form.CODE),
    **dict.fromkeys((Role.DATE, Role.DUE_DATE), Form.DATE),
    **dict.fromkeys((Role.TITLE, Role.DESCRIPTION, Role.LETTERHEAD, Role.TILL_ROLL), Form.CELL),
}
# Plain numbers, since arithmetic on flags is slow.
AMOUNT, CODE, DATE, CELL, NAME = map(int, Form)

_DIGIT = re.compile(r"\d")
LETTERS = re.compile(r"[^\W\d_](?:[^\W\d_]|[ .&]{1,2}[^\W\d_][ .])")
CENTS = re.compile(r"\d[.,]\d\d")
_TIME = re.compile(r"\d\d?:\d\d(?::\d\d)?(?!\d)")
_TOKEN = re.compile(r"(?<!\w)(?=[\w./-]*\d)\w(?:[\w./-]*\w)?")
_MORE_THAN_A_NUMBER = re.compile(r"[A-Za-z][-/]|\d[A-Za-z]\d|^\d{4}\.\d{3,}$|^\d\d\.\d{4,}$")
_GLUED_LABEL = re.compile(r"(?i)(?:.*\bn[or]\.|n[°º]|no(?=\d)|nr(?=\d))(?=.*\d)")
_WHOLE_NUMBER = re.compile(
    r"(?:[xX]|RM|Rs\.?)?(\d{1,9}|[1-9]\d{0,2} \d{3})(?:[xX]|[a-zA-Z]{1,4}\.?)?"
)
_SPACED_CODE = re.compile(
    r"(?<![\w./-])(?:[A-Z][A-Z-]{0,6}/?\s(?:[-/]\s)?)?[A-Z\d./-]*\d[A-Z\d./-]*"
    r"(?:\s(?:[-/]\s)?[A-Z\d./-]*\d[A-Z\d/-]*){0,5}(?![\w,:])"
)
_NAME_BREAK = re.compile(r"\s*(?:[•·●|▪:;(*]|\s[-–—/]\s|,\s|\s\s|\s(?=\d{3}|#\d))\s*")
_WORD = re.compile(r"[^\s,]+")
_LEAD_IN = re.compile(
    r"(?i)\b(?:welcome to|(?:shopping|dining) (?:at|with)|choosing|visiting|payable to|sold by"
    r"|own(?:ed)? by|operated by|receipt from|invoice from"
    r"|t\.n\.v\.|ordre de|bei|chez|bij|\d{4}|©)\s+"
)


@dataclass(slots=True, eq=False)
class Candidate:
    cell: Cell
    start: int
    end: int
    form: int
    text: str
    rect: Rect
    legibility: float
    amount: Decimal | None = None
    date: PrintedDate | None = None
    is_ambiguous: bool = False
    # The cell below, when a name runs on into it.
    second_line: Cell | None = None


def _candidate(cell: Cell, start: int, end: int, form: int) -> Candidate:
    text = cell.text[start:end].replace("  ", " ")
    return Candidate(cell, start, end, form, text, *cell.part(start, end))


def find_candidates(layout: Layout, mark: str | None) -> list[Candidate]:
    found: list[Candidate] = []
    scanned = layout.page.source is not Source.TEXT
    for cell in layout.cells:
        if _DIGIT.search(cell.text):
            found += _figures(cell, mark, scanned=scanned)
        if LETTERS.search(cell.text):
            whole = _candidate(cell, 0, len(cell.text), CELL | NAME * _could_be_name(cell.text))
            found.append(whole)
            found += (_candidate(cell, *span, NAME) for span in _names_within(cell.text))
            found += _two_line_name(whole, layout)
    return found


def _could_be_name(text: str) -> bool:
    return (
        len(text) < 90
        and bool(LETTERS.search(text))
        and 3 * len(_DIGIT.findall(text)) < len(text) + 3
    )


def _blanked(text: str, start: int, end: int) -> str:
    return text[:start] + " " * (end - start) + text[end:]


def _figures(cell: Cell, mark: str | None, *, scanned: bool) -> list[Candidate]:
    spans: dict[tuple[int, int], Candidate] = {}

    def add(start: int, end: int, form: int) -> Candidate:
        if (start, end) not in spans:
            spans[start, end] = _candidate(cell, start, end, form)
        spans[start, end].form |= form
        return spans[start, end]

    rest = cell.text
    for date in find_dates(rest):
        add(
            date.start, date.end, DATE | (0 if " " in rest[date.start : date.end] else CODE)
        ).date = date
        rest = _blanked(rest, date.start, date.end)
    rest = _TIME.sub(lambda time: " " * len(time[0]), rest) if ":" in rest else rest
    for number in find_numbers(rest, mark, scanned=scanned):
        candidate = add(number.start, number.end, AMOUNT)
        candidate.amount, candidate.is_ambiguous = number.value, number.ambiguous
        rest = _blanked(rest, number.start, number.end)
    for start, end in _codes(cell.text, rest):
        add(start, end, CODE)
        if whole := _WHOLE_NUMBER.fullmatch(rest, start, end):
            sign = -1 if is_negative(cell.text, *whole.span(1)) else 1
            add(*whole.span(1), AMOUNT).amount = sign * Decimal(whole[1].replace(" ", ""))
    return [spans[span] for span in sorted(spans)]


def _codes(text: str, rest: str) -> Iterator[tuple[int, int]]:
    """Where references may stand. `rest` is the text without its dates, times and decimals."""
    for token in _TOKEN.finditer(text):
        start, end = token.span()
        if label := _GLUED_LABEL.match(token[0]):
            start += label.end()
        if _DIGIT.search(rest, start, end) or _MORE_THAN_A_NUMBER.search(text[start:end]):
            yield start, end
    for run in _SPACED_CODE.finditer(rest) if " " in text else ():
        if " " in run[0]:
            yield run.span()
            if (digits := _DIGIT.search(run[0])) and " " in run[0][digits.start() :]:
                yield run.start() + run[0].rfind(" ", 0, digits.start()) + 1, run.end()


@lru_cache(maxsize=2000)
def _names_within(text: str) -> set[tuple[int, int]]:
    """The parts of a line, such as a sender's address, that could be a name by themselves."""
    if " " not in text and ":" not in text:
        return set()
    said = wording(text)
    if "legal_form" not in said.terms and (len(said.words) > 14 or CENTS.search(text)):
        return set()
    breaks = [found.span() for found in _NAME_BREAK.finditer(text)]
    starts = [0, *(end for _, end in breaks)]
    ends = [*(start for start, _ in breaks), len(text)]
    spans = set(list(zip(starts, ends, strict=True))[:2])
    spans |= {(start, len(text)) for start in starts[1:2] if ":" in text[:start]}
    for lead_in in _LEAD_IN.finditer(text):
        starts.append(lead_in.end())
        end = next(end for end in ends if end >= lead_in.end())
        spans.add((lead_in.end(), len(text[:end].rstrip("!."))))
    if said.starts_known and said.phrases[0] & {"buyer", "seller"}:
        spans |= {(word.start(), len(text)) for word in list(_WORD.finditer(text))[1:3]}
    if "legal_form" in said.terms:
        for word in list(_WORD.finditer(text))[1:]:
            last = wording(text[max(word.start() - 12, 0) : word.end()])
            if last.ends_known and "legal_form" in last.phrases[-1]:
                start = max(start for start in starts if start < word.start() or not start)
                spans |= {(start, word.end()), *([(0, word.end())] if word.end() < 50 else [])}
    return {
        (start, end)
        for start, end in spans
        if 0 < end - start < min(len(text), 70) and _could_be_name(text[start:end])
    }


def _ends_a_name(text: str, opening: str) -> bool:
    """A line with a coined word of its own before its legal form is a whole name already."""
    said = wording(text)
    is_incomplete = said.starts_known or len(said.words) < 3 or opening.endswith("&")
    return is_incomplete and bool(said.terms & {"legal_form", "trade", "shop"})


def _two_line_name(first: Candidate, layout: Layout) -> Iterator[Candidate]:
    cell = first.cell
    left, top, right, bottom = cell.rect
    if cell.row > 14 or len(cell.text) > 40:
        return
    for below in (each for row in layout.rows[cell.row + 1 : cell.row + 3] for each in row):
        x0, y0, x1, _ = below.rect
        is_close = y0 - bottom < 0.8 * (bottom - top) and min(x1, right) > max(x0, left)
        if is_close and _ends_a_name(below.text, cell.text):
            second = re.split(r"\s*\(\d", below.text)[0]
            rect, legibility = below.part(0, max(len(second), 1))
            text = " ".join(f"{cell.text} {second}".split())
            yield Candidate(
                *(cell, 0, len(cell.text), NAME, text, around(cell.rect, rect)),
                legibility=min(legibility, first.legibility),
                second_line=below,
            )
