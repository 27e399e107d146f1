"""What the checks are told about the books, as frozen values."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal

from invoices.money import ZERO
from invoices.reading.values import Kind, Payee
from matching.checks.banking import BankDetails
from matching.checks.sentences import day
from matching.findings import OrderCoding


@dataclass(frozen=True, slots=True)
class Limits:
    """The tolerances in force. A difference must be within both its percent and its amount."""

    price_percent: Decimal = Decimal(2)
    price_amount: Decimal = Decimal(25)
    quantity_percent: Decimal = ZERO
    quantity_amount: Decimal = Decimal(25)
    charges_amount: Decimal = ZERO
    unusual_multiple: Decimal = Decimal(3)
    needs_receipts: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class OpenLine:
    """A line of an order, with what has arrived and what other bills have taken."""

    id: int
    description: str
    quantity: Decimal
    unit_price: Decimal
    sku: str = ""
    unit: str = ""
    is_service: bool = False
    received: Decimal = ZERO
    billed: Decimal = ZERO
    coding: OrderCoding | None = None

    @property
    def left(self) -> Decimal:
        return self.quantity - self.billed

    @property
    def waiting(self) -> Decimal:
        """Received and not billed."""
        return self.received - self.billed


@dataclass(frozen=True, slots=True, kw_only=True)
class KnownOrder:
    id: int
    number: str
    date: dt.date
    currency: str
    supplier: str
    # Whether it was placed with the bill's supplier.
    is_theirs: bool = True
    closed: bool = False
    lines: tuple[OpenLine, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class OtherBill:
    id: int
    kind: Kind = Kind.INVOICE
    supplier: str = ""
    same_supplier: bool = True
    number: str = ""
    po_number: str = ""
    addressee: str = ""
    date: dt.date | None = None
    currency: str = ""
    net: Decimal | None = None
    total: Decimal | None = None
    # It came from a history file or a ledger, where its date may be the day it was paid.
    was_imported: bool = False
    same_file: bool = False

    def __str__(self) -> str:
        dated = f"of {day(self.date)}" if self.date else ""
        return " ".join(filter(None, [self.supplier or "a bill", self.number, dated]))


@dataclass(frozen=True, slots=True)
class SparePayment:
    """A payment to the supplier that no other bill accounts for."""

    date: dt.date
    amount: Decimal
    reference: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Books:
    business: str
    currency: str
    lock_date: dt.date | None = None
    limits: Limits = Limits()
    # For a document that is not a bill, what the reader took it for.
    other_kind: str = ""
    # The one rate of tax that the document prints under its lines, if it prints none on them.
    overall_rate: Decimal | None = None
    # Every bank account that the document gives, as it was read.
    printed_accounts: tuple[Payee, ...] = ()
    # The supplier's name on file, or for an unknown one, the nearest name on file.
    supplier: str = ""
    # Whether the printed name is that of a supplier other than the one it is linked to.
    names_another: bool = False
    # Whether only a learned tax number links it, while the business has not given its own.
    may_be_our_number: bool = False
    # As `tax_key` gives them.
    tax_numbers: tuple[str, ...] = ()
    bank_accounts: tuple[BankDetails, ...] = ()
    # The supplier's latest published invoices and receipts, newest first.
    history: tuple[OtherBill, ...] = ()
    # Bills that share a file, a number or an amount with this one.
    lookalikes: tuple[OtherBill, ...] = ()
    payments: tuple[SparePayment, ...] = ()
    keeps_orders: bool = False
    # Those that the bill names, and the supplier's likeliest others.
    orders: tuple[KnownOrder, ...] = ()
    # A reviewer's choice of order line, or of none, by the position of the bill's line.
    pairings: Mapping[int, int | None] = field(default_factory=dict)
