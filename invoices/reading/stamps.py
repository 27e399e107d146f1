"""Finds stamps that change what is owed, whether they are text or only a picture."""

import re
from statistics import median

from PIL import Image

from invoices.reading.fields.terms import squash
from invoices.reading.ocr.pages import upright_words
from invoices.reading.sheets import PdfSheets, Sheets
from invoices.reading.values import Page, Source

PIXELS = 1_000_000
# Beside the page's usual word. A label or a sentence may say "paid" too.
LEAST_SIZE = 1.4
_PAID = re.compile(r"paid(infull)?|bezahlt|paye|acquittee?|betaald|voldaan|pagad[oa]")
_VOID = re.compile(
    r"void|cancell?ed|draft|specimen|proforma|donotpay|storniert|ungultig|entwurf|annulee?"
    r"|brouillon|geannuleerd|vervallen|anulad[oa]|borrador"
)


def stamps_on(sheets: Sheets, page: Page) -> list[str]:
    if not page.words:
        return []
    words = page.words
    is_typed = page.source == Source.TEXT
    if (
        is_typed
        and isinstance(sheets, PdfSheets)
        and (artwork := sheets.artwork(page.number, pixels=PIXELS))
    ):
        level = artwork.rotate(page.turn, Image.Resampling.BILINEAR, expand=True, fillcolor="white")
        words += upright_words(level, page.number)
    least = LEAST_SIZE * median(each.box.bottom - each.box.top for each in page.words)
    large = (each.text for each in words if each.box.bottom - each.box.top >= least)
    return [x for x in dict.fromkeys(large) if is_paid(x) or _VOID.fullmatch(squash(x))]


def is_paid(stamp: str) -> bool:
    return bool(_PAID.fullmatch(squash(stamp)))
