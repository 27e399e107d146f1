"""Reads a picture of a page, however it is turned, into upright words."""

import math
import unicodedata
from collections.abc import Iterator
from statistics import fmean, median

import cv2
import numpy as np
from PIL import Image

from invoices.reading.ocr.lines import TextLine, find_lines, strip
from invoices.reading.ocr.networks import Grey, Letter, chance_upside_down, letters
from invoices.reading.values import Box, Page, Source, Word

LEAST_CONFIDENCE = 0.5
# Of a found line's height, the part that its letters fill.
LETTER_HEIGHT = 0.75


def ocr_page(image: Image.Image, number: int, *, thorough: bool = False) -> Page:
    picture = brightened(np.asarray(image.convert("L")))
    pixels, least_height = (2_000_000, 24) if thorough else (400_000, 12)
    lines = find_lines(picture, pixels=pixels, least_height=least_height)
    return _page(picture, number, lines, _reading_angle(picture, lines))


def upright_words(image: Image.Image, number: int) -> tuple[Word, ...]:
    """The words on a clean page that is known to stand upright."""
    picture = np.asarray(image)
    lines = find_lines(picture, pixels=560_000, least_height=0)
    return _page(picture, number, lines, 0).words


def _page(picture: Grey, number: int, lines: list[TextLine], turn: float) -> Page:
    upright = _Upright((picture.shape[1], picture.shape[0]), turn)
    words = [
        Word(text, upright.box(number, line, start, end), confidence)
        for line in (_read_along(each, turn) for each in lines)
        for text, start, end, confidence in _words(letters(strip(picture, line)))
    ]
    return Page(number, upright.width, upright.height, tuple(words), Source.OCR, turn)


def brightened(picture: Grey) -> Grey:
    """Spread a dim or faded picture's greys from black to white."""
    dark, light = np.percentile(picture[::3, ::3], (0.05, 99))
    gain = 255 / max(light - dark, 40)
    table = np.clip(255 + (np.arange(256) - light) * gain, 0, 255).astype(np.uint8)
    return cv2.LUT(picture, table)


def _reading_angle(picture: Grey, lines: list[TextLine]) -> float:
    """The way that the page's text runs, settled once from its longest lines."""
    lengthwise = (
        line if line.length > line.height else line.facing(line.angle + 90) for line in lines
    )
    longest = sorted(lengthwise, key=lambda line: -line.length / line.height)[:25]
    if not longest:
        return 0
    # Doubling the angles makes a line and its reverse the same, so that they can be averaged.
    mean = sum(line.length * np.exp(2j * math.radians(line.angle)) for line in longest)
    rough = math.degrees(np.angle(mean)) / 2
    slants = sorted((line.facing(rough).angle, line.length) for line in longest)
    reach = np.cumsum([length for _, length in slants])
    angle = slants[int(np.searchsorted(reach, reach[-1] / 2))][0]
    sample = [line.facing(angle) for line in longest[::3]]
    if chance_upside_down([strip(picture, line) for line in sample]) > 0.25:
        angle = max(angle, angle + 180, key=lambda way: _legibility(picture, sample[:5], way))
    square = round(angle / 90) * 90
    return (square if abs(angle - square) < 0.2 else round(angle, 2)) % 360


def _legibility(picture: Grey, lines: list[TextLine], angle: float) -> float:
    read = (letters(strip(picture, line.facing(angle))[:, :400]) for line in lines)
    return sum(letter.confidence**4 for line in read for letter in line if letter.text.isalnum())


def _read_along(line: TextLine, turn: float) -> TextLine:
    line = line.facing(turn)
    # A rectangle around a few letters says little about their slant.
    return line._replace(angle=turn) if line.length < 2.5 * line.height else line


def _words(found: list[Letter]) -> Iterator[tuple[str, float, float, float]]:
    """Each word's text, where along the line it starts and ends, and its weakest confidence."""
    printed = [letter for letter in found if not letter.text.isspace()]
    if not printed or fmean(letter.confidence for letter in printed) < LEAST_CONFIDENCE:
        return
    steps = np.diff([letter.place for letter in printed])
    pitch = float(median(steps)) if len(steps) else 0.6
    runs: list[list[Letter]] = [[]]
    for letter in found:
        if letter.text.isspace() or (runs[-1] and letter.place - runs[-1][-1].place > 2.6 * pitch):
            runs.append([])
        if not letter.text.isspace():
            runs[-1].append(letter)
    for run in filter(None, runs):
        text = unicodedata.normalize("NFKC", "".join(letter.text for letter in run))
        start, end = max(run[0].place - pitch / 2, 0), min(run[-1].place + pitch / 2, 1)
        yield text.replace(" ", ""), start, end, min(letter.confidence for letter in run)


class _Upright:
    """A picture turned anticlockwise about its middle, on a page grown to hold its corners."""

    def __init__(self, size: tuple[int, int], turn: float) -> None:
        self.middle = (size[0] / 2, size[1] / 2)
        self.cos, self.sin = math.cos(math.radians(turn)), math.sin(math.radians(turn))
        self.width = size[0] * abs(self.cos) + size[1] * abs(self.sin)
        self.height = size[0] * abs(self.sin) + size[1] * abs(self.cos)

    def point(self, x: float, y: float) -> tuple[float, float]:
        x, y = x - self.middle[0], y - self.middle[1]
        return (
            0.5 + (x * self.cos + y * self.sin) / self.width,
            0.5 + (y * self.cos - x * self.sin) / self.height,
        )

    def box(self, number: int, line: TextLine, start: float, end: float) -> Box:
        (left, y0), (right, y1) = self.point(*line.at(start)), self.point(*line.at(end))
        middle, half = (y0 + y1) / 2, LETTER_HEIGHT * line.height / self.height / 2
        edges = (left, middle - half, right, middle + half)
        return Box(number, *(min(max(edge, 0.0), 1.0) for edge in edges))
