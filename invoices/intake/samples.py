"""The sample businesses' documents that do not come one to a file."""

import io
import zipfile
from dataclasses import replace
from email.message import EmailMessage

from PIL import Image

from invoices import generator
from invoices.reading.joining import joined
from invoices.reading.values import Kind
from invoices.samples import Item, Samples


def emailed_documents(samples: Samples) -> None:
    """An invoice attached below a logo, and an email that is itself the receipt."""
    cafe = samples.cafe
    bread: list[Item] = [(40, "Sourdough loaf", "2.10", 0), (60, "Almond croissant", "1.15", 0)]
    invoice = samples.bill(cafe, "Saltmarsh Bakery Ltd", bread, days_ago=3)
    Image.new("RGB", (180, 60), "teal").save(logo := io.BytesIO(), "PNG")
    message = _email("Saltmarsh Bakery", '<p>Your invoice is attached.</p><img src="cid:logo">')
    message.add_related(logo.getvalue(), "image", "png", cid="<logo>")
    message.add_attachment(
        generator.pdf(invoice, seed=11), "application", "pdf", filename="invoice.pdf"
    )
    samples.upload(cafe, "This week's bread.eml", message.as_bytes())

    receipt = f"""<h1>Tablebook Software Ltd</h1><p>Receipt number: TB-88213</p>
    <p>Date paid: {samples.today:%d %B %Y}</p>
    <table><tr><th>Description</th><th>Quantity</th><th>Unit price</th><th>Amount</th></tr>
    <tr><td>Table bookings, monthly plan</td><td>1</td><td>£25.00</td><td>£25.00</td></tr>
    <tr><td></td><td></td><td>Subtotal</td><td>£25.00</td></tr>
    <tr><td></td><td></td><td>VAT 20%</td><td>£5.00</td></tr>
    <tr><td></td><td></td><td>Total</td><td>£30.00</td></tr></table>"""
    samples.upload(cafe, "Your receipt.eml", _email("Tablebook", receipt).as_bytes())


def bundled_documents(samples: Samples) -> None:
    """Two invoices in one PDF, and an archive that holds a quote beside its invoice."""
    contractor, wholesaler = samples.contractor, samples.wholesaler
    loads = [
        samples.bill(
            wholesaler,
            "Eastway Haulage Ltd",
            [(pallets, "Pallet delivery", "38.00", 20)],
            days_ago=age,
        )
        for pallets, age in ((6, 17), (9, 10))
    ]
    batch = joined([generator.pdf(load, seed=12) for load in loads])
    samples.upload(wholesaler, "haulage-invoices.pdf", batch)

    skip: list[Item] = [(2, "20 yard dumpster, one week", "395.00", "8.25")]
    invoice = samples.bill(contractor, "Bluebonnet Disposal LLC", skip, days_ago=7)
    quote = replace(invoice, kind=Kind.OTHER, other_kind="quote", number="Q-1187", due_date=None)
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("quote.pdf", generator.pdf(quote, seed=13))
        archive.writestr("invoice.pdf", generator.pdf(invoice, seed=13))
    samples.upload(contractor, "site-paperwork.zip", file.getvalue())


def _email(sender: str, html: str) -> EmailMessage:
    message = EmailMessage()
    message["From"], message["Subject"] = f"{sender} <accounts@example.com>", f"From {sender}"
    message.set_content(html, subtype="html")
    return message
