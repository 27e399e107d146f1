"""Synthetic files of any size. Each run has its own seed, so nothing was tuned to them."""

import csv
import datetime as dt
import io
from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import count, islice
from xml.sax.saxutils import escape

import pypdfium2

from invoices import generator
from invoices.generator.bills import made_up_bill
from invoices.generator.countries import countries, phrases
from invoices.generator.house_style import Dice
from invoices.generator.parties import business_name
from invoices.reading.values import Kind, Reading
from tests.invoices.reading.papers import a_zip

TODAY = dt.date.today()  # noqa: DTZ011
# A stranger as addressee, or bank details that nobody has confirmed, would block every bill.
PLAIN = dict.fromkeys(("addressee", "iban", "bank_code", "bank_account"))


class Inputs:
    """Suppliers, their tax numbers and what each sells stay the same from one file to the next."""

    def __init__(self, seed: str, *, suppliers: int) -> None:
        self.dice = dice = Dice(seed)
        self.serial = count(dice.randrange(10**6, 10**7))
        names = {business_name(dice, countries()["GB"]) for _ in range(suppliers)}
        goods = phrases("en")["goods"]
        self.wares = {name: dice.sample(list(goods), 6) for name in sorted(names)}
        self.suppliers = list(self.wares)
        self.tax_numbers: dict[str, str | None] = {}
        self.billed: list[tuple] = []
        self.ordered: list[tuple] = []

    def bills(self) -> Iterator[tuple[Reading, int]]:
        """Recent invoices in pounds, each with the seed of a layout."""
        while True:
            bill = made_up_bill(seed := next(self.serial), Kind.INVOICE)
            if bill.supplier_country == "GB" and bill.currency == "GBP":
                ours = PLAIN | {"date": self.day(60), "due_date": TODAY + dt.timedelta(30)}
                name = self.dice.choice(self.suppliers)
                number = self.tax_numbers.setdefault(name, bill.supplier_tax_number)
                yield replace(bill, supplier=name, supplier_tax_number=number, **ours), seed

    def pdfs(self, number: int) -> list[bytes]:
        """Of one page each."""
        drawn = (generator.pdf(bill, seed=seed) for bill, seed in self.bills())
        return list(islice((x for x in drawn if len(pypdfium2.PdfDocument(x)) == 1), number))

    def photos(self, number: int) -> list[bytes]:
        short = ((bill, seed) for bill, seed in self.bills() if len(bill.lines) < 10)
        return [generator.photo(bill, seed=seed) for bill, seed in islice(short, number)]

    def bound_pdf(self, pages: int) -> bytes:
        with pypdfium2.PdfDocument.new() as whole:
            for each in self.pdfs(pages):
                whole.import_pages(pypdfium2.PdfDocument(each))
            whole.save(file := io.BytesIO())
        return file.getvalue()

    def archive(self, files: int) -> bytes:
        return a_zip({f"{at}.pdf": each for at, each in enumerate(self.pdfs(files))})

    def einvoice(self, lines: int) -> bytes:
        supplier = self.dice.choice(self.suppliers)
        rows = [(self.item(supplier), self.amount()) for _ in range(lines)]
        total = sum(net for _, net in rows)
        body = "".join(
            f"<InvoiceLine><InvoicedQuantity>1</InvoicedQuantity><LineExtensionAmount>{net}"
            f"</LineExtensionAmount><Item><Name>{escape(text)}</Name></Item></InvoiceLine>"
            for text, net in rows
        )
        return f"""<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2">
        <ID>E-{next(self.serial)}</ID><IssueDate>{self.day(30)}</IssueDate>
        <InvoiceTypeCode>380</InvoiceTypeCode><DocumentCurrencyCode>GBP</DocumentCurrencyCode>
        <AccountingSupplierParty><Party><PartyLegalEntity><RegistrationName>{escape(supplier)}
        </RegistrationName></PartyLegalEntity></Party></AccountingSupplierParty>
        <TaxTotal><TaxAmount currencyID="GBP">0.00</TaxAmount></TaxTotal><LegalMonetaryTotal>
        <TaxExclusiveAmount>{total}</TaxExclusiveAmount><TaxInclusiveAmount>{total}
        </TaxInclusiveAmount><PayableAmount>{total}</PayableAmount></LegalMonetaryTotal>
        {body}</Invoice>""".encode()

    def history(self, rows: int) -> bytes:
        self.billed = []
        for _ in range(rows):
            supplier = self.dice.choice(self.suppliers)
            item = self.item(supplier)
            account = f"Account {self.wares[supplier][0]}"
            number = f"INV-{next(self.serial)}"
            self.billed.append((self.day(730), supplier, number, item, self.amount(), account))
        headings = "Invoice Date,Supplier Name,Invoice No.,Details,Net Amount,Nominal"
        return table(headings, self.billed)

    def orders(self, rows: int) -> bytes:
        self.ordered = []
        while len(self.ordered) < rows:
            supplier = self.dice.choice(self.suppliers)
            head = (f"PO-{next(self.serial)}", self.day(365), supplier)
            self.ordered += [
                (*head, text, self.dice.randint(1, 50), self.amount(), "GBP")
                for text in self.wares[supplier][:5]
            ]
        headings = "number,date,supplier,description,quantity,unit_price,currency"
        return table(headings, self.ordered[:rows])

    def receipts(self, rows: int) -> bytes:
        """For the orders last made."""
        received = ((x[0], x[1], x[3], x[4]) for x in self.ordered[:rows])
        return table("order,date,description,quantity", received)

    def bank(self, rows: int) -> bytes:
        """Pays the history last made, and every fiftieth line pays short."""
        lines = (
            (day + dt.timedelta(20), f"BACS {name.upper()} {number}", (at % 50 == 0) - net)
            for at, (day, name, number, _, net, _) in enumerate(self.billed[:rows])
        )
        return table("date,description,amount", lines)

    def item(self, supplier: str) -> str:
        """One description in five is never seen again."""
        text = self.dice.choice(self.wares[supplier])
        return f"{text} {self.dice.made_up_word()}" if self.dice.chance(0.2) else text

    def day(self, within: int) -> dt.date:
        return TODAY - dt.timedelta(self.dice.randrange(within))

    def amount(self) -> Decimal:
        return Decimal(self.dice.randrange(200, 500_000)).scaleb(-2)


def table(headings: str, rows: Iterable[tuple]) -> bytes:
    csv.writer(text := io.StringIO()).writerows([headings.split(","), *rows])
    return text.getvalue().encode()
