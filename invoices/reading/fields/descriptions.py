"""Gives each line of a table its description, which may wrap over several rows."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence

from invoices.reading.fields.candidates import Candidate, Role
from invoices.reading.fields.layout import Cell
from invoices.reading.fields.scores import ScoredPage, picks
from invoices.reading.fields.terms import wording

_WORD = re.compile(r"(?<![\w-])[^\W\d_]{3,}")
_EDGES = re.compile(r"^(?:[xX@*]\s|[\s:$€£-])+|(?:\s[xX@]|[\s:$€£(-])+$")
_POSITION = re.compile(r"^\d{1,3}\.?  (?=\D)")
_AMOUNT_LAST = re.compile(r"^\W{0,3}[\d., ]+[.,]\d\d\W{0,3}$")
_NOT_DESCRIBING = {"measure", "tax", "description"}


def _could_describe(cell: Cell) -> bool:
    return bool(_WORD.search(cell.text)) and not wording(cell.text).exactly & _NOT_DESCRIBING


def _continues(upper: Cell, lower: Cell, unit: float) -> bool:
    return (
        abs(upper.rect[0] - lower.rect[0]) < unit / 2 and lower.rect[1] - upper.rect[3] < unit / 2
    )


def _paragraphs(cells: list[Cell], unit: float) -> list[list[Cell]]:
    paragraphs: list[list[Cell]] = []
    for cell in cells:
        if paragraphs and _continues(paragraphs[-1][-1], cell, unit):
            paragraphs[-1].append(cell)
        else:
            paragraphs.append([cell])
    return paragraphs


def _owners(page: ScoredPage, cells: list[Cell], rows: list[int]) -> dict[int, list[Cell]]:
    """A row's amount may be level with the top, the middle or the end of its description."""
    unit = page.layout.text_height
    middles = [sum(page.layout.rows[row][-1].rect[1::2]) / 2 for row in rows]
    begins_above = any(cell.row < rows[0] for cell in cells)
    is_centred = begins_above and any(cell.row > rows[-1] for cell in cells)
    owned = defaultdict(list)
    for paragraph in _paragraphs(cells, unit):
        first = bisect_left(middles, paragraph[0].rect[1] - unit / 4)
        is_one_line = bisect_right(middles, paragraph[-1].rect[3] + unit / 4) == first + 1
        for cell in paragraph:
            middle = (cell.rect[1] + cell.rect[3]) / 2
            before = max(bisect_right(rows, cell.row) - 1, 0)
            after = min(bisect_left(rows, cell.row), len(rows) - 1)
            up, down = abs(middle - middles[before]), abs(middles[after] - middle)
            is_next = down < 0.8 * unit < up or (down < up if is_centred else begins_above)
            owned[rows[first if is_one_line else after if is_next else before]].append(cell)
    return owned


def _likely_cells(page: ScoredPage, rows: list[int], chances: dict[Cell, float]) -> list[Cell]:
    unit, likely = page.layout.text_height, list[Cell]()
    for cells in page.layout.rows[max(rows[0] - 4, 0) : rows[-1] + 7]:
        if cells[0].row not in rows and len(cells) > 1 and _AMOUNT_LAST.search(cells[-1].text):
            # A sum, a charge or a sub-line, with an amount of its own.
            continue
        for cell in cells:
            chance = chances.get(cell, 0) * (3 if cell.row in rows else 1)
            if cell.row < rows[0] and wording(cell.text).exactly:
                continue
            wraps = likely and _continues(likely[-1], cell, unit) and ":" not in cell.text
            is_scrap = len(cell.text) < 8 and cell.row not in rows and " " not in cell.text
            if (chance > 0.35 and _could_describe(cell)) or (wraps and (chance > 0.02 or is_scrap)):
                likely.append(cell)
    return likely


def describe_rows(page: ScoredPage, rows: list[int], taken: set[int]) -> dict[int, list[Cell]]:
    """The cells that describe each row of amounts. Rows that are `taken` are something else."""
    layout = page.layout
    chances = {
        each.candidate.cell: each.probability for each in picks([page], Role.DESCRIPTION, 1e-6)
    }
    likely = [cell for cell in _likely_cells(page, rows, chances) if cell.row not in taken]
    owned = _owners(page, likely, rows)
    for row, following in zip(rows, [*rows[1:], rows[-1] + 2], strict=True):
        first = owned[row][0] if owned[row] else None
        if first and first.row <= row:
            continue
        # The ranker passed over the start of this one.
        near = layout.rows[row : first.row if first else min(following, row + 2)]
        wordy = [cell for cells in near for cell in cells if _could_describe(cell)]
        over = [
            cell
            for cell in wordy
            if first and abs(cell.rect[0] - first.rect[0]) < layout.text_height
        ]
        wordy.sort(key=lambda cell: -chances.get(cell, 0) * (10 if cell.row == row else 1))
        owned[row][:0] = over or [cell for cell in wordy[:1] if cell.row == row or not first]
    return owned


def without(text: str, used: Sequence[Candidate] = ()) -> str:
    """A cell's text less the figures in it that were read as something else."""
    # A figure in the middle of a sentence is part of it.
    used = [
        each
        for each in used
        if not (
            _WORD.search(text[: each.start]) and re.search(r"^[a-z]|[^\W\d_]{3}", text[each.end :])
        )
    ]
    for each in used:
        text = text[: each.start] + " " * (each.end - each.start) + text[each.end :]
    text = " ".join(_POSITION.sub("", text).split())
    return _EDGES.sub("", text) if used else text
