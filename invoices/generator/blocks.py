"""Pieces of a page that are set apart and then put together, in points from the top left."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from reportlab.pdfbase.pdfmetrics import stringWidth

from invoices.reading.fields.candidates import Role

LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0
# Text carries its right answers as marks round the values, which are never printed.
FIRST_ROLE = 0xE000
MARK = re.compile("\x01([^\x02]*)\x02|\x03")


def tagged(text: str, *roles: Role) -> str:
    return f"\x01{''.join(chr(FIRST_ROLE + role) for role in roles)}\x02{text}\x03" if text else ""


def has_role(text: str, role: Role) -> bool:
    return chr(FIRST_ROLE + role) in text


def untagged(text: str) -> str:
    return MARK.sub("", text)


@lru_cache(maxsize=4096)
def _letter_width(letter: str, face: str) -> float:
    return float(stringWidth(letter, face, 1))


@lru_cache(maxsize=50_000)
def _width(text: str, face: str) -> float:
    return sum(_letter_width(letter, face) for letter in untagged(text))


class Font(NamedTuple):
    face: str
    size: float
    leading: float = 1.3

    @property
    def line(self) -> float:
        return self.size * self.leading

    def bold(self, scale: float = 1) -> "Font":
        face = self.face.split("-")[0] + "-Bold"
        return Font(face, self.size * scale, self.leading)

    def scaled(self, scale: float) -> "Font":
        return self._replace(size=self.size * scale)

    def width(self, text: str) -> float:
        return _width(text, self.face) * self.size

    def wrap(self, text: str, width: float) -> list[str]:
        """Break text at spaces, but never inside a tagged value."""
        if self.width(text) <= width:
            return [text]
        rows = [""]
        for word in re.findall("(?:\x01[^\x03]*\x03|[^ ])+", text):
            if rows[-1] and self.width(rows[-1]) + self.width(f" {word}") > width:
                rows.append("")
            rows[-1] += f" {word}" if rows[-1] else word
        return rows


class Run(NamedTuple):
    x: float
    y: float
    text: str
    font: Font


class Panel(NamedTuple):
    """A tinted area, or a rule when it is thin."""

    x: float
    y: float
    width: float
    height: float


@dataclass(slots=True)
class Block:
    width: float = 0
    height: float = 0
    runs: list[Run] = field(default_factory=list)
    panels: list[Panel] = field(default_factory=list)

    def write(self, x: float, y: float, text: str, font: Font, align: float = LEFT) -> None:
        if text:
            width = font.width(text)
            self.runs.append(Run(x - align * width, y, text, font))
            self.width = max(self.width, x + (1 - align) * width)
            self.height = max(self.height, y + font.line)

    def put(self, x: float, y: float, other: "Block") -> None:
        self.runs += [Run(run.x + x, run.y + y, run.text, run.font) for run in other.runs]
        self.panels += [each._replace(x=each.x + x, y=each.y + y) for each in other.panels]
        self.width = max(self.width, x + other.width)
        self.height = max(self.height, y + other.height)

    def ruled(self, *, tinted: bool = False) -> "Block":
        """Put a tint behind the block, or a rule under it."""
        top, depth = (-3, self.height + 3) if tinted else (self.height, 0.5)
        self.panels.append(Panel(-3, top, self.width + 6, depth))
        self.height += 4
        return self


def lines(texts: Iterable[str], font: Font, align: float = LEFT) -> Block:
    block, kept = Block(), [text for text in texts if text]
    width = max(map(font.width, kept), default=0)
    for number, text in enumerate(kept):
        block.write(align * width, number * font.line, text, font, align)
    return block


def stack(blocks: Iterable[Block], gap: float = 0, align: float = LEFT) -> Block:
    whole, kept = Block(), [block for block in blocks if block.runs]
    width = max((block.width for block in kept), default=0)
    for block in kept:
        whole.put(align * (width - block.width), whole.height + gap * bool(whole.runs), block)
    return whole


def aligned(block: Block, width: float, align: float) -> Block:
    whole = Block()
    whole.put(max(align * (width - block.width), 0), 0, block)
    return whole


def beside(blocks: Sequence[Block], width: float, spread: float = 1) -> Block:
    """Side by side across the width, or one under another when they do not fit."""
    spare = width - sum(block.width for block in blocks)
    if len(blocks) < 2 or spare < 14 * (len(blocks) - 1):
        return stack(blocks, 10)
    whole, x = Block(), 0.0
    for block in blocks:
        whole.put(x, 0, block)
        x += block.width + max(spare * spread / (len(blocks) - 1), 14)
    return whole


def grid(
    rows: Sequence[Sequence[str]], fonts: Sequence[Font], aligns: Sequence[float], gap: float
) -> Block:
    """Columns as wide as their widest text, with a font for each row."""
    block, x = Block(), 0.0
    line = max((font.line for font in fonts), default=0)
    for column, align in zip(zip(*rows, strict=True), aligns, strict=False):
        width = max(font.width(text) for text, font in zip(column, fonts, strict=False))
        for number, (text, font) in enumerate(zip(column, fonts, strict=False)):
            block.write(x + align * width, number * line, text, font, align)
        x += width + gap
    return block


@dataclass(frozen=True, slots=True)
class Document:
    width: float
    height: float
    pages: list[Block]
    colour: tuple[float, float, float] = (0, 0, 0)
