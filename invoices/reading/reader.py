"""From a file's bytes to its bills."""

from dataclasses import replace

from invoices.reading.fields import find_bills
from invoices.reading.formats import Format, format_of
from invoices.reading.pages import cheapest_page
from invoices.reading.sheets import open_sheets
from invoices.reading.values import Contents, Recipient, Unreadable


def read(data: bytes, recipient: Recipient, *, quick: bool = False) -> Contents:
    from invoices.reading.einvoices import read_einvoice

    form = format_of(data)
    if form == Format.XML:
        bill = read_einvoice(data)
        return Contents(form, (replace(bill, sure=bill.sure and not quick),))
    with open_sheets(data, form) as sheets:
        pages = tuple(cheapest_page(sheets, number + 1) for number in range(len(sheets)))
        bills = find_bills(pages, recipient)
        for attachment in sheets.attachments():
            try:
                bills = (replace(read_einvoice(attachment), pages=tuple(p.number for p in pages)),)
            except Unreadable:
                continue
    return Contents(
        form, tuple(replace(bill, sure=bill.sure and not quick) for bill in bills), pages
    )
