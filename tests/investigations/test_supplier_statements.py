import io

from reportlab.pdfgen.canvas import Canvas

from investigations.models import SupplierStatement
from investigations.supplier_statements import comparison
from tests.investigations.banking import banked, imported, owing

ROWS = [
    ("Date", "Reference", "Details", "Debit", "Credit", "Balance"),
    ("01/03/2026", "", "Balance brought forward", "", "", "50.00"),
    ("02/03/2026", "INV-101", "Invoice", "1,100.00", "", "1,150.00"),
    ("09/03/2026", "INV-102", "Invoice", "210.00", "", "1,360.00"),
    ("16/03/2026", "INV-104", "Invoice", "400.00", "", "1,760.00"),
    ("21/03/2026", "", "Thank you", "", "1,100.00", "660.00"),
]
EXPECTED = [
    ("INV-101", "matched"),
    ("INV-102", "different"),
    ("INV-103", "missing there"),
    ("INV-104", "missing here"),
    ("", "matched"),
]


def compared(business, data):
    owing(
        business,
        "2026-03-02,Acme Supplies Ltd,INV-101,1100.00",
        "2026-03-09,Acme Supplies Ltd,INV-102,201.00",
        "2026-03-12,Acme Supplies Ltd,INV-103,300.00",
        "2026-04-12,Acme Supplies Ltd,INV-105,300.00",
    )
    banked(business, "2026-03-19,ACME INV-101,-1100.00")
    imported(business, "supplier-statement", data)
    pairs = comparison(SupplierStatement.objects.get())
    return [(each.either.reference, each.status) for each in pairs]


def test_a_table_finds_its_supplier_by_its_bills_and_shows_each_lines_standing(business, web):
    data = "\n".join(";".join(row) for row in ROWS).encode()
    assert compared(business, data) == EXPECTED
    assert imported(business, "supplier-statement", data).added == 0
    assert "Missing there" in web.get(SupplierStatement.objects.get().get_absolute_url()).text


def test_a_pdf_gives_the_same_result(business):
    canvas = Canvas(file := io.BytesIO())
    canvas.setFontSize(9)
    heading = ["Statement", "Acme Supplies Ltd", "Date: 31/03/2026     Amount due 660.00"]
    for n, text in enumerate(heading):
        canvas.drawString(40, 800 - 20 * n, text)
    for n, row in enumerate(ROWS):
        for x, text in zip((40, 120, 200, 400, 470, 550), row, strict=True):
            (canvas.drawString if x < 400 else canvas.drawRightString)(x, 700 - 18 * n, text)
    canvas.save()
    assert compared(business, file.getvalue()) == EXPECTED
