"""Finds the text around each candidate: its label, its neighbours and its column's heading."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from invoices.reading.fields.candidates import CENTS, LETTERS, Candidate
from invoices.reading.fields.layout import Cell, Layout
from invoices.reading.fields.terms import UNKNOWN, wording

COLUMN_TERMS = frozenset(
    [
        "sku",
        "description",
        "quantity",
        "unit_price",
        "line_discount",
        "tax_rate",
        "line_tax",
        "amount",
        "line_gross",
        "tax_base",
    ]
)
PARTY_TERMS = frozenset(("buyer", "seller", "ship_to", "remit_to"))
# How many cells away, in reading order, a neighbour above or below is looked for.
REACH = 48

_ONLY_CURRENCY = re.compile(r"[\W\d]*(?:RM|Rs|EUR|USD|GBP|CHF|AUD|CAD|MYR|INR|US|SR|ZR)?[\W\d]*")


class Context(NamedTuple):
    own: str
    before: str
    after: str
    label: str
    left: str
    row_start: str
    right: str
    above: str
    second_above: str
    block_head: str
    label_above: str
    below: str
    second_below: str
    third_below: str
    fourth_below: str
    label_below: str
    heading: str


class _Heading(NamedTuple):
    left: float
    right: float
    text: str


@dataclass(frozen=True, slots=True)
class Neighbours:
    """For each candidate, its context and the indexes of the cells over and under it, or -1."""

    contexts: list[Context]
    above: NDArray[np.intp]
    below: NDArray[np.intp]


def _is_wordy(text: str) -> bool:
    return "#" in text or bool(LETTERS.search(text) and not _ONLY_CURRENCY.fullmatch(text))


def _nearest(
    rects: NDArray[np.float32], own: NDArray[np.intp], layout: Layout, step: int
) -> NDArray[np.intp]:
    """The first cell in another row that is straight over, or under, each rectangle."""
    edges = np.array([(cell.rect[0], cell.rect[2], cell.row) for cell in layout.cells], np.float32)
    others = np.clip(own[:, None] + step * np.arange(1, REACH + 1), 0, len(edges) - 1)
    slack = 0.3 * layout.text_height
    overlaps = (edges[others, 0] < rects[:, 2:3] + slack) & (
        edges[others, 1] > rects[:, :1] - slack
    )
    overlaps &= edges[others, 2] != edges[own, 2][:, None]
    return np.where(overlaps.any(1), others[np.arange(len(own)), overlaps.argmax(1)], -1)


def _is_heading(row: list[Cell]) -> bool:
    if any(CENTS.search(cell.text) for cell in row):
        return False
    said = [wording(cell.text) for cell in row]
    columns = sum(bool(terms & COLUMN_TERMS) for each in said for terms in each.phrases)
    words = [word for each in said for word in each.words]
    return columns >= 2 and words.count(UNKNOWN) <= len(words) / 2 and len(words) < 4 * columns + 3


def _headings(layout: Layout) -> list[list[_Heading]]:
    """For each row, the column headings that are in force there."""
    in_force: list[list[_Heading]] = []
    current: list[_Heading] = []
    last = -9
    for number, row in enumerate(layout.rows):
        in_force.append(current)
        near = row[0].rect[1] - layout.rows[last][0].rect[3] if last >= 0 else 9.0

        is_close = number - last <= 2 and near < 0.45 * layout.text_height
        if is_close and not re.search(r"\d", layout.row_text(number)):
            current = _with_second_line(current, row)
        elif _is_heading(row):
            current, last = [each for cell in row for each in _split_heading(cell)], number
    return in_force


def _split_heading(cell: Cell) -> list[_Heading]:
    if sum(bool(terms & COLUMN_TERMS) for terms in wording(cell.text).phrases) < 2:
        return [_Heading(cell.rect[0], cell.rect[2], cell.text)]
    parts: list[_Heading] = []
    for left, _, right, _, word in cell.words:
        if parts and len(wording(joined := f"{parts[-1].text} {word.text}").phrases) < 2:
            parts[-1] = _Heading(parts[-1].left, right, joined)
        else:
            parts.append(_Heading(left, right, word.text))
    return parts


def _with_second_line(headings: list[_Heading], row: list[Cell]) -> list[_Heading]:
    merged = list(headings)
    for cell in row:
        left, _, right, _ = cell.rect
        over = [n for n, each in enumerate(merged) if each.left < right and each.right > left]
        if not over:
            merged += _split_heading(cell)
        elif len(over) == 1 and len(cell.text) < 16:
            merged[over[0]] = merged[over[0]]._replace(text=f"{merged[over[0]].text} {cell.text}")
    return merged


def _heading_over(candidate: Candidate, headings: list[_Heading], slack: float) -> str:
    left, _, right, _ = candidate.rect
    best, most = "", -slack
    for heading in headings:
        overlap = min(right, heading.right) - max(left, heading.left)
        if overlap > most:
            best, most = heading.text, overlap
    return best


def _labels(layout: Layout) -> list[str]:
    """For each cell, the nearest words at or to the left of it."""
    labels = []
    for row in layout.rows:
        label = ""
        for cell in row:
            label = cell.text if _is_wordy(cell.text) else label
            labels.append(label)
    return labels


def _block_heads(layout: Layout, above: list[int]) -> list[int]:
    """For each cell, the first cell of the paragraph or address that it is in."""
    heads: list[int] = []
    is_label: list[bool] = []
    for cell, over in zip(layout.cells, above, strict=True):
        gap = cell.rect[1] - layout.cells[over].rect[3]
        label = wording(cell.text.partition(":")[0])
        is_label.append(bool(label.exactly & PARTY_TERMS))
        reach = 2.5 if over >= 0 and is_label[over] else 1.1
        runs_on = over >= 0 and gap < reach * layout.text_height and not is_label[-1]
        heads.append(heads[over] if runs_on else cell.index)
    return heads


def find_neighbours(
    layout: Layout, candidates: list[Candidate], rects: NDArray[np.float32]
) -> Neighbours:
    cells = layout.cells
    everything = np.concatenate([np.array([cell.rect for cell in cells], np.float32), rects])
    firsts = [*range(len(cells)), *(each.cell.index for each in candidates)]
    lasts = [*range(len(cells)), *((each.second_line or each.cell).index for each in candidates)]
    above = _nearest(everything, np.array(firsts), layout, -1)
    below = _nearest(everything, np.array(lasts), layout, 1)
    # The index -1 finds the blank at the end of each list.
    ups, downs = [*above[: len(cells)].tolist(), -1], [*below[: len(cells)].tolist(), -1]
    texts, labels = [*(cell.text for cell in cells), ""], [*_labels(layout), ""]
    heads, headings = _block_heads(layout, ups[:-1]), _headings(layout)
    above, below = above[len(cells) :], below[len(cells) :]

    contexts = []
    for candidate, up, down in zip(candidates, above.tolist(), below.tolist(), strict=True):
        cell, start, end = candidate.cell, candidate.start, candidate.end
        row, index = layout.rows[cell.row], cell.index
        is_first = cell is row[0]
        before = " ".join(cell.text[max(start - 200, 0) : start].split()[-6:]) if start else ""
        after = " ".join(cell.text[end : end + 200].split()[:3])
        label = before if _is_wordy(before) else "" if is_first else labels[index - 1]
        head = heads[index] if heads[index] != index else -1
        third = downs[second := downs[down]]
        contexts.append(
            Context(
                *(candidate.text, before, after, label),
                *(("", "") if is_first else (texts[index - 1], row[0].text)),
                "" if cell is row[-1] else texts[index + 1],
                *(texts[up], texts[ups[up]], texts[head], labels[up]),
                *(texts[down], texts[second], texts[third], texts[downs[third]], labels[down]),
                _heading_over(candidate, headings[cell.row], 2 * layout.text_height),
            )
        )
    return Neighbours(contexts, above, below)
