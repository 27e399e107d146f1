"""Each sheet's words, from the cheapest source that has them."""

from dataclasses import replace

from PIL import ImageDraw

from invoices.reading.pictures import upright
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


def with_pictured_words(sheets: Sheets, page: Page) -> Page:
    """Adds the words that a text page shows only in pictures: its logo, letterhead or stamps."""
    from invoices.reading.ocr.pages import upright_words

    picture = upright(sheets, page, pixels=OCR_PIXELS // 2, grey=True)
    pen, (width, height) = ImageDraw.Draw(picture), picture.size
    for _, left, top, right, bottom in (word.box for word in page.words):
        edges = (left * width - 3, top * height - 2, right * width + 3, bottom * height + 2)
        pen.rectangle(edges, fill="white")
    # Only the text layer's words are certain, which is how the second reading tells the two apart.
    found = (
        word._replace(confidence=min(word.confidence, 0.99))
        for word in upright_words(picture, page.number)
        if word.confidence > 0.8 and len(word.text) > 1
    )
    return replace(page, words=(*page.words, *found))
