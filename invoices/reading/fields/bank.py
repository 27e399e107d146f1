"""Finds the bank accounts that a document prints."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import chain
from typing import NamedTuple

from stdnum import iban, numdb

from invoices.reading.fields.debits import Holder, holder
from invoices.reading.fields.layout import Cell, Layout, around
from invoices.reading.fields.terms import wording
from invoices.reading.values import Evidence, Payee, Source

_IBAN = re.compile(r"(?ai)(?:\b|(?<=IBAN))[A-Z]{2} ?\d\d(?:[ .-]{0,2}[A-Z\d]){11,34}")
_MASK = re.compile(r"(?i)xxx|[*•]{2}")
_BANK_CODE = re.compile(
    r"(?<![\d-])(?:\d\d[- ]\d\d[- ]\d\d|\d{3}[- ]\d{3}|\d{6}|\d{8,9})(?![\d-]| \d{3}\b)"
)
_ACCOUNT = re.compile(r"(?<![\w-])\d(?:[ -]?\d){5,16}(?![\w-])")
# The customer's account with the supplier is no bank's.
_ON_THEIR_BOOKS = re.compile(r"(?i)\b(?:customer|client|your|quote)\b[^\d|]{0,24}$")
# How many rows from an account the words about it, or its bank code, may stand.
REACH = 2


class Printed(NamedTuple):
    value: str
    evidence: Evidence


class Found(NamedTuple):
    """An IBAN, or a bank code with its account number, by the names of a reading's fields."""

    parts: dict[str, Printed]
    holder: Holder
    is_legible: bool = True

    @property
    def payee(self) -> Payee:
        return Payee(**{name: part.value for name, part in self.parts.items()})


class _Place(NamedTuple):
    row: int
    start: int
    end: int


class _Row:
    def __init__(self, layout: Layout, number: int) -> None:
        self.layout, self.number, self.text = layout, number, layout.row_text(number)

    def cells(self, start: int, end: int) -> Iterator[tuple[Cell, int, int]]:
        offset = 0
        for cell in self.layout.rows[self.number]:
            if offset < end and offset + len(cell.text) > start:
                yield cell, start - offset, end - offset
            offset += len(cell.text) + 2

    def printed(self, start: int, end: int, *, is_legible: bool = True) -> Printed:
        value = re.sub(r"\W", "", self.text[start:end]).upper()
        start, end = self.text.rfind(" ", 0, start + 1) + 1, f"{self.text} ".index(" ", end)
        (rect, _), *others = (cell.part(a, b) for cell, a, b in self.cells(start, end))
        for other, _ in others:
            rect = around(rect, other)
        words = " ".join(self.text[start:end].split())
        source, box = self.layout.page.source, self.layout.box(rect)
        return Printed(value, Evidence(source, 0.99 if is_legible else 0.3, box, words))

    def label(self, start: int) -> frozenset[str]:
        """The terms of the phrase just before a place in the row, or else of the cell over it."""
        said = wording(re.split(r"\d", self.text[:start])[-1])
        if said.words or not self.number:
            return said.phrases[-1] if said.phrases else frozenset()
        left, _, right, _ = next(self.cells(start, start + 1))[0].rect
        over = self.layout.rows[self.number - 1]
        return frozenset().union(
            *(
                wording(each.text).exactly
                for each in over
                if each.rect[0] < right and each.rect[2] > left
            )
        )

    def is_exact(self, end: int) -> bool:
        """Whether what ends here is just what the supplier typed, and neither misread nor cut."""
        below = self.layout.rows[self.number + 1 : self.number + 2]
        wraps = any(re.fullmatch(r"[\d ]+", cell.text) for row in below for cell in row)
        ends = re.match(r"$|  |\s?[,;|(•·]|\s(?:- )?(?:BIC|SWIFT)", self.text[end:])
        return self.layout.page.source is Source.TEXT and bool(ends) and not wraps


def passes_check(text: str) -> bool:
    return text.isascii() and int("".join(str(int(x, 36)) for x in text[4:] + text[:4])) % 97 == 1


@cache
def _iban_length(country: str) -> int | None:
    structure = numdb.get("iban").info(country)[0][1].get("bban")
    return 4 + sum(map(int, re.findall(r"\d+", structure))) if structure else None


def _holder(rows: list[_Row], place: _Place, previous: _Place | None) -> Holder:
    """Words that stand before an earlier account are about that one."""
    first, skipped = max(place.row - REACH, 0), 0
    if previous and previous.row >= first:
        first, skipped = previous.row, previous.end
    above = [row.text for row in rows[first : place.row]]
    text = rows[place.row].text
    before, after = "\n".join([*above, text[: place.start]])[skipped:], text[place.end :]
    if not any("direct_debit" in wording(x).terms for x in (*before.split("\n"), after)):
        return Holder.SUPPLIER
    # A notice hides part of the customer's number. Nobody could pay into that.
    is_masked = _MASK.search(text[place.start : place.end + 5])
    return Holder.CUSTOMER if is_masked else holder(before, after)


def _rows(layout: Layout) -> list[_Row]:
    return [_Row(layout, number) for number in range(len(layout.rows))]


def find_ibans(layouts: Sequence[Layout]) -> list[Found]:
    found = []
    for rows in map(_rows, layouts):
        previous = None
        for row in rows:
            for place, is_legible in _ibans_in(row):
                printed = row.printed(place.start, place.end, is_legible=is_legible)
                found.append(Found({"iban": printed}, _holder(rows, place, previous), is_legible))
                previous = place
    return found


def _ibans_in(row: _Row) -> Iterator[tuple[_Place, bool]]:
    """Each with whether it is legible. One that fails its check counts only if it is labelled."""
    position = 0
    while match := _IBAN.search(row.text, position):
        start, position = match.start(), match.start() + 2
        is_labelled = "IBAN" in row.text[max(start - 16, 0) : start].upper()
        if length := _sound_length(match[0], is_labelled=is_labelled):
            position = start + length
            yield _Place(row.number, start, position), True
        elif is_labelled and match[0][:2].isupper():
            digits = re.match(r"\w\w ?\d\d ?\w*(?: \d\w*)*", match[0])
            position = start + (digits.end() if digits else len(match[0]))
            yield _Place(row.number, start, position), row.is_exact(position)


def _sound_length(text: str, *, is_labelled: bool) -> int | None:
    """How much of the text is an IBAN that passes its check."""
    ends = [at + 1 for at, each in enumerate(text) if each.isalnum()]
    compact = re.sub(r"\W", "", text).upper()
    if length := _iban_length(compact[:2]):
        lengths = [length] if length <= len(ends) else []
    else:
        # Some countries use IBANs that are in no registry.
        lengths = [n for n, end in enumerate(ends, 1) if n >= 15 and not text[end:][:1].isalnum()]
    for each in lengths:
        value, end = compact[:each], ends[each - 1]
        # One run of text in 97 passes the check by chance.
        is_valid, is_upper = iban.is_valid(value, check_country=False), text[:end].isupper()
        if passes_check(value) and is_valid + is_upper + is_labelled >= 2:
            return end
    return None


def find_accounts(layouts: Sequence[Layout]) -> list[Found]:
    """Each sort code, routing number or BSB, with the account numbers that stand by it."""
    found = []
    for layout in layouts:
        if not any("bank_code" in wording(cell.text).terms for cell in layout.cells):
            continue
        rows, previous = _rows(layout), None
        for pair in _pairs(rows):
            parts = {name: rows[x.row].printed(x.start, x.end) for name, x in pair.items()}
            first = min(pair.values())
            earlier: _Place | None = previous if previous and previous < first else None
            found.append(Found(parts, _holder(rows, first, earlier)))
            previous = max(pair.values())
    return found


def _pairs(rows: list[_Row]) -> Iterator[dict[str, _Place]]:
    def labelled(pattern: re.Pattern[str], term: str) -> dict[int, list[_Place]]:
        return {
            row.number: [
                _Place(row.number, *each.span())
                for each in pattern.finditer(row.text)
                if term in row.label(each.start())
            ]
            for row in rows
        }

    def near(places: dict[int, list[_Place]], row: int, reach: int) -> list[_Place]:
        return [x for at in range(row - reach, row + reach + 1) for x in places.get(at, ())]

    def distance(code: _Place, account: _Place) -> tuple[float, bool, int]:
        """An account number more often follows its code than leads it."""
        return abs(account.row - code.row - 0.1), account < code, abs(account.start - code.start)

    codes, accounts = labelled(_BANK_CODE, "bank_code"), labelled(_ACCOUNT, "bank_account")
    paired = set()
    for code in chain.from_iterable(codes.values()):
        # At the foot of a page, all the rows that are near are above.
        reach = max(4, 9 - len(rows) + code.row)
        if beside := near(accounts, code.row, reach):
            paired.add(account := min(beside, key=partial(distance, code)))
            yield {"bank_code": code, "bank_account": account}
        else:
            yield {"bank_code": code}
    for account in chain.from_iterable(accounts.values()):
        if account in paired or _ON_THEIR_BOOKS.search(
            rows[account.row].text[: account.start][-40:]
        ):
            continue
        if beside := near(codes, account.row, REACH):
            code = min(beside, key=partial(distance, account=account))
            yield {"bank_code": code, "bank_account": account}
