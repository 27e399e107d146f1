"""Gathers a page's words into rows, and each row's words into cells."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from itertools import pairwise
from operator import itemgetter
from statistics import median

from invoices.reading.values import Box, Page, Source, Word

# Gaps, in sizes of the text beside them. OCR's boxes are less exact, so it is allowed more.
WIDE_SPACE, GUTTER, OCR_SLACK = 0.58, 0.95, 1.2

# Left, top, right and bottom, all in widths of the page.
Rect = tuple[float, float, float, float]
_Placed = tuple[float, float, float, float, Word]


@dataclass(slots=True, eq=False)
class Cell:
    """Words that read as one run of text. A wide gap within it is two spaces."""

    index: int
    row: int
    text: str
    rect: Rect
    words: list[_Placed]
    starts: list[int]

    def part(self, start: int, end: int) -> tuple[Rect, float]:
        """Where some of the text stands, and how well its worst word was read."""
        first = max(bisect_right(self.starts, start) - 1, 0)
        last = bisect_left(self.starts, end) - 1
        x0, top, x1, bottom, (text, _, confidence) = self.words[first]
        left = x0 + (x1 - x0) * min(max(start - self.starts[first], 0) / len(text), 1)
        for _, y0, _, y1, word in self.words[first + 1 : last + 1]:
            top, bottom = min(top, y0), max(bottom, y1)
            confidence = min(confidence, word.confidence)
        x0, _, x1, _, (text, _, _) = self.words[last]
        right = x0 + (x1 - x0) * min((end - self.starts[last]) / len(text), 1)
        return (left, top, right, bottom), confidence


@dataclass(slots=True, eq=False)
class Layout:
    page: Page
    rows: list[list[Cell]]
    cells: list[Cell]
    text_height: float

    def box(self, rect: Rect) -> Box:
        scale = self.page.width / self.page.height
        return Box(self.page.number, rect[0], rect[1] * scale, rect[2], rect[3] * scale)

    def row_text(self, row: int) -> str:
        return "  ".join(cell.text for cell in self.rows[row])


def around(first: Rect, second: Rect) -> Rect:
    return (
        min(first[0], second[0]),
        min(first[1], second[1]),
        max(first[2], second[2]),
        max(first[3], second[3]),
    )


def lay_out(page: Page) -> Layout:
    scale = page.height / page.width
    placed = [
        (
            box.left,
            box.top * scale,
            box.right,
            max(box.bottom * scale, box.top * scale + 1e-4),
            word,
        )
        for word in page.words
        if word.text.strip() and (box := word.box)
    ]
    text_height = median(each[3] - each[1] for each in placed) if placed else 1.0
    upright = [each for each in placed if not _runs_up_the_margin(each, text_height)]
    slack = 1 if page.source is Source.TEXT else OCR_SLACK
    rows: list[list[Cell]] = []
    cells: list[Cell] = []
    for number, runs in enumerate(_rows(_runs(upright, text_height, slack))):
        rows.append(
            [_cell(len(cells) + offset, number, run, slack) for offset, run in enumerate(runs)]
        )
        cells += rows[-1]
    return Layout(page, rows, cells, text_height)


def _runs_up_the_margin(word: _Placed, text_height: float) -> bool:
    left, top, right, bottom, (text, _, _) = word
    return len(text) > 2 and bottom - top > 1.4 * max(right - left, text_height)


def _size(first: _Placed, second: _Placed) -> float:
    """Their height, unless their letters are wide, as a typewriter's are, and their spaces too."""
    height = min(first[3] - first[1], second[3] - second[1])
    letter = (first[2] - first[0] + second[2] - second[0]) / (len(first[4][0]) + len(second[4][0]))
    return max(height, min(2 * letter, 1.6 * height))


def _runs(placed: list[_Placed], band: float, slack: float) -> list[list[_Placed]]:
    """Chain each word to its neighbour on the left, which follows a line that slopes or curls."""
    runs: list[list[_Placed]] = []
    open_runs: dict[int, list[list[_Placed]]] = {}
    for word in sorted(placed, key=itemgetter(0)):
        left, top, _, bottom, _ = word
        middle, height = (top + bottom) / 2, bottom - top
        level = int(middle / band)
        best, least = None, 0.45
        for near in (level, level - 1, level + 1):
            for run in open_runs.get(near, ())[-3:]:
                _, y0, x1, y1, _ = run[-1]
                if left - x1 > 2 * height:
                    continue
                size = min(height, y1 - y0)
                if -0.7 * size < left - x1 < 2 * size and max(height, y1 - y0) < 1.9 * size:
                    offset = abs((y0 + y1) / 2 - middle) / size
                    if offset < least and left - x1 < GUTTER * slack * _size(run[-1], word):
                        best, least = run, offset
        if best is None:
            best = []
            runs.append(best)
        best.append(word)
        at_level = open_runs.setdefault(level, [])
        if not at_level or at_level[-1] is not best:
            at_level.append(best)
    return runs


def _rows(runs: list[list[_Placed]]) -> list[list[list[_Placed]]]:
    measured = [
        ((run[0][1] + run[0][3] + run[-1][1] + run[-1][3]) / 4, run[0][3] - run[0][1], run)
        for run in runs
    ]
    rows: list[list[list[_Placed]]] = []
    level = size = 0.0
    for middle, height, run in sorted(measured, key=itemgetter(0)):
        joins = rows and middle - level < 0.3 * (height + size) and middle - level < 0.8 * height
        if joins and not any(_stacked(run, other) for other in rows[-1][-12:]):
            rows[-1].append(run)
            level += (middle - level) / len(rows[-1])
            size = min(size, height)
        else:
            rows.append([run])
            level, size = middle, height
    return [sorted(row, key=lambda run: run[0][0]) for row in rows]


def _stacked(first: list[_Placed], second: list[_Placed]) -> bool:
    overlap = min(first[-1][2], second[-1][2]) - max(first[0][0], second[0][0])
    return overlap > first[0][3] - first[0][1]


def _cell(index: int, row: int, run: list[_Placed], slack: float) -> Cell:
    left, top, _, bottom, (text, _, _) = run[0]
    starts = [0]
    for previous, word in pairwise(run):
        gap = (word[0] - previous[2]) / (WIDE_SPACE * slack)
        text += "  " if gap > word[3] - word[1] and gap > _size(previous, word) else " "
        starts.append(len(text))
        text += word[4].text
        top, bottom = min(top, word[1]), max(bottom, word[3])
    return Cell(index, row, text, (left, top, run[-1][2], bottom), run, starts)
