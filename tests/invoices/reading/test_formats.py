import io
import struct
import subprocess
import sys
import zlib

import docx
import openpyxl
import pytest
from PIL import Image

from invoices.reading.formats import Format, format_of
from invoices.reading.office_limits import check_office_limits
from invoices.reading.values import Unreadable
from tests.invoices.reading import papers
from tests.invoices.reading.papers import KEY_VALUES, a_pdf, a_picture, key_values, saved, the_bill


def a_word_file():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = papers.HEADER[0]
    for text in papers.HEADER[1:]:
        document.add_paragraph(text)
    table = document.add_table(0, 4)
    for row in papers.TABLE:
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text
    document.save(file := io.BytesIO())
    return file.getvalue()


def a_workbook():
    book = openpyxl.Workbook()
    for row in [*([text] for text in papers.HEADER), [], *papers.TABLE[:3], [], *papers.TABLE[3:5]]:
        book.active.append(row)
    book.active.append(["Total", None, None, 180])
    book.active.cell(book.active.max_row, 4).number_format = '"£"#,##0.00'
    book.save(file := io.BytesIO())
    return file.getvalue()


def a_long_workbook(state="visible"):
    book = openpyxl.load_workbook(io.BytesIO(a_workbook()))
    prices = book.create_sheet("Prices")
    prices.sheet_state = state
    for number in range(1, 11_100):
        prices.append([number])
    book.save(file := io.BytesIO())
    return file.getvalue()


def a_clear_png():
    picture = Image.new("RGBA", a_picture().size, "black")
    picture.putalpha(a_picture().convert("L").point(lambda grey: 255 - grey))
    return saved(picture, "PNG")


def a_deep_tiff():
    return saved(
        a_picture().convert("I").point(lambda grey: grey * 200 + 9000).convert("I;16"), "TIFF"
    )


FORMS = {
    "pdf": (Format.PDF, a_pdf),
    "pdf after stray bytes": (Format.PDF, lambda: b"<b>Warning</b>\r\n" * 200 + a_pdf()),
    "jpeg": (Format.JPEG, lambda: saved(a_picture(), "JPEG")),
    "transparent png": (Format.PNG, a_clear_png),
    "webp": (Format.WEBP, lambda: saved(a_picture(), "WEBP")),
    "heic": (Format.HEIC, (papers.FILES / "invoice.heic").read_bytes),
    "sixteen-bit tiff": (Format.TIFF, a_deep_tiff),
    "xml": (Format.XML, papers.an_einvoice),
    "xml in utf-16": (Format.XML, lambda: papers.an_einvoice().decode().encode("utf-16")),
    "docx": (Format.DOCX, a_word_file),
    "xlsx": (Format.XLSX, a_workbook),
    "html": (Format.HTML, lambda: papers.a_web_page().encode()),
    "html from windows": (Format.HTML, lambda: papers.a_web_page().encode("cp1252")),
}


@pytest.mark.parametrize(("form", "make"), FORMS.values(), ids=FORMS)
def test_an_invoice_reads_the_same_in_every_format(form, make):
    data = make()
    bill = the_bill(data, quick=True)
    assert (format_of(data), key_values(bill), bill.currency) == (form, KEY_VALUES, "GBP")


def a_png_that_claims(width, height):
    data = bytearray(saved(Image.new("1", (1, 1)), "PNG"))
    data[16:24] = struct.pack(">II", width, height)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    return bytes(data)


REFUSALS = {
    "empty": (bytes, "empty"),
    "half a pdf": (lambda: a_pdf()[:600], "cut short"),
    "half a jpeg": (lambda: saved(a_picture(), "JPEG")[:4000], "cut short"),
    "half a heic": (lambda: (papers.FILES / "invoice.heic").read_bytes()[:900], "cut short"),
    "half a docx": (lambda: a_word_file()[:4000], "cut short"),
    "half an e-invoice": (lambda: papers.an_einvoice()[:300], "damaged"),
    "locked pdf": (lambda: a_pdf(encrypt="secret"), "password"),
    "program": (lambda: b"MZ\x90\x00" * 100, "kind of file"),
    "too large": (lambda: b"%PDF-1.4" + bytes(50 * 1024 * 1024), "50 MB"),
    "too long": (lambda: a_pdf(*[lambda canvas: canvas.showPage()] * 201), "200 pages"),
    "too many pixels": (lambda: a_png_that_claims(10_001, 10_000), "100 megapixels"),
    "far too many pixels": (lambda: a_png_that_claims(60_000, 60_000), "100 megapixels"),
}


@pytest.mark.parametrize(("make", "reason"), REFUSALS.values(), ids=REFUSALS)
def test_a_file_that_cannot_be_read_says_why(make, reason):
    with pytest.raises(Unreadable, match=reason):
        the_bill(make())


LONG = {
    Format.XLSX: a_long_workbook,
    Format.HTML: lambda: b"<table>" + b"<tr><td>1</td></tr>" * 11_100,
    Format.DOCX: lambda: papers.a_zip({"word/document.xml": "<w:tr></w:tr>" * 11_100}),
}


@pytest.mark.parametrize("form", LONG)
def test_an_office_file_of_too_many_pages_is_refused_before_it_is_converted(form):
    with pytest.raises(Unreadable, match="200 pages"):
        check_office_limits(LONG[form](), form)


def test_a_hidden_price_list_does_not_count_towards_a_workbooks_pages():
    assert check_office_limits(a_long_workbook("hidden"), Format.XLSX) is None


GROWTH = """
import re, sys
import invoices.reading.ocr.networks
from invoices.reading.picture_sheets import PictureSheets

def peak():
    return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) // 1024

before = peak()
PictureSheets(sys.stdin.buffer.read()).picture(1, pixels=2_500_000)
print(peak() - before)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="It reads Linux's count of memory")
def test_a_huge_picture_takes_little_more_memory_than_its_own_pixels():
    hundred_megabytes = saved(Image.new("L", (10_000, 10_000), "white"), "PNG", compress_level=1)
    growth = subprocess.check_output([sys.executable, "-c", GROWTH], input=hundred_megabytes)
    assert int(growth) < 160
