"""Sets tables of text on plain PDF pages."""

import io
import re
import unicodedata
from collections.abc import Iterable
from itertools import accumulate, zip_longest

from reportlab.lib.pagesizes import A4
from reportlab.lib.utils import simpleSplit
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

from invoices.reading import limits

Table = list[list[str]]

FONT, SIZE, LEADING = "Helvetica", 10, 14
MARGIN, GUTTER, WIDEST_CELL = 50, 20, 260
FIGURE = re.compile(r"[^\w\s]{0,2}\s?\d[\d\s.,']*[^\w\s]{0,2}")


def typeset(tables: Iterable[Table]) -> bytes:
    wrapped = [
        [[_wrapped(cell, row) for cell in row] for row in table] for table in tables if table
    ]
    edges = [_column_edges(table) for table in wrapped]
    width = max([A4[0], *(each[-1] + MARGIN for each in edges)])
    height = A4[1] * width / A4[0]
    file = io.BytesIO()
    canvas = Canvas(file, (width, height), invariant=True, initialFontSize=SIZE)
    level = height - MARGIN
    for table, columns in zip(wrapped, edges, strict=True):
        space = LEADING / 2 if len(table) > 1 else 0
        level -= space
        for line in (line for row in table for line in zip_longest(*row, fillvalue="")):
            if level < MARGIN:
                canvas.showPage()
                limits.check_pages(canvas.getPageNumber())
                level = height - MARGIN
            for text, left, right in zip(line, columns, columns[1:], strict=False):
                if len(line) > 1 and FIGURE.fullmatch(text):
                    canvas.drawRightString(right - GUTTER, level, text)
                elif text:
                    canvas.drawString(left, level, text)
            level -= LEADING
        level -= space
    canvas.showPage()
    canvas.save()
    return file.getvalue()


def _wrapped(cell: str, row: list[str]) -> list[str]:
    room = WIDEST_CELL if len(row) > 1 else A4[0] - 2 * MARGIN - GUTTER
    text = cell if cell.isascii() else "".join(map(_printable, cell))
    return [line for line in simpleSplit(text, FONT, SIZE, room) if line]


def _printable(character: str) -> str:
    """The font has Western Europe's letters. Others lose their accents, or show as unknown."""
    if unicodedata.category(character) in ("Cf", "Mn"):
        return ""
    for form in (character, unicodedata.normalize("NFKD", character.replace("−", "-"))):
        if known := form.encode("cp1252", "ignore"):
            return known.decode("cp1252")
    return "?"


def _column_edges(table: list[list[list[str]]]) -> list[float]:
    widths = (
        max((stringWidth(line, FONT, SIZE) for cell in column for line in cell), default=0) + GUTTER
        for column in zip(*table, strict=True)
    )
    return list(accumulate(widths, initial=MARGIN))
