"""Pages for tests: typed as they would be printed, or generated."""

import re
import textwrap

from invoices.generator.house_style import Dice
from invoices.generator.rendering import typeset
from invoices.generator.words import Scanner
from invoices.reading.fields import find_bills
from invoices.reading.values import Box, Page, Recipient, Source, Word

UK = "Kestrel Tools Ltd\n14 Quarry Road\nLeeds LS4 2QA\nUnited Kingdom"
US = "Kestrel Tools Inc.\n410 Quarry Avenue\nAustin, TX 78701"
NOWHERE = "Kestrel Tools Ltd\n14 Quarry Road\nSpringfield"
LINES = """
Description                     Qty     Unit price        Amount
Hex bolts M8                     10           2.50         25.00
Safety gloves                     3          25.00         75.00
"""
SUMS = """
                                        Subtotal          100.00
                                        VAT 20%            20.00
                                        Total             120.00
"""


def typed(text, *, number=1, source=Source.TEXT):
    rows = textwrap.dedent(text).strip("\n").split("\n")
    width, height = 6 * (max(map(len, rows)) + 8), 14 * (len(rows) + 8)
    words = tuple(
        Word(
            word[0],
            Box(
                number,
                6 * (word.start() + 4) / width,
                14 * (y + 4) / height,
                6 * (word.end() + 4) / width,
                (14 * (y + 4) + 11) / height,
            ),
        )
        for y, row in enumerate(rows)
        for word in re.finditer(r"\S+", row)
    )
    return Page(number, width, height, words, source)


def an_invoice(
    *,
    head=UK,
    title="INVOICE",
    facts="Invoice number: INV-2041\nInvoice date: 14 March 2025\nCurrency: GBP",
    to="Harbour Joinery Ltd\n3 Dock Lane",
    lines=LINES,
    sums=SUMS,
    foot="",
    number=1,
):
    parts = (head, title, facts, f"Bill to:\n{to}", lines, sums, foot)
    return typed("\n\n".join(part.strip("\n") for part in parts), number=number)


def read(*pages, lessons=(), **recipient):
    (bill,) = find_bills(pages, Recipient(**recipient), lessons)
    return bill


def generated(bill, seed, language="en"):
    scanner = Scanner(Dice(seed), scanned=False)
    return [page for page, _ in scanner.pages(typeset(bill, seed, language))]


def renumbered(pages):
    return [
        Page(
            number,
            page.width,
            page.height,
            tuple(word._replace(box=word.box._replace(page=number)) for word in page.words),
            page.source,
        )
        for number, page in enumerate(pages, 1)
    ]
