"""Binds the pages of several files into one PDF."""

import io
from collections.abc import Sequence

import pypdfium2 as pdfium

from invoices.reading.formats import format_of
from invoices.reading.pages import OCR_PIXELS
from invoices.reading.sheets import PdfSheets, open_sheets


def joined(files: Sequence[bytes]) -> bytes:
    whole = pdfium.PdfDocument.new()
    for data in files:
        with open_sheets(data, format_of(data)) as sheets:
            if isinstance(sheets, PdfSheets):
                whole.import_pages(sheets.pdf)
                continue
            for index in range(len(sheets)):
                picture = sheets.picture(index + 1, pixels=OCR_PIXELS)
                picture.save(page := io.BytesIO(), "PDF", resolution=250, quality=92)
                whole.import_pages(pdfium.PdfDocument(page.getvalue()))
    whole.save(file := io.BytesIO())
    return file.getvalue()
