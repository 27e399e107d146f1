"""Looks on the page for a value that came from somewhere else."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from invoices.reading.fields.amounts import decimal_mark, find_numbers
from invoices.reading.fields.dates import find_dates
from invoices.reading.fields.layout import lay_out
from invoices.reading.values import Evidence, Page, Source

WHOLE_NUMBER = re.compile(r"(?<![\w.,/-])\d{1,12}(?![\w/-]|[.,]\d)")


class Print:
    """What is printed on some pages."""

    def __init__(self, pages: Sequence[Page]) -> None:
        layouts = [lay_out(page) for page in pages]
        self.cells = [(layout, cell) for layout in layouts for cell in layout.cells]
        self.mark = decimal_mark(cell.text for _, cell in self.cells)

    def locate(
        self, value: str | dt.date | Decimal, source: Source, confidence: float
    ) -> Evidence | None:
        """Amounts are looked for from the end, where totals stand, and without their sign."""
        for layout, cell in self.cells[:: -1 if isinstance(value, Decimal) else 1]:
            for start, end in self._spans(value, cell.text, layout.page):
                box = layout.box(cell.part(start, end)[0])
                return Evidence(source, confidence, box, cell.text[start:end])
        return None

    def _spans(
        self, value: str | dt.date | Decimal, text: str, page: Page
    ) -> Iterator[tuple[int, int]]:
        if isinstance(value, Decimal):
            numbers = find_numbers(text, self.mark, scanned=page.source == Source.OCR)
            yield from ((each.start, each.end) for each in numbers if abs(each.value) == abs(value))
            yield from (
                each.span() for each in WHOLE_NUMBER.finditer(text) if int(each[0]) == abs(value)
            )
        elif isinstance(value, dt.date):
            dates = find_dates(text)
            yield from ((d.start, d.end) for d in dates if value in (d.day_first, d.month_first))
        elif letters := [re.escape(letter) for letter in value if letter.isalnum()]:
            pattern = r"(?<![^\W_])" + r"[\W_]{0,3}".join(letters) + r"(?![^\W_])"
            yield from (each.span() for each in re.finditer(pattern, text, re.IGNORECASE))
