"""A generated page as the reader would see it, with its right answers, and without drawing it."""

import re
from typing import NamedTuple

from invoices.generator.blocks import FIRST_ROLE, MARK, Block, Document, untagged
from invoices.generator.house_style import Dice
from invoices.reading.fields.candidates import Role
from invoices.reading.fields.layout import Rect, around
from invoices.reading.values import Box, Page, Source, Word

_LOOK_ALIKES = dict(zip("oOlIiSBeacntrmuhDG018563.,:", "001l158coehfinvb0COIB68,.;", strict=False))


class Answer(NamedTuple):
    role: Role
    rect: Rect


class Scanner:
    """What printing, scanning and OCR do to a page. A text layer only varies in its line height."""

    def __init__(self, dice: Dice, *, scanned: bool) -> None:
        self.dice, self.scanned = dice, scanned
        self.height = dice.uniform(0.8, 1.3)
        self.slope = dice.gauss(0, 0.008) * scanned
        self.jitter = dice.uniform(0, 0.1) * scanned
        self.misreads = dice.choice([0, 0.01, 0.03, 0.1]) * scanned
        self.glues = dice.choice([0, 0.03, 0.1, 0.4]) * scanned
        self.drops = dice.choice([0, 0, 0.01, 0.05]) * scanned

    def pages(self, document: Document) -> list[tuple[Page, list[Answer]]]:
        source = Source.OCR if self.scanned else Source.TEXT
        scale, pages = document.width / document.height, []
        for number, block in enumerate(document.pages, 1):
            placed, answers = self._read(block, document.width)
            words = tuple(
                Word(text, Box(number, left, top * scale, right, bottom * scale))
                for text, (left, top, right, bottom) in placed
            )
            pages.append((Page(number, document.width, document.height, words, source), answers))
        return pages

    def _read(self, block: Block, width: float) -> tuple[list[tuple[str, Rect]], list[Answer]]:
        dice = self.dice
        words: list[tuple[str, Rect]] = []
        answers: list[Answer] = []
        # A tag may open in one run and close in the next.
        opened: list[tuple[str, int, Rect | None]] = []
        for x, y, marked, font in block.runs:
            text = untagged(marked)
            edges = [x / width]
            for letter in text:
                edges.append(edges[-1] + font.width(letter) / width)
            half = font.size * self.height * (1 + dice.gauss(0, self.jitter)) / 2 / width
            middle = (y + font.size * (0.55 + dice.gauss(0, self.jitter))) / width

            def rect(
                start: int,
                end: int,
                edges: list[float] = edges,
                middle: float = middle,
                half: float = half,
            ) -> Rect:
                level = middle + self.slope * edges[start]
                return edges[start], level - half, edges[end], level + half

            hidden = 0
            for mark in MARK.finditer(marked):
                position, hidden = mark.start() - hidden, hidden + len(mark[0])
                if mark[1] is not None:
                    opened.append((mark[1], position, None))
                elif opened:
                    roles, start, earlier = opened.pop()
                    place = around(earlier or rect(start, position), rect(start, position))
                    answers += [Answer(Role(ord(each) - FIRST_ROLE), place) for each in roles]
            opened = [(roles, 0, rect(start, len(text))) for roles, start, _ in opened]
            if not dice.chance(self.drops):
                words += [
                    (self._misread(text[a:b]), self._blurred(rect(a, b)))
                    for a, b in self._spans(text)
                ]
        for _ in range(dice.choice([0, 0, 1, 3, 6]) * self.scanned):
            words.append(self._scribble(block, width))
        return words, answers

    def _blurred(self, rect: Rect) -> Rect:
        """OCR is unsure where a word starts and ends."""
        left, top, right, bottom = rect
        trim = min((bottom - top) * self.jitter * self.dice.uniform(-1, 3), (right - left) / 4)
        return left + trim, top, right - trim, bottom

    def _spans(self, text: str) -> list[tuple[int, int]]:
        spans: list[tuple[int, int]] = []
        for word in re.finditer(r"\S+", text):
            start = word.start()
            if (
                spans
                and not text[start - 2 : start + 1 : 2].isdigit()
                and self.dice.chance(self.glues)
            ):
                start = spans.pop()[0]
            spans.append((start, word.end()))
        return spans

    def _misread(self, text: str) -> str:
        text = text.replace(" ", "")
        if self.dice.chance(self.misreads * (0.3 if text[-1].isdigit() else 1 + len(text) / 5)):
            at = self.dice.randrange(len(text))
            wrong = _LOOK_ALIKES.get(text[at], self.dice.choice(["", "a", "E"]))
            return text[:at] + wrong + text[at + 1 :] or text
        return text

    def _scribble(self, block: Block, width: float) -> tuple[str, Rect]:
        """A stamp, a note in pen or a speck."""
        dice = self.dice
        shape = dice.choice(["##.##", "#/##/##", "########", "@", "@@", "PAID", "RECEIVED", "##"])
        text = dice.filled(shape) if dice.chance(0.7) else dice.made_up_word().lower()
        size = dice.uniform(7, 22) / width
        left, top = dice.uniform(0, 0.8), dice.uniform(0, block.height / width)
        return text, (left, top, left + 0.55 * size * len(text), top + size)
