import io

import numpy as np
import pypdfium2
import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader

from invoices.reading.ocr.rereading import reread
from invoices.reading.pictures import page_pictures
from invoices.reading.reader import read
from invoices.reading.values import Source
from tests.invoices.reading.papers import (
    HEADER,
    KEY_VALUES,
    RECIPIENT,
    SIZE,
    TABLE,
    a_pdf,
    a_picture,
    draw,
    key_values,
    saved,
    the_bill,
)


def sideways(canvas):
    canvas.translate(SIZE[1], 0)
    canvas.rotate(90)


def a_turned_pdf(rotation):
    pdf = pypdfium2.PdfDocument(a_pdf(sideways, draw, size=SIZE[::-1]))
    pdf[0].set_rotation(rotation)
    pdf.save(file := io.BytesIO())
    return file.getvalue()


def a_photo(turn):
    return saved(a_picture().rotate(turn, Image.BICUBIC, expand=True, fillcolor="grey"), "JPEG")


def a_photo_with_its_turn_noted():
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(a_picture().rotate(90, expand=True), "JPEG", exif=exif)


def a_dim_photo():
    grey = np.asarray(a_picture().convert("L"))
    shade = np.linspace(0.08, 0.25, grey.shape[1])
    return saved(Image.fromarray((15 + grey * shade).astype(np.uint8)), "JPEG", quality=90)


def a_fax():
    picture = (
        a_picture().convert("L").resize((1728, 540)).point(lambda grey: 255 * (grey > 160), "1")
    )
    return saved(picture, "TIFF", dpi=(204, 102), compression="group4")


AWKWARD = {
    "pdf set sideways": lambda: a_turned_pdf(0),
    "pdf turned upright": lambda: a_turned_pdf(90),
    "pdf turned upside down": lambda: a_turned_pdf(270),
    "photo on its side": lambda: a_photo(90),
    "photo upside down and askew": lambda: a_photo(184),
    "photo far askew": lambda: a_photo(-25),
    "photo with its turn noted": a_photo_with_its_turn_noted,
    "dim photo": a_dim_photo,
    "fax": a_fax,
}


@pytest.mark.parametrize("make", AWKWARD.values(), ids=AWKWARD)
def test_an_awkward_page_is_read_and_its_boxes_lie_true_on_the_reviewers_picture(make):
    data = make()
    contents = read(data, RECIPIENT, quick=True)
    (bill,), (jpeg,) = contents.readings, page_pictures(data, contents.pages)
    picture = np.asarray(Image.open(io.BytesIO(jpeg)).convert("L"))
    assert key_values(bill) == KEY_VALUES
    assert "180.00" in reread(picture, bill.evidence["total"].box)


def scan(canvas):
    canvas.drawImage(ImageReader(a_picture()), 0, 0, *SIZE)


def a_scanners_wrong_guess(canvas):
    text = canvas.beginText()
    text.setTextRenderMode(3)
    canvas.drawText(text)
    canvas._code.append("3 Tr")
    draw(canvas, table=[*TABLE[:-1], ("", "", "Total", "£130.00")])


def a_stamp(canvas):
    canvas.drawString(10, 10, "Scanned with a telephone on 18 March 2026")


@pytest.mark.parametrize("layer", [a_scanners_wrong_guess, a_stamp])
def test_a_scan_is_read_from_its_picture_whatever_text_was_laid_over_it(layer):
    contents = read(a_pdf(scan, layer), RECIPIENT, quick=True)
    assert (contents.pages[0].source, key_values(*contents.readings)) == (Source.OCR, KEY_VALUES)


def test_a_text_layer_of_wrong_letters_gives_way_to_ocr():
    def nonsense(canvas):
        draw(
            canvas, header=["Kduerxu Wrrov Owg"] * 5, table=[("Vwhho erowv", "ab", "cd", "ef")] * 6
        )

    assert key_values(the_bill(a_pdf(nonsense, scan), quick=True)) == KEY_VALUES


def test_a_suppliers_name_that_is_only_in_a_picture_is_read():
    letterhead = a_picture(a_pdf(lambda canvas: draw(canvas, header=HEADER[:2], table=[])))

    def on_letterhead(canvas):
        canvas.drawImage(ImageReader(letterhead), 0, 0, *SIZE)
        draw(canvas, header=["", "", *HEADER[2:]])

    bill = the_bill(a_pdf(on_letterhead))
    assert key_values(bill) == KEY_VALUES
    assert [bill.evidence[name].source for name in ("supplier", "total")] == ["ocr", "text"]


def test_values_typed_into_a_form_are_read():
    def form(canvas):
        draw(canvas, header=[*HEADER[:3], "Invoice number:", HEADER[4]])
        canvas.acroForm.textfield(
            value="HT-2041", x=114, y=212, width=80, height=15, fontSize=10, borderWidth=0
        )

    assert the_bill(a_pdf(form), quick=True).number == "HT-2041"


def test_every_page_of_a_tiff_is_read():
    second = a_pdf(lambda canvas: draw(canvas, header=["Terms of business overleaf"], table=[]))
    data = saved(a_picture(), "TIFF", save_all=True, append_images=[a_picture(second)])
    pages = read(data, RECIPIENT, quick=True).pages
    assert ["overleaf" in {word.text for word in page.words} for page in pages] == [False, True]


@pytest.mark.parametrize("size", [(300, 400), (1, 1), (60_000, 3)])
def test_a_blank_page_of_any_shape_is_not_a_sure_bill(size):
    bill = the_bill(saved(Image.new("L", size, "white"), "PNG"))
    assert (bill.total, bill.sure) == (None, False)
