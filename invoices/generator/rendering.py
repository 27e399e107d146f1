"""Draws a bill as a PDF or a photo."""

import io
import random

import pypdfium2
from reportlab.pdfgen.canvas import Canvas

from invoices.reading.values import Reading


def pdf(bill: Reading, *, seed: int, language: str = "en") -> bytes:
    title = bill.other_kind.title() or bill.kind.replace("_", " ").capitalize()
    header = {
        f"{title} number": bill.number,
        "Date": bill.date,
        "Due": bill.due_date,
        "Purchase order": bill.po_number,
        "Currency": bill.currency,
        "Bill to": bill.addressee,
        "VAT number": bill.supplier_tax_number,
        "IBAN": bill.iban,
        "Sort code": bill.bank_code,
        "Account number": bill.bank_account,
    }
    rows: list[tuple[object, ...]] = [(bill.supplier,), (title,)]
    rows += [(f"{label}: {value}",) for label, value in header.items() if value]
    rows += [("Description", "Quantity", "Price", "Amount")]
    rows += [
        (line.description, line.quantity or 1, line.unit_price or line.net, f"{line.net:.2f}")
        for line in bill.lines
    ]
    rows += [(charge.description, "", "", f"{charge.net:.2f}") for charge in bill.charges]
    totals = {"Subtotal": bill.net, "Tax": bill.tax, "Total": bill.total}
    rows += [
        ("", "", label, f"{value:.2f}") for label, value in totals.items() if value is not None
    ]
    file = io.BytesIO()
    canvas = Canvas(file, invariant=True, lang=language)
    font = random.Random(seed).choice(["Helvetica", "Times-Roman"])
    for index, row in enumerate(rows):
        if index and not index % 40:
            canvas.showPage()
        canvas.setFont(font, 10)
        height = 790 - 18 * (index % 40)
        canvas.drawString(50, height, str(row[0]))
        for right, value in zip((390, 470, 545), row[1:], strict=False):
            canvas.drawRightString(right, height, str(value))
    canvas.save()
    return file.getvalue()


def photo(bill: Reading, *, seed: int, language: str = "en") -> bytes:
    page = pypdfium2.PdfDocument(pdf(bill, seed=seed, language=language))[0]
    file = io.BytesIO()
    page.render(scale=2).to_pil().convert("L").save(file, "JPEG")
    return file.getvalue()
