"""Which rows under the headings are entries, and which are totals, notes or headings again."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from invoices.tables import amounts, dates
from invoices.tables.headings import Layout
from invoices.tables.kinds import Kind, Need, Type
from invoices.tables.refusals import Refused
from invoices.tables.sheets import Cell
from invoices.tables.spelling import plain

_TOTAL = (
    r"(?:grand |sub |report |overall |net )?(?:totals?|totaal|totaux|totale?s?|sum|summe|suma)"
    r"|subtotal|subtotaal|eindtotaal|sous total|total general|(?:gesamt|zwischen|end)summe|gesamt"
    r"|gesamtbetrag|(?:opening|closing) balance|(?:balance )?(?:brought|carried) forward"
    r"|beginning balance|ending balance|net movement"
)
IS_TOTAL = re.compile(_TOTAL).fullmatch
_NAMES_TOTAL = re.compile(rf"\b(?:{_TOTAL})\b").search
_HEADINGS = "the headings again"
_MADE_UP = re.compile(r"Column \d+|(?:\w+ s|S)ection|.* \(\d+\)").fullmatch
_COMPANY = re.compile(r"^total (?!for ).* (?:ltd|limited|plc|inc|llc|gmbh|sa|sas|bv)$").search
_LONE_SEPARATORS = re.compile(r"\d.*[;\t|,].*[;\t|,].*\d[.,]\d\d\b").search


@dataclass(frozen=True)
class Body:
    places: list[str]
    rows: list[list[Cell]]  # Each at least as wide as the headings.
    skipped: list[tuple[str, str]]  # The place, and why.


def body(kind: Kind, layout: Layout, columns: dict[str, str], *, name_sheet: bool) -> Body:
    def indexes(*types: Type) -> list[int]:
        mapped = (each for each in kind.columns if each.name in columns and each.type in types)
        return [layout.headings.index(columns[each.name]) for each in mapped]

    required = [each for each in kind.needing(Need.REQUIRED) if each.name in columns]
    day = next((columns[each.name] for each in required if each.type is Type.DATE), None)
    sorter = _Sorter(
        headings=[plain(each) for each in layout.headings],
        day=layout.headings.index(day) if day else None,
        figures=indexes(Type.MONEY, Type.NUMBER),
        skips_undated=kind.skips_undated,
    )
    named = [at for at in indexes(*Type) if not _MADE_UP(layout.headings[at])]
    result = Body([], [], [])
    for place, row in _filled_rows(layout, sorter.figures, name_sheet):
        why = sorter.why_not_an_entry(row)
        if why == _HEADINGS and any(plain(str(row[at])) != sorter.headings[at] for at in named):
            raise Refused(f"{place} starts a table with other headings. Put it in its own file.")
        if why:
            result.skipped.append((place, why))
        else:
            result.places.append(place)
            result.rows.append(row)
    return result


def _filled_rows(
    layout: Layout, figures: Sequence[int], name_sheet: bool
) -> Iterator[tuple[str, list[Cell]]]:
    sheet, width = layout.sheet, len(layout.headings)
    prefix = f"Sheet “{sheet.name}”, row" if name_sheet else "Row"
    headed = len(sheet.rows[layout.start - 1]) if layout.start else width
    usual = max([headed, *(size for size, _ in Counter(map(len, layout.sample)).most_common(1))])
    for index in range(layout.start, len(sheet.rows)):
        row = sheet.rows[index]
        if row.count("") == len(row):
            continue
        place = f"{prefix} {index + 1}"
        # An unquoted separator pushes cells along, and would turn 1,234.00 into 1.
        spills = len(row) > headed and any(row[headed:]) and row.count("") < len(row) - 1
        odd = len(row) > usual
        if (spills and odd) or ((spills or odd) and _splits_a_figure(row, figures)):
            raise Refused(
                f"{place} has more cells than there are headings. "
                "Put quotation marks around any value that holds the separator."
            )
        yield place, row if len(row) >= width else row + [""] * (width - len(row))


def _splits_a_figure(row: list[Cell], figures: Sequence[int]) -> bool:
    return any(str(cell)[:1].isdigit() for at in figures for cell in row[at + 1 : at + 2])


@dataclass(frozen=True)
class _Sorter:
    headings: list[str]
    day: int | None
    figures: list[int]
    skips_undated: bool

    def why_not_an_entry(self, row: list[Cell]) -> str | None:
        """None for an entry. A row that might be one is an entry, so its faults are named."""
        if self.day is not None and self._is_dated(row):
            return None
        filled = [str(cell) for cell in row if cell != ""]
        words = [plain(cell) for cell in filled if not amounts.readings(cell)]
        if (
            sum(plain(str(cell)) == each for cell, each in zip(row, self.headings, strict=False))
            > 1
        ):
            return _HEADINGS
        has_figure = any(amounts.readings(row[index]) for index in self.figures)
        if self._is_total(words, has_figure) or self._total_for_a_date(row):
            return "a total"
        if self.day is not None and self.skips_undated and not re.search(r"\d", str(row[self.day])):
            return "no date"
        if self.day is None:
            alone = len(filled) == 1
        else:
            alone = len(filled) <= 2 or not re.search(r"\d", "".join(filled))
        if alone and words and not has_figure and not _LONE_SEPARATORS(filled[0]):
            return "a title or a note"
        return None

    def _is_dated(self, row: list[Cell]) -> bool:
        cell = row[self.day or 0]
        if not isinstance(cell, str):
            return True
        # The usual row, known without parsing: its date starts and ends with a digit.
        return (cell[:1].isdigit() and cell[-1].isdigit()) or bool(cell and dates.readings(cell))

    def _total_for_a_date(self, row: list[Cell]) -> bool:
        return self.day is not None and bool(_NAMES_TOTAL(plain(str(row[self.day]))))

    def _is_total(self, words: list[str], has_figure: bool) -> bool:
        if self.day is None:
            return len(words) == 1 and bool(IS_TOTAL(words[0]))
        if not any(words):
            return has_figure
        # "Total Gas Ltd" with its date missing is an entry, and says more than a total does.
        if len(words) == 1:
            return bool(_NAMES_TOTAL(words[0])) and not _COMPANY(words[0])
        return len(words) == 2 and any(map(IS_TOTAL, words))
