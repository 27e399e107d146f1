"""What goes into the reader, and what comes out."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple


class Unreadable(Exception):
    """The file cannot be read. The message tells its sender why, and what to do."""


class Kind(StrEnum):
    INVOICE = "invoice"
    CREDIT_NOTE = "credit_note"
    RECEIPT = "receipt"
    OTHER = "other"


class Source(StrEnum):
    XML = "xml"
    TEXT = "text"
    OCR = "ocr"
    LAYOUT = "layout"
    MODEL = "model"


class Box(NamedTuple):
    """A place on an upright page, in fractions of its width and height. The first page is 1."""

    page: int
    left: float
    top: float
    right: float
    bottom: float


class Word(NamedTuple):
    text: str
    box: Box
    confidence: float = 1.0


@dataclass(frozen=True, slots=True)
class Page:
    """A page's words, in no promised order. Width and height share a unit, which is arbitrary."""

    number: int
    width: float
    height: float
    words: tuple[Word, ...]
    source: Source
    # Degrees anticlockwise by which the page, as it came, was turned to stand upright.
    turn: float = 0.0


@dataclass(frozen=True, slots=True)
class Evidence:
    """Where a value came from. A value that was worked out, or read from XML, has no box."""

    source: Source
    confidence: float
    box: Box | None = None
    printed: str = ""


@dataclass(frozen=True, slots=True)
class Line:
    """Amounts leave out tax. Rates are percentages."""

    description: str
    net: Decimal
    quantity: Decimal | None = None
    unit_price: Decimal | None = None
    tax_rate: Decimal | None = None
    sku: str = ""
    unit: str = ""
    po_number: str = ""
    box: Box | None = None


@dataclass(frozen=True, slots=True)
class Charge:
    """Freight or a fee on the whole document. A discount is a negative charge."""

    description: str
    net: Decimal
    tax_rate: Decimal | None = None
    box: Box | None = None


@dataclass(frozen=True, slots=True)
class TaxBand:
    rate: Decimal
    net: Decimal | None
    tax: Decimal


class Payee(NamedTuple):
    """A bank account that the supplier may be paid into."""

    iban: str | None = None
    bank_code: str | None = None
    bank_account: str | None = None

    @staticmethod
    def key(name: str, place: int) -> str:
        """Of a part's evidence: `iban` for a bill's first account, and `iban 2` for its second."""
        return f"{name} {place + 1}" if place else name


@dataclass(frozen=True, slots=True)
class Reading:
    """One bill as printed. What is unknown is None, and a credit note's amounts are positive.

    When it adds up, lines plus charges make `net`, and `net + tax + rounding` makes `total`.
    """

    kind: Kind
    # For `Kind.OTHER`, what it is instead: "statement", "quote", "delivery note" and so on.
    other_kind: str = ""
    supplier: str | None = None
    supplier_tax_number: str | None = None
    supplier_country: str | None = None
    addressee: str | None = None
    number: str | None = None
    date: dt.date | None = None
    # The other way to read `date`, when nothing settles whether day or month comes first.
    other_date: dt.date | None = None
    due_date: dt.date | None = None
    po_number: str | None = None
    currency: str | None = None
    net: Decimal | None = None
    tax: Decimal | None = None
    rounding: Decimal | None = None
    total: Decimal | None = None
    paid: Decimal | None = None
    reverse_charge: bool = False
    iban: str | None = None
    # A sort code, routing number or BSB.
    bank_code: str | None = None
    bank_account: str | None = None
    # Any that the document gives besides that one.
    other_accounts: tuple[Payee, ...] = ()
    lines: tuple[Line, ...] = ()
    charges: tuple[Charge, ...] = ()
    tax_bands: tuple[TaxBand, ...] = ()
    pages: tuple[int, ...] = ()
    # By the name of the field above.
    evidence: Mapping[str, Evidence] = field(default_factory=dict)
    sure: bool = False
    # Why it is not sure, as sentences for a reviewer.
    doubts: tuple[str, ...] = ()

    @property
    def accounts(self) -> tuple[Payee, ...]:
        """The first may be empty."""
        return Payee(self.iban, self.bank_code, self.bank_account), *self.other_accounts

    def paying(self, first: Payee, *others: Payee) -> "Reading":
        return replace(self, **first._asdict(), other_accounts=others)

    def doubted(self, *doubts: str) -> "Reading":
        return replace(self, sure=False, doubts=(*self.doubts, *doubts)) if doubts else self


@dataclass(frozen=True, slots=True)
class Recipient:
    """What is known of the business that received the document."""

    name: str | None = None
    country: str | None = None
    currency: str | None = None
    tax_number: str | None = None


@dataclass(frozen=True, slots=True)
class Contents:
    """All that was found in one file. A bare e-invoice has no pages."""

    media_type: str
    readings: tuple[Reading, ...]
    pages: tuple[Page, ...] = ()
