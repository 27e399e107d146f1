"""The words that a PDF page carries as text, with their boxes."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from ctypes import c_ushort

import pypdfium2 as pdfium
from pypdfium2 import raw

from invoices.reading.values import Box, Page, Source, Word

# Left, top, right and bottom, in points from the top left corner of the upright page.
Rect = tuple[float, float, float, float]

WORD = re.compile(r"[^\s\u200b\ufeff]+")
# PDFium marks a hyphen that ends a line.
HYPHENS = str.maketrans("\x02\ufffe\xad", "---")
UNMAPPED = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
SYMBOLS = re.compile(r"[!\"#$%&'()*+;<=>?@\[\\\]^`{|}~]")


def text_page(sheet: pdfium.PdfPage, number: int) -> Page | None:
    """None for a page with no text, or only the invisible text that a scanner lays over a scan."""
    layer = sheet.get_textpage()
    try:
        text = _text(layer)
        spans = [found.span() for found in WORD.finditer(text)]
        sample = [start for start, _ in spans[:: len(spans) // 25 + 1]]
        if 2 * sum(is_invisible(layer, index) for index in sample) >= len(sample):
            return None
        turn = _reading_angle(layer, sample)
        glyphs = _Glyphs(layer, sheet.get_bbox(), turn)
        width, height = glyphs.size
        words = dict.fromkeys(
            Word(
                _tidy(text[start:end]),
                Box(number, x0 / width, y0 / height, x1 / width, y1 / height),
            )
            for span in spans
            for start, end, (x0, y0, x1, y1) in glyphs.words(*span)
            if x1 > 0 and y1 > 0 and x0 < width and y0 < height
        )
    finally:
        layer.close()
    return Page(
        number, width, height, tuple(words), Source.TEXT, (turn + sheet.get_rotation()) % 360
    )


def is_legible(page: Page) -> bool:
    """False for a scan, and for fonts that do not say which letters their glyphs are."""
    text = "".join(word.text for word in page.words)
    if len(text) < 20:
        return False
    unmapped, symbols = len(UNMAPPED.findall(text)), len(SYMBOLS.findall(text))
    return unmapped < 0.1 * len(text) and symbols < 0.3 * len(text)


def is_invisible(layer: pdfium.PdfTextPage, index: int) -> bool:
    mode = raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(layer, index))
    return mode in (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)


def _text(layer: pdfium.PdfTextPage) -> str:
    """The page's characters, each at the index by which PDFium knows it."""
    count = layer.count_chars()
    buffer = (c_ushort * (2 * count + 1))()
    written = raw.FPDFText_GetText(layer, 0, count, buffer) - 1
    text = bytes(buffer)[: 2 * max(written, 0)].decode("utf-16-le", "replace")
    if len(text) != count:
        # The text in bulk leaves some characters out, which would shift every later box.
        codes = (raw.FPDFText_GetUnicode(layer, index) for index in range(count))
        text = "".join("\ufffd" if 0xD800 <= c < 0xE000 or c > 0x10FFFF else chr(c) for c in codes)
    return text.translate(HYPHENS)


def _tidy(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFC", text.replace("\x00", "\ufffd"))


def _reading_angle(layer: pdfium.PdfTextPage, sample: list[int]) -> int:
    """The quarter turn, clockwise, at which most of the text is set."""
    angles = (math.degrees(raw.FPDFText_GetCharAngle(layer, index)) for index in sample)
    return Counter(round(angle / 90) % 4 * 90 for angle in angles).most_common(1)[0][0]


class _Glyphs:
    """Places characters on the page, after turning it anticlockwise."""

    def __init__(self, layer: pdfium.PdfTextPage, edges: Rect, turn: int) -> None:
        self.layer, self.edges, self.turn, self.found = layer.raw, edges, turn % 360, raw.FS_RECTF()
        left, bottom, right, top = edges
        across, down = max(right - left, 1), max(top - bottom, 1)
        self.size = (down, across) if turn % 180 else (across, down)

    def rect(self, index: int) -> Rect:
        box = self.found
        raw.FPDFText_GetLooseCharBox(self.layer, index, box)
        left, bottom, right, top = self.edges
        if self.turn == 0:
            return box.left - left, top - box.top, box.right - left, top - box.bottom
        if self.turn == 90:
            return top - box.top, right - box.right, top - box.bottom, right - box.left
        if self.turn == 180:
            return right - box.right, box.bottom - bottom, right - box.left, box.top - bottom
        return box.bottom - bottom, box.left - left, box.top - bottom, box.right - left

    def words(self, start: int, end: int) -> Iterator[tuple[int, int, Rect]]:
        """Two look-ups place most words. A run that jumps about is cut where it jumps."""
        first, last = self.rect(start), self.rect(end - 1)
        height = first[3] - first[1]
        level = abs(first[3] - last[3]) < 0.3 * height
        if level and 0.15 < (last[2] - first[0]) / (height * (end - start)) < 0.75:
            yield start, end, _around(first, last)
            return
        so_far = previous = first
        for index in range(start + 1, end):
            rect = self.rect(index)
            size = max(previous[3] - previous[1], previous[2] - previous[0])
            across = max(rect[0] - previous[2], previous[0] - rect[2])
            down = max(rect[1] - previous[3], previous[1] - rect[3])
            if max(across, down) > 0.5 * size:
                yield start, index, so_far
                start, so_far = index, rect
            so_far, previous = _around(so_far, rect), rect
        yield start, end, so_far


def _around(a: Rect, b: Rect) -> Rect:
    return min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])
