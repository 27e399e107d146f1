"""The pages as a reviewer sees them."""

import io
from collections.abc import Iterator, Sequence

from PIL import Image

from invoices.reading.formats import format_of
from invoices.reading.sheets import Sheets, open_sheets
from invoices.reading.values import Page

# An A4 page at about 160 dots an inch.
PIXELS = 2_500_000


def page_pictures(data: bytes, pages: Sequence[Page]) -> Iterator[bytes]:
    """A JPEG of each of the pages that `read` found, on which its boxes lie true."""
    if pages:
        with open_sheets(data, format_of(data)) as sheets:
            yield from (jpeg(sheets, page) for page in pages)


def jpeg(sheets: Sheets, page: Page) -> bytes:
    file = io.BytesIO()
    upright(sheets, page, pixels=PIXELS).save(file, "JPEG", quality=80)
    return file.getvalue()


def upright(sheets: Sheets, page: Page, *, pixels: int, grey: bool = False) -> Image.Image:
    picture = sheets.picture(page.number, pixels=pixels, grey=grey)
    return picture.rotate(page.turn, Image.Resampling.BILINEAR, expand=True, fillcolor="white")
