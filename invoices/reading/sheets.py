"""A PDF or a picture, opened as sheets that give their text and their looks."""

import math
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Protocol

import pypdfium2 as pdfium
from pypdfium2 import raw

from invoices.reading import limits
from invoices.reading.decoding import prepare_to_decode
from invoices.reading.formats import Format
from invoices.reading.isolation import begin_step
from invoices.reading.text_layer import text_page
from invoices.reading.values import Page, Unreadable

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_DOTS_PER_POINT = 5
FEW_WORDS = 25
SEGMENTS_OF_A_BOX = 5


class Sheets(Protocol):
    """Pages are numbered from 1."""

    def __len__(self) -> int: ...

    def text(self, number: int) -> Page | None:
        """The text layer, where there is one."""

    def picture(self, number: int, *, pixels: int, grey: bool = False) -> "Image":
        """The page as a viewer shows it, in no more than about `pixels`."""

    def attachments(self) -> Iterator[bytes]: ...

    def close(self) -> None: ...


def open_sheets(data: bytes, form: Format) -> closing[Sheets]:
    if form.is_picture:
        from invoices.reading.picture_sheets import PictureSheets

        return closing(PictureSheets(data))
    if form != Format.PDF:
        from invoices.reading.office_limits import check_office_limits

        check_office_limits(data, form)
        from invoices.reading.office import as_pdf

        data = as_pdf(data, form)
    return closing(PdfSheets(data))


class PdfSheets:
    def __init__(self, data: bytes) -> None:
        try:
            self.pdf = pdfium.PdfDocument(data[data.find(b"%PDF-") :])
        except pdfium.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise Unreadable(limits.PROTECTED) from error
            raise Unreadable(limits.DAMAGED) from error
        limits.check_pages(len(self.pdf))
        # Values typed into a form become part of the page, as they would on paper.
        self.has_form = self.pdf.get_formtype() != raw.FORMTYPE_NONE
        if self.has_form:
            self.pdf.init_forms()

    def __len__(self) -> int:
        return len(self.pdf)

    def text(self, number: int) -> Page | None:
        if self.has_form:
            with self._sheet(number) as sheet:
                raw.FPDFPage_Flatten(sheet, raw.FLAT_NORMALDISPLAY)
        with self._sheet(number) as sheet:
            page = text_page(sheet, number)
            # A scanning app may stamp its name or a page number on the scan.
            return None if page and len(page.words) < FEW_WORDS and _is_scan(sheet) else page

    def picture(self, number: int, *, pixels: int, grey: bool = False) -> "Image":
        with self._sheet(number) as sheet:
            return _drawn(sheet, pixels, grey)

    def artwork(self, number: int, *, pixels: int) -> "Image | None":
        """The page without its text, unless no more than rules and boxes would be left."""
        with self._sheet(number) as sheet:
            parts = list(sheet.get_objects())
            if not (raw.FPDFPage_GetAnnotCount(sheet) or any(map(_may_show_letters, parts))):
                return None
            # This lasts only until the sheet is closed.
            for each in (each for each in parts if each.type == raw.FPDF_PAGEOBJ_TEXT):
                raw.FPDFTextObj_SetTextRenderMode(each, raw.FPDF_TEXTRENDERMODE_INVISIBLE)
            return _drawn(sheet, pixels, grey=True)

    def attachments(self) -> Iterator[bytes]:
        for index in range(self.pdf.count_attachments()):
            try:
                attachment = self.pdf.get_attachment(index)
                if attachment.get_name().lower().endswith(".xml"):
                    yield bytes(attachment.get_data())
            except pdfium.PdfiumError:
                continue  # The page can still be read.

    def close(self) -> None:
        self.pdf.close()

    @contextmanager
    def _sheet(self, number: int) -> Iterator[pdfium.PdfPage]:
        begin_step()
        try:
            sheet = self.pdf[number - 1]
        except pdfium.PdfiumError as error:
            raise Unreadable(limits.DAMAGED) from error
        try:
            yield sheet
        finally:
            sheet.close()


def _drawn(sheet: pdfium.PdfPage, pixels: int, grey: bool) -> "Image":
    pictures = sheet.get_objects([raw.FPDF_PAGEOBJ_IMAGE])
    prepare_to_decode(max((math.prod(each.get_px_size()) for each in pictures), default=0))
    scale = min(math.sqrt(pixels / max(math.prod(sheet.get_size()), 1)), MOST_DOTS_PER_POINT)
    image: Image = sheet.render(scale=scale, grayscale=grey).to_pil().copy()
    return image


def _may_show_letters(part: pdfium.PdfObject) -> bool:
    is_image = part.type == raw.FPDF_PAGEOBJ_IMAGE
    return bool(is_image or raw.FPDFPath_CountSegments(part) > SEGMENTS_OF_A_BOX)


def _is_scan(sheet: pdfium.PdfPage) -> bool:
    edges = (each.get_bounds() for each in sheet.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in edges)
    return bool(area > 0.3 * math.prod(sheet.get_size()))
