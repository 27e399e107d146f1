"""A photo or a scan, opened as sheets."""

import io
import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import pi_heif
from PIL import ExifTags, Image, ImageOps

from invoices.reading import limits
from invoices.reading.decoding import check_pixels, prepare_to_decode
from invoices.reading.isolation import begin_step
from invoices.reading.values import Page, Unreadable

BAND_ROWS = 32
ORIENTATION = ExifTags.Base.Orientation

pi_heif.register_heif_opener()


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
            whole = file.width * file.height
            check_pixels(whole)
            scale = min(math.sqrt(pixels / whole), 1)
            # A JPEG can be decoded straight at a fraction of its size.
            file.draft(mode, (math.ceil(file.width * scale), math.ceil(file.height * scale)))
            # A progressive one is held whole all the same.
            prepare_to_decode(whole if "progressive" in file.info else file.width * file.height)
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
            raise Unreadable(limits.TOO_MANY_PIXELS) from error
        except (OSError, EOFError, SyntaxError, TypeError, ValueError) as error:
            raise Unreadable(limits.DAMAGED) from error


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
