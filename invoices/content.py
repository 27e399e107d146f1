"""What a bill says at one revision, as frozen values."""

import datetime as dt
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import StrEnum

from invoices.money import ZERO, smallest_unit
from invoices.reading.values import Box, Kind, Reading


class PaidWith(StrEnum):
    BANK = "bank"
    CARD = "card"
    CASH = "cash"
    OWNER = "owner"


class CodedBy(StrEnum):
    PERSON = "person"
    IMPORT = "import"
    AUTOPILOT = "autopilot"
    RULE = "rule"
    ORDER = "order"


@dataclass(frozen=True, slots=True, kw_only=True)
class LineContent:
    description: str
    net: Decimal
    quantity: Decimal | None = None
    unit_price: Decimal | None = None
    # As printed, in percent. The tax code is the bookkeeper's choice.
    tax_rate: Decimal | None = None
    sku: str = ""
    unit: str = ""
    po_number: str = ""
    # Freight, a fee or a discount on the whole document.
    is_charge: bool = False
    box: Box | None = None
    account_id: int | None = None
    tax_code_id: int | None = None
    tracking_ids: tuple[int, ...] = ()
    coded_by: CodedBy | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class BillContent:
    """A credit note's amounts are positive."""

    kind: Kind = Kind.INVOICE
    supplier_id: int | None = None
    supplier_name: str = ""
    supplier_tax_number: str = ""
    addressee: str = ""
    number: str = ""
    date: dt.date | None = None
    # The other way to read `date`, until something settles which comes first, day or month.
    other_date: dt.date | None = None
    due_date: dt.date | None = None
    # Where it is booked when its own date is in a locked period.
    posting_date: dt.date | None = None
    po_number: str = ""
    currency: str = ""
    # Units of the business's currency for one of the bill's.
    exchange_rate: Decimal | None = None
    rate_source: str = ""
    net: Decimal | None = None
    tax: Decimal | None = None
    rounding: Decimal | None = None
    total: Decimal | None = None
    # What the document says has been paid, and how the reviewer says that was done.
    paid: Decimal | None = None
    paid_with: PaidWith | None = None
    reverse_charge: bool = False
    iban: str = ""
    bank_code: str = ""
    bank_account: str = ""
    lines: tuple[LineContent, ...] = ()

    @property
    def lines_net(self) -> Decimal:
        return sum((line.net for line in self.lines), ZERO)

    @property
    def gross(self) -> Decimal:
        """What the total should be, going by the lines."""
        return self.lines_net + (self.tax or ZERO) + (self.rounding or ZERO)

    @property
    def leeway(self) -> Decimal:
        """How far rounding each line can take a sum from the printed one."""
        return smallest_unit(self.currency) * ((len(self.lines) + 1) // 2)

    @property
    def adds_up(self) -> bool:
        return self.total is not None and abs(self.gross - self.total) <= self.leeway

    @property
    def looks_paid(self) -> bool:
        settled = bool(self.paid and self.total and self.paid >= self.total)
        return self.kind == Kind.RECEIPT or settled


def content_from(reading: Reading) -> BillContent:
    content = BillContent(
        kind=reading.kind,
        supplier_name=reading.supplier or "",
        supplier_tax_number=reading.supplier_tax_number or "",
        addressee=reading.addressee or "",
        number=reading.number or "",
        date=reading.date,
        other_date=reading.other_date,
        due_date=reading.due_date,
        po_number=reading.po_number or "",
        currency=reading.currency or "",
        net=reading.net,
        tax=reading.tax,
        rounding=reading.rounding,
        total=reading.total,
        paid=reading.paid,
        reverse_charge=reading.reverse_charge,
        iban=reading.iban or "",
        bank_code=reading.bank_code or "",
        bank_account=reading.bank_account or "",
    )
    return replace(content, lines=_printed_lines(reading) or _summary_lines(reading))


def _printed_lines(reading: Reading) -> tuple[LineContent, ...]:
    if not reading.lines:
        return ()
    lines = [
        LineContent(
            description=line.description,
            net=line.net,
            quantity=line.quantity,
            unit_price=line.unit_price,
            tax_rate=line.tax_rate,
            sku=line.sku,
            unit=line.unit,
            po_number=line.po_number,
            box=line.box,
        )
        for line in reading.lines
    ] + [
        LineContent(
            description=each.description,
            net=each.net,
            tax_rate=each.tax_rate,
            box=each.box,
            is_charge=True,
        )
        for each in reading.charges
    ]
    return tuple(lines)


def _summary_lines(reading: Reading) -> tuple[LineContent, ...]:
    """With no lines read, there is one to code for each rate of tax, or one for the whole."""
    bands = [(band.net, band.rate) for band in reading.tax_bands if band.net is not None]
    if bands and len(bands) == len(reading.tax_bands):
        return tuple(LineContent(description="", net=net, tax_rate=rate) for net, rate in bands)
    if reading.total is None:
        return ()
    net = reading.total - (reading.tax or ZERO) - (reading.rounding or ZERO)
    return (LineContent(description="", net=net),)
