"""Finds the account that the supplier asks to be paid into."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from invoices.reading.fields.layout import Cell, Layout, around
from invoices.reading.fields.terms import wording
from invoices.reading.values import Evidence, Source

_IBAN_LENGTHS = {
    country: length
    for length, countries in {
        15: "NO", 16: "BE", 18: "NL DK FI", 19: "SI", 20: "AT LU LT EE", 21: "CH LI LV HR",
        22: "DE GB IE BG RS", 23: "AE IL GI", 24: "ES SE CZ SK RO SA AD", 25: "PT", 26: "TR IS",
        27: "FR IT GR MC", 28: "PL HU CY", 31: "MT",
    }.items()
    for country in countries.split()
}  # fmt: skip
_IBAN = re.compile(r"(?:\b|(?<=IBAN))[A-Z]{2} ?\d\d(?:[ .-]{0,2}[A-Z\d]){11,34}")
_BANK_CODE = re.compile(
    r"(?<![\d-])(?:\d\d[- ]\d\d[- ]\d\d|\d{3}[- ]\d{3}|\d{6}|\d{8,9})(?![\d-]| \d{3}\b)"
)
_ACCOUNT = re.compile(r"(?<![\w-])\d(?:[ -]?\d){5,16}(?![\w-])")


class Printed(NamedTuple):
    value: str
    evidence: Evidence
    is_legible: bool = True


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
        value = re.sub(r"\W", "", self.text[start:end])
        start, end = self.text.rfind(" ", 0, start + 1) + 1, f"{self.text} ".index(" ", end)
        (rect, _), *others = (cell.part(a, b) for cell, a, b in self.cells(start, end))
        for other, _ in others:
            rect = around(rect, other)
        words = " ".join(self.text[start:end].split())
        source, box = self.layout.page.source, self.layout.box(rect)
        return Printed(value, Evidence(source, 0.99 if is_legible else 0.3, box, words), is_legible)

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

    def is_about_direct_debit(self) -> bool:
        """The account in a direct debit notice is the customer's own."""
        rows = self.layout.rows[max(self.number - 2, 0) : self.number + 1]
        return any("direct_debit" in wording(cell.text).terms for row in rows for cell in row)


def _passes_check(iban: str) -> bool:
    return int("".join(str(int(each, 36)) for each in iban[4:] + iban[:4])) % 97 == 1


def _rows(layouts: Sequence[Layout]) -> list[_Row]:
    return [_Row(layout, number) for layout in layouts for number in range(len(layout.rows))]


def find_ibans(layouts: Sequence[Layout]) -> list[Printed]:
    """Those that pass their check come first. One that fails counts only if it is labelled."""
    found = []
    for row in _rows(layouts):
        position = 0
        while match := _IBAN.search(row.text, position):
            position = match.start() + 2
            length = _IBAN_LENGTHS.get(match[0][:2])
            if not length or row.is_about_direct_debit():
                continue
            ends = [match.start() + at + 1 for at, each in enumerate(match[0]) if each.isalnum()]
            if len(ends) >= length and _passes_check(re.sub(r"\W", "", match[0])[:length]):
                found.append(row.printed(match.start(), ends[length - 1]))
            elif "IBAN" in row.text[max(match.start() - 16, 0) : match.start()].upper():
                digits = re.match(r"\w\w ?\d\d ?\w*(?: \d\w*)*", match[0])
                end = match.start() + (digits.end() if digits else len(match[0]))
                found.append(row.printed(match.start(), end, is_legible=row.is_exact(end)))
    return sorted(found, key=lambda each: not _passes_check(each.value))


def find_account(layouts: Sequence[Layout]) -> dict[str, Printed]:
    """A sort code, routing number or BSB, and the account number nearest to it."""
    for layout in layouts:
        if not any("bank_code" in wording(cell.text).terms for cell in layout.cells):
            continue
        rows = _rows([layout])
        for row in rows:
            for code in _BANK_CODE.finditer(row.text):
                if "bank_code" not in row.label(code.start()) or row.is_about_direct_debit():
                    continue
                found = {"bank_code": row.printed(*code.span())}
                for near in sorted(rows, key=lambda each: abs(each.number - row.number - 0.1))[:9]:
                    for account in _ACCOUNT.finditer(near.text):
                        if "bank_account" in near.label(account.start()):
                            return found | {"bank_account": near.printed(*account.span())}
                return found
    return {}
