"""The words that a text page shows only in pictures: its logo, letterhead or stamps."""

from dataclasses import replace

from PIL import ImageDraw

from invoices.reading.ocr.pages import upright_words
from invoices.reading.pictures import upright
from invoices.reading.sheets import Sheets
from invoices.reading.values import Page

PIXELS = 3_000_000


def with_pictured_words(sheets: Sheets, page: Page) -> Page:
    picture = upright(sheets, page, pixels=PIXELS, grey=True)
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
