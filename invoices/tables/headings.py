"""Where a sheet's headings are, and which column of a kind each one means."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import islice

from rapidfuzz.distance import OSA

from invoices.tables import amounts, dates
from invoices.tables.kinds import Column, Kind, Need, Type
from invoices.tables.sections import in_sections, with_sections_as_a_column
from invoices.tables.sheets import TOP_ROWS, Cell, Sheet
from invoices.tables.spelling import mended, plain, text

_SAMPLE = 200
_SURE = 0.7  # The least fit of a heading that is more than a loose match.
_SHORT_FORMS = {
    "amt": "amount",
    "acct": "account",
    "desc": "description",
    "dt": "date",
    "inv": "invoice",
    "nbr": "no",
    "nr": "no",
    "num": "no",
    "number": "no",
    "ref": "reference",
    "trans": "transaction",
    "txn": "transaction",
}
_UNITS = re.compile(r"(?<=.) (?:in )?(?:gbp|eur|euro|usd|aud|nzd|cad|chf|sterling|pounds)$")


@dataclass(frozen=True)
class Layout:
    sheet: Sheet
    start: int  # The index of the row after the headings, or 0 if there are none.
    headings: tuple[str, ...]  # No two alike, and none empty.
    sample: list[list[Cell]]

    def cells(self, heading: str) -> list[Cell]:
        """A sample of the filled cells under a heading."""
        index = self.headings.index(heading)
        return [row[index] for row in self.sample if len(row) > index and row[index] != ""]


def layout(kind: Kind, sheet: Sheet) -> Layout | None:
    top = _filled_rows(sheet, 0, TOP_ROWS)
    if not top:
        return None
    start = _headings_end(kind, top)
    if start and in_sections([row for _, row in _filled_rows(sheet, start, 3)]):
        sheet = with_sections_as_a_column(sheet, start)
    sample = [row for _, row in _filled_rows(sheet, start, _SAMPLE)]
    named = [text(cell) for cell in sheet.rows[start - 1]] if start else []
    rows: list[Sequence[Cell]] = [named, *sample]
    used = (index for row in rows for index, cell in enumerate(row) if cell != "")
    width = max(used, default=0) + 1
    seen: Counter[str] = Counter()
    headings = []
    for number, name in enumerate((named + [""] * width)[:width], 1):
        seen[name] += 1
        repeat = f" ({seen[name]})" if seen[name] > 1 else ""
        headings.append(name + repeat if name else f"Column {number}")
    return Layout(sheet, start, tuple(headings), sample)


def recognise(kind: Kind, layout: Layout) -> dict[str, str]:
    """Each column's heading, going by its wording and by what stands under it."""
    candidates = [
        (_standing(column, layout.cells(heading)) * fit, column, heading)
        for column in kind.columns
        for heading in layout.headings
        if (fit := _fit(column, heading))
    ]
    found: dict[str, str] = {}
    for score, column, heading in sorted(candidates, key=lambda each: -each[0]):
        if score and column.name not in found and heading not in found.values():
            found[column.name] = heading
    _prefer_workings(kind, layout, found)
    for column in kind.needing(Need.REQUIRED):
        _go_by_contents(kind, layout, column, found)
    if kind.by_contents:
        rows = [row + [""] * (len(layout.headings) - len(row)) for row in layout.sample]
        columns = zip(layout.headings, zip(*rows, strict=False), strict=False)
        kind.by_contents(found, dict(columns))
    idle = kind.idle(set(found))
    return {name: heading for name, heading in found.items() if name not in idle}


def _filled_rows(sheet: Sheet, start: int, most: int) -> list[tuple[int, list[Cell]]]:
    rows = islice(enumerate(sheet.rows), start, None)
    return list(islice(((index, row) for index, row in rows if any(row)), most))


def _headings_end(kind: Kind, top: Sequence[tuple[int, list[Cell]]]) -> int:
    best, end = (0.0, 0), 0
    for index, row in top:
        filled = [cell for cell in row if cell != ""]
        words = [cell for cell in filled if isinstance(cell, str) and not _is_value(cell)]
        if len(words) == len(filled) or (len(words) > 2 * len(filled) / 3 and not _dated(filled)):
            known = sum(max(_fit(column, word) for column in kind.columns) for word in words)
            score = (known, len(words))
            # Rows of a table that is all text must not outdo its headings by being wider.
            if len(words) > 1 and (score[0] > best[0] or (not best[0] and score > best)):
                best, end = score, index + 1
        elif len(filled) >= best[1] > 1 and best[0] > 2:
            break
    first_dated = next((index for index, row in top if _dated(row)), None)
    return 0 if not best[0] and first_dated is not None and first_dated < end else end


def _dated(row: Sequence[Cell]) -> bool:
    return any(map(dates.is_date, row))


def _is_value(cell: Cell) -> bool:
    return bool(re.search(r"\d", str(cell)) and (amounts.readings(cell) or dates.is_date(cell)))


@lru_cache(maxsize=4096)
def _wording(heading: str) -> str:
    words = plain(mended(heading)).split()
    return _UNITS.sub("", " ".join(_SHORT_FORMS.get(word, word) for word in words))


@cache
def _wordings(listed: str) -> tuple[str, ...]:
    return tuple(_wording(each) for each in listed.split(",") if each.strip())


def _fit(column: Column, heading: str) -> float:
    """From 0 to 1: the very wording, then a misspelling of it, then a heading that holds it."""
    said = _wording(heading)
    if not said or len(said) > 80:
        return 0
    joined = said.replace(" ", "")
    best = 0.0
    for rank, wording in enumerate(_wordings(column.wordings)):
        slips = OSA.distance(joined, wording.replace(" ", ""), score_cutoff=1)
        if not slips:
            return 1 - rank / 1000
        if slips == 1 and len(wording) > 6 and not _ruled_out(column, said, but=wording):
            best = max(best, 0.85 - rank / 1000)
        elif (
            not column.exact
            and f" {wording} " in f" {said} "
            and not _ruled_out(column, said, but=wording)
        ):
            base = 1 if wording in _wordings(column.telling) else 0.6
            best = max(best, base - rank / 1000 - len(said) / 100_000)
    return best


def _ruled_out(column: Column, said: str, *, but: str = "") -> bool:
    return not (set(said.split()) - set(but.split())).isdisjoint(_wordings(column.unless))


def _standing(column: Column, cells: Sequence[Cell]) -> float:
    """How far the cells bear a heading out. A required column is kept to name its bad rows."""
    doubt = 0.1 if column.need is Need.REQUIRED else 0
    if not cells:
        return 0.2 if column.need is not Need.REQUIRED else doubt
    match column.type:
        case Type.DATE:
            fitting = sum(bool(dates.readings(cell)) for cell in cells)
        case Type.MONEY | Type.NUMBER:
            fitting = sum(bool(amounts.readings(cell)) for cell in cells)
        case Type.CURRENCY:
            fitting = sum(not amounts.readings(cell) for cell in cells)
        case Type.TEXT:
            never = column.never_holds
            barred = sum(bool(re.search(never, str(cell))) for cell in cells) if never else 0
            return 1 if 2 * barred < len(cells) else doubt
    return 1 if fitting * 2 >= len(cells) else doubt


def _prefer_workings(kind: Kind, layout: Layout, found: dict[str, str]) -> None:
    """Drop a loose or empty match where the column can be worked out from others."""
    for column in kind.columns:
        heading = found.get(column.name)
        if heading and _fit(column, heading) * _standing(column, layout.cells(heading)) < _SURE:
            others = {name for name, each in found.items() if layout.cells(each)} - {column.name}
            if column not in kind.lacking(others, column.need):
                del found[column.name]


def _go_by_contents(kind: Kind, layout: Layout, column: Column, found: dict[str, str]) -> None:
    """With no sure heading, take the only column that plainly holds dates, or money."""
    if _fit(column, found.get(column.name, "")) >= _SURE:
        return
    if column not in kind.lacking(set(found) - {column.name}, column.need):
        return
    taken = {heading for name, heading in found.items() if name != column.name}
    free = (each for each in layout.headings if each not in taken)
    plain_ones = [each for each in free if _plainly_holds(column, each, layout.cells(each))]
    if len(plain_ones) == 1:
        found[column.name] = plain_ones[0]


def _plainly_holds(column: Column, heading: str, cells: Sequence[Cell]) -> bool:
    if _ruled_out(column, _wording(heading)):
        return False
    if column.type is Type.DATE:
        return 2 * sum(map(dates.is_date, cells)) > len(cells)
    if column.type is Type.MONEY and _standing(column, cells) == 1:
        shown = map(str, [heading, *cells])
        return any(re.search(r"\d[.,]\d\d(?![\d.,])|[£€$]", each) for each in shown)
    return False
