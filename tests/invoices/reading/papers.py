"""One plain invoice, in each of the forms in which it might arrive."""

import datetime as dt
import io
import zipfile
from decimal import Decimal
from email.message import EmailMessage
from pathlib import Path

import pypdfium2
from reportlab.pdfgen.canvas import Canvas

from invoices.reading.reader import read
from invoices.reading.values import Recipient

FILES = Path(__file__).with_name("files")
RECIPIENT = Recipient(country="GB", currency="GBP")
KEY_VALUES = ("Harbour Tools Ltd", "HT-2041", dt.date(2026, 3, 17), Decimal("180.00"))
HEADER = [
    "Harbour Tools Ltd",
    "12 Quay Street, Bristol BS1 4DB",
    "Invoice",
    "Invoice number: HT-2041",
    "Invoice date: 17 March 2026",
]
TABLE = [
    ("Description", "Quantity", "Unit price", "Amount"),
    ("Steel bolts", "10", "5.00", "50.00"),
    ("Oak planks", "4", "25.00", "100.00"),
    ("", "", "Subtotal", "150.00"),
    ("", "", "VAT 20%", "30.00"),
    ("", "", "Total", "£180.00"),
]
SIZE = (480, 300)
# Where the total's right edge stands, in points from the bottom left.
TOTAL_AT = (440, 70)


def draw(canvas, *, header=HEADER, table=TABLE):
    for index, text in enumerate(header):
        canvas.setFont(*(("Helvetica", 10) if index else ("Helvetica-Bold", 14)))
        canvas.drawString(40, 265 - 16 * index, text)
    for index, (description, *figures) in enumerate(table):
        canvas.drawString(40, 160 - 18 * index, description)
        for right, figure in zip((280, 360, 440), figures, strict=True):
            canvas.drawRightString(right, 160 - 18 * index, figure)


def a_pdf(*steps, size=SIZE, **options):
    """Each step draws on the page."""
    file = io.BytesIO()
    canvas = Canvas(file, size, invariant=True, **options)
    for step in steps or (draw,):
        step(canvas)
    canvas.save()
    return file.getvalue()


def a_picture(pdf=None):
    return pypdfium2.PdfDocument(pdf or a_pdf())[0].render(scale=2).to_pil().convert("RGB")


def saved(picture, form, **options):
    file = io.BytesIO()
    picture.save(file, form, **options)
    return file.getvalue()


def a_web_page():
    rows = "".join(f"<tr>{''.join(f'<td>{c}</td>' for c in row)}</tr>" for row in TABLE)
    top = "<br>".join([f"<b>{HEADER[0]}</b>", *HEADER[1:]])
    return f"<html><body><table><tr><td>{top}<table>{rows}</table></td></tr></table></body></html>"


def a_zip(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()


def an_email(files=None, *, html=None, to="bills@example.com", subject="Your invoice"):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = "sales@harbour.example", to, subject
    message.set_content("Please find it attached.")
    if html:
        message.add_alternative(html, subtype="html")
    for name, data in (files or {}).items():
        message.add_attachment(data, "application", "octet-stream", filename=name, cid=f"<{name}>")
    return message


def an_einvoice(
    *, kind="380", total="180.00", sign="", supplier="Harbour Tools Ltd", extra="", paid=0, due=None
):
    lines = "".join(
        f"""<InvoiceLine><InvoicedQuantity unitCode="C62">{sign}{quantity}</InvoicedQuantity>
        <LineExtensionAmount>{sign}{net}</LineExtensionAmount><Item><Name>{name}</Name></Item>
        <Price><PriceAmount>{price}</PriceAmount></Price></InvoiceLine>"""
        for name, quantity, price, net in TABLE[1:3]
    )
    return f"""<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2">
    <ID>HT-2041</ID><IssueDate>2026-03-17</IssueDate><InvoiceTypeCode>{kind}</InvoiceTypeCode>
    <DocumentCurrencyCode>GBP</DocumentCurrencyCode>
    <AccountingSupplierParty><Party><PartyName><Name>Harbour</Name></PartyName><PartyLegalEntity>
    <RegistrationName>{supplier}</RegistrationName></PartyLegalEntity></Party>
    </AccountingSupplierParty>{extra}
    <TaxTotal><TaxAmount currencyID="EUR">35.00</TaxAmount></TaxTotal>
    <TaxTotal><TaxAmount currencyID="GBP">{sign}30.00</TaxAmount></TaxTotal>
    <LegalMonetaryTotal><TaxExclusiveAmount>{sign}150.00</TaxExclusiveAmount>
    <TaxInclusiveAmount>{sign}{total}</TaxInclusiveAmount><PrepaidAmount>{sign}{paid}</PrepaidAmount>
    <PayableAmount>{sign}{due or total}</PayableAmount>
    </LegalMonetaryTotal>{lines}</Invoice>""".encode()


def the_bill(data, **options):
    (bill,) = read(data, RECIPIENT, **options).readings
    return bill


def key_values(bill):
    return bill.supplier, bill.number, bill.date, bill.total
