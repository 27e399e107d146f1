"""A PDF or a picture, opened as sheets that give their text and their looks."""

import io
import math
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Protocol

import pypdfium2 as pdfium
from PIL import ExifTags, Image, ImageOps
from pypdfium2 import raw

from invoices.reading import limits
from invoices.reading.formats import Format
from invoices.reading.isolation import begin_step
from invoices.reading.text_layer import text_page
from invoices.reading.values import Page, Unreadable

TOO_MANY_PIXELS = "The picture is over the limit of 100 megapixels. Send a smaller one."
MOST_DOTS_PER_POINT = 5
FEW_WORDS = 25
BAND_ROWS = 256
ORIENTATION = ExifTags.Base.Orientation


class Sheets(Protocol):
    """Pages are numbered from 1."""

    def __len__(self) -> int: ...

    def text(self, number: int) -> Page | None:
        """The text layer, where there is one."""

    def picture(self, number: int, *, pixels: int, grey: bool = False) -> Image.Image:
        """The page as a viewer shows it, in no more than about `pixels`."""

    def attachments(self) -> Iterator[bytes]: ...

    def close(self) -> None: ...


def open_sheets(data: bytes, form: Format) -> closing[Sheets]:
    if form == Format.HEIC:
        import pi_heif

        pi_heif.register_heif_opener()
    elif form in (Format.DOCX, Format.XLSX, Format.HTML):
        from invoices.reading.office import as_pdf

        data = as_pdf(data, form)
    return closing(PictureSheets(data) if form.is_picture else PdfSheets(data))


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

    def picture(self, number: int, *, pixels: int, grey: bool = False) -> Image.Image:
        with self._sheet(number) as sheet:
            scale = min(
                math.sqrt(pixels / max(math.prod(sheet.get_size()), 1)), MOST_DOTS_PER_POINT
            )
            image: Image.Image = sheet.render(scale=scale, grayscale=grey).to_pil().copy()
        return image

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


class PictureSheets:
    def __init__(self, data: bytes) -> None:
        self.data = data
        with self._open() as image:
            if image.format == "WEBP" and image.width * image.height > limits.WEBP_PIXELS:
                raise Unreadable("A WebP picture's limit is 30 megapixels. Send it as a JPEG.")
            # Other formats' further frames are previews, depth maps or animation.
            self.is_tiff = image.format == "TIFF"
            self.count: int = getattr(image, "n_frames", 1) if self.is_tiff else 1
        limits.check_pages(self.count)

    def __len__(self) -> int:
        return self.count

    def text(self, number: int) -> Page | None:
        return None

    def picture(self, number: int, *, pixels: int, grey: bool = False) -> Image.Image:
        mode = "L" if grey else "RGB"
        with self._open() as file:
            if self.count > 1:
                file.seek(number - 1)
            if file.width * file.height > limits.PIXELS:
                raise Unreadable(TOO_MANY_PIXELS)
            scale = min(math.sqrt(pixels / (file.width * file.height)), 1)
            # A JPEG can be decoded straight at a fraction of its size.
            file.draft(mode, (math.ceil(file.width * scale), math.ceil(file.height * scale)))
            image = _on_white(file, mode, max(int(math.sqrt(file.width * file.height / pixels)), 1))
            image.getexif()[ORIENTATION] = file.getexif().get(ORIENTATION, 1)
            across, down = map(float, file.info.get("dpi", (1, 1)))
        ImageOps.exif_transpose(image, in_place=True)
        # A fax's dots are twice as tall as they are wide.
        tallness = (
            across / down if self.is_tiff and across > 0 and 0.25 < down / across < 4 else 1.0
        )
        scale = min(math.sqrt(pixels / (image.width * image.height * tallness)), 1)
        size = (math.ceil(image.width * scale), math.ceil(image.height * scale * tallness))
        return image.resize(size, Image.Resampling.BILINEAR, reducing_gap=2)

    def attachments(self) -> Iterator[bytes]:
        return iter(())

    def close(self) -> None:
        pass

    @contextmanager
    def _open(self) -> Iterator[Image.Image]:
        begin_step()
        try:
            # Pillow warns of a large picture below our own limit.
            with (
                warnings.catch_warnings(action="ignore"),
                Image.open(io.BytesIO(self.data)) as image,
            ):
                yield image
        except Image.DecompressionBombError as error:
            raise Unreadable(TOO_MANY_PIXELS) from error
        except (OSError, EOFError, SyntaxError, TypeError, ValueError) as error:
            raise Unreadable(limits.DAMAGED) from error


def _is_scan(sheet: pdfium.PdfPage) -> bool:
    edges = (each.get_bounds() for each in sheet.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in edges)
    return bool(area > 0.3 * math.prod(sheet.get_size()))


def _on_white(file: Image.Image, mode: str, factor: int) -> Image.Image:
    """Shrink and convert band by band, so that a huge picture is in memory only once."""
    paper = Image.new(
        mode, (math.ceil(file.width / factor), math.ceil(file.height / factor)), "white"
    )
    for top in range(0, file.height, BAND_ROWS * factor):
        band = file.crop((0, top, file.width, min(top + BAND_ROWS * factor, file.height)))
        if band.mode.startswith("I;16"):
            band = band.convert("I").point(lambda value: value / 256)
        is_clear = band.has_transparency_data
        band = band.convert("RGBA" if is_clear else mode).reduce(factor)
        paper.paste(band, (0, top // factor), band if is_clear else None)
    return paper
