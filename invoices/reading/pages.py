"""Each sheet's words, from the cheapest source that has them."""

from invoices.reading.sheets import Sheets
from invoices.reading.text_layer import is_legible
from invoices.reading.values import Page

# An A4 page at about 250 dots an inch.
OCR_PIXELS = 6_000_000


def cheapest_page(sheets: Sheets, number: int) -> Page:
    page = sheets.text(number)
    return page if page and is_legible(page) else scanned_page(sheets, number)


def scanned_page(sheets: Sheets, number: int, *, thorough: bool = False) -> Page:
    # Importing OCR takes longer than reading a dozen text PDFs.
    from invoices.reading.ocr.pages import ocr_page

    picture = sheets.picture(number, pixels=OCR_PIXELS * (2 if thorough else 1), grey=True)
    return ocr_page(picture, number, thorough=thorough)
