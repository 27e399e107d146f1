"""Draws a bill as a PDF, or as a photo of its print."""

import io

import pypdfium2
from PIL import Image, ImageChops, ImageFilter
from reportlab.pdfgen.canvas import Canvas

from invoices.generator.blocks import Document, untagged
from invoices.generator.countries import home_of
from invoices.generator.house_style import Dice, HouseStyle
from invoices.generator.invoice import invoice
from invoices.generator.till import till_receipt
from invoices.reading.values import Kind, Reading


def typeset(bill: Reading, seed: int, language: str, *, wild: bool = False) -> Document:
    style = HouseStyle(bill, seed, language, home_of(bill, language), wild=wild)
    return till_receipt(style) if bill.kind is Kind.RECEIPT else invoice(style)


def pdf(bill: Reading, *, seed: int, language: str = "en") -> bytes:
    """The bill's values as they are, whether or not they add up, in the seed's layout."""
    return draw(typeset(bill, seed, language))


def draw(document: Document) -> bytes:
    file = io.BytesIO()
    canvas = Canvas(file, (document.width, document.height), invariant=True)
    tint = [1 - 0.13 * (1 - part) for part in document.colour]
    for page in document.pages:
        for x, y, width, height in page.panels:
            canvas.setFillColorRGB(*(tint if height > 1 else (0.6, 0.6, 0.6)))
            canvas.rect(x, document.height - y - height, width, height, stroke=0, fill=1)
        for x, y, text, font in page.runs:
            canvas.setFillColorRGB(*(document.colour if "Bold" in font.face else (0, 0, 0)))
            canvas.setFont(font.face, font.size)
            canvas.drawString(x, document.height - y - 0.85 * font.size, untagged(text))
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def photo(bill: Reading, *, seed: int, language: str = "en") -> bytes:
    """A JPEG of the first page: a little turned, soft and unevenly lit."""
    dice = Dice(f"photo {seed}")
    with pypdfium2.PdfDocument(pdf(bill, seed=seed, language=language)) as document:
        scale = 3 if bill.kind is Kind.RECEIPT else 2.4
        picture = document[0].render(scale=scale, grayscale=True).to_pil().convert("L")
    picture = picture.rotate(
        dice.uniform(-1.5, 1.5), Image.Resampling.BICUBIC, expand=True, fillcolor=225
    )
    light = Image.frombytes("L", (3, 4), bytes(dice.randint(222, 255) for _ in range(12)))
    picture = ImageChops.multiply(picture, light.resize(picture.size, Image.Resampling.BICUBIC))
    file = io.BytesIO()
    picture.filter(ImageFilter.GaussianBlur(0.6)).save(file, "JPEG", quality=75)
    return file.getvalue()
