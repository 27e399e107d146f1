"""Three sample businesses. Their documents are generated, and go through the real pipeline."""

import datetime as dt
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, Self

from django.core.files.base import ContentFile
from django.utils.text import slugify

from invoices import generator
from invoices.intake.receiving import receive
from invoices.models import Document
from invoices.money import ZERO, rounded
from invoices.onboarding import onboard
from invoices.reading.values import Kind, Line, Reading, TaxBand
from tenants.models import Business

# Quantity, description, unit price and tax rate.
Item = tuple[int | str, str, str, int | str]


@dataclass(frozen=True)
class Samples:
    cafe: Business
    contractor: Business
    wholesaler: Business
    today: dt.date

    @classmethod
    def create(cls, *, today: dt.date) -> Self:
        def add(name: str, country: str, currency: str) -> Business:
            details = {"country": country, "currency": currency, "tax_registered": country != "US"}
            slug = f"sample-{slugify(name)}"
            return onboard(Business(name=name, slug=slug, is_sample=True, **details), by=None)

        return cls(
            cafe=add("Harbour Lane Café", "GB", "GBP"),
            contractor=add("Ridgeline Builders", "US", "USD"),
            wholesaler=add("Fenland Wholesale", "GB", "GBP"),
            today=today,
        )

    @property
    def businesses(self) -> list[Business]:
        return [self.cafe, self.contractor, self.wholesaler]

    def bill(
        self, to: Business, supplier: str, items: Sequence[Item], *, days_ago: int, **fields: Any
    ) -> Reading:
        """An invoice that adds up. `fields` replace any of its values."""
        currency = fields.get("currency", to.currency)
        lines = tuple(_line(item, currency) for item in items)
        bands = tuple(
            _band(rate, lines, currency) for rate in sorted({x[3] for x in items}, key=str)
        )
        net, tax = sum((x.net for x in lines), ZERO), sum((x.tax for x in bands), ZERO)
        date = self.today - dt.timedelta(days_ago)
        usual = Reading(
            kind=Kind.INVOICE,
            supplier=supplier,
            supplier_country=to.country,
            addressee=to.name,
            number=f"{supplier[:3].upper()}-{date.toordinal() % 100_000}",
            date=date,
            due_date=date + dt.timedelta(30),
            currency=currency,
            lines=lines,
            tax_bands=bands,
            net=net,
            tax=tax,
            total=net + tax,
        )
        return replace(usual, **fields)

    def send(
        self, to: Business, bill: Reading, *, photo: bool = False, language: str = "en"
    ) -> Document:
        """Each supplier keeps to one layout."""
        draw, suffix = (generator.photo, "jpg") if photo else (generator.pdf, "pdf")
        data = draw(bill, seed=zlib.crc32(str(bill.supplier).encode()), language=language)
        return self.upload(to, f"{slugify(f'{bill.supplier} {bill.number}')}.{suffix}", data)

    def upload(self, to: Business, name: str, data: bytes) -> Document:
        return receive(business=to, file=ContentFile(data, name), by=None)


def _line(item: Item, currency: str) -> Line:
    quantity, price = Decimal(item[0]), Decimal(item[2])
    return Line(item[1], rounded(quantity * price, currency), quantity, price, Decimal(item[3]))


def _band(rate: int | str, lines: Sequence[Line], currency: str) -> TaxBand:
    net = sum((line.net for line in lines if line.tax_rate == Decimal(rate)), ZERO)
    return TaxBand(Decimal(rate), net, rounded(net * Decimal(rate) / 100, currency))


def everyday_bills(samples: Samples) -> None:
    cafe, contractor, wholesaler = samples.businesses
    beans: list[Item] = [
        (12, "House espresso beans 1 kg", "17.50", 0),
        (4, "Paper cups, 500", "31.00", 20),
    ]
    samples.send(cafe, samples.bill(cafe, "Tidewater Coffee Roasters Ltd", beans, days_ago=6))
    shopping: list[Item] = [(6, "Whole milk 2 l", "1.75", 0), (2, "Washing-up liquid", "2.50", 20)]
    receipt = samples.bill(
        cafe, "Quayside Stores", shopping, days_ago=2, kind=Kind.RECEIPT, due_date=None
    )
    samples.send(cafe, receipt, photo=True)

    lumber: list[Item] = [
        (80, "2x4 stud, 8 ft", "4.85", "8.25"),
        (24, "OSB sheathing 7/16", "15.40", "8.25"),
    ]
    samples.send(contractor, samples.bill(contractor, "Cedar Creek Lumber Inc", lumber, days_ago=9))

    returned: list[Item] = [(3, "Pallet wrap, damaged in transit", "18.40", 20)]
    credit = samples.bill(
        wholesaler,
        "Marsh Packaging Ltd",
        returned,
        days_ago=4,
        kind=Kind.CREDIT_NOTE,
        due_date=None,
    )
    samples.send(wholesaler, credit)


def awkward_documents(samples: Samples) -> None:
    """One sent twice, one that does not add up, and one cut short."""
    cafe, contractor, wholesaler = samples.businesses
    linen = samples.bill(
        cafe, "Brightwash Linen Ltd", [(4, "Weekly linen service", "26.00", 20)], days_ago=12
    )
    samples.send(cafe, linen)
    samples.send(cafe, linen)

    hire: list[Item] = [(5, "Mini excavator, per day", "285.00", "8.25")]
    wrong = samples.bill(
        contractor, "Summit Equipment Rental LLC", hire, days_ago=5, total=Decimal("1642.56")
    )
    samples.send(contractor, wrong)

    samples.upload(wholesaler, "scan-0042.pdf", generator.pdf(linen, seed=1)[:600])
