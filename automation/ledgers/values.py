"""A ledger's records, in one shape for every ledger. They name each other by its own ids."""

import datetime as dt
import re
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum
from pathlib import PurePath
from typing import Self

from invoices.money import ZERO

# A ledger's own id for a record. Empty for none.
Ref = str
MARKER = re.compile(r"LL-[0-9a-f]{16}")
# Odoo and Xero book no spending without a payee, so a bank's own charge goes to this one.
BANK_PAYEE = "Bank charges"


def marker_in(*texts: object) -> str:
    found = MARKER.search(" ".join(map(str, texts)))
    return found[0] if found else ""


@dataclass(frozen=True, slots=True, kw_only=True)
class LedgerAccount:
    ref: Ref
    code: str
    name: str
    # One of `Account.Kind`. "bank" is for those that can be paid from.
    kind: str
    tax_code: Ref = ""
    archived: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class LedgerTaxCode:
    ref: Ref
    name: str
    rate: Decimal
    reverse_charge: bool = False
    archived: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class LedgerTracking:
    ref: Ref
    category: str
    name: str
    archived: bool = False


@dataclass(frozen=True, slots=True)
class LedgerRate:
    currency: str
    date: dt.date
    # Units of the books' currency for one of this.
    rate: Decimal


@dataclass(frozen=True, slots=True, kw_only=True)
class LedgerChart:
    currency: str
    lock_date: dt.date | None
    accounts: Sequence[LedgerAccount]
    tax_codes: Sequence[LedgerTaxCode]
    tracking: Sequence[LedgerTracking] = ()
    rates: Sequence[LedgerRate] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class LedgerSupplier:
    ref: Ref = ""
    name: str
    tax_number: str = ""
    country: str = ""
    # What it bills in, for a ledger that fixes that when the supplier is created.
    currency: str = ""

    @property
    def is_bank_payee(self) -> bool:
        return bool(re.fullmatch(rf"(?i:{BANK_PAYEE})( [A-Z]{{3}})?", self.name))


@dataclass(frozen=True, slots=True, kw_only=True)
class LedgerLine:
    description: str
    quantity: Decimal
    unit_price: Decimal
    net: Decimal
    tax: Decimal = ZERO
    account: Ref
    tax_code: Ref = ""
    tracking: tuple[Ref, ...] = ()
    order_line: Ref = ""


class Status(StrEnum):
    DRAFT = "draft"
    POSTED = "posted"
    # Deleted, voided or cancelled. Such a record may have nothing else but its ref.
    GONE = "gone"


@dataclass(frozen=True, slots=True, kw_only=True)
class LedgerBill:
    """A bill, a credit note or, with `paid_from`, spending. A credit's amounts are positive."""

    ref: Ref = ""
    marker: str = ""
    status: Status = Status.POSTED
    is_credit: bool = False
    supplier: Ref = ""
    supplier_name: str = ""
    number: str = ""
    # The document's own date. None from a ledger that keeps only the date it is booked on.
    date: dt.date | None = None
    posting_date: dt.date = dt.date.min
    due_date: dt.date | None = None
    currency: str = ""
    exchange_rate: Decimal | None = None
    lines: tuple[LedgerLine, ...] = ()
    tax: Decimal = ZERO
    total: Decimal = ZERO
    paid: Decimal = ZERO
    paid_from: Ref = ""
    url: str = ""

    @property
    def note(self) -> str:
        return f"Entered by Ledgerlane, {self.marker}"

    def is_spent_exactly(self, home_currency: str) -> bool:
        """Whether only spending of its very total could be for it. A card converts a sum."""
        return self.currency == home_currency and not self.paid_from


@dataclass(frozen=True, slots=True, kw_only=True)
class LedgerPayment:
    """`amount` is negative for a refund. `settles` has each bill's part, in the bill's currency."""

    ref: Ref = ""
    marker: str = ""
    status: Status = Status.POSTED
    supplier: Ref = ""
    date: dt.date = dt.date.min
    reference: str = ""
    currency: str = ""
    amount: Decimal = ZERO
    paid_from: Ref = ""
    bills_currency: str = ""
    settles: Mapping[Ref, Decimal] = field(default_factory=dict)

    @classmethod
    def of_spending(cls, ref: Ref, bill: LedgerBill) -> Self:
        """For a ledger that books what is already paid as a bill and its payment."""
        return cls(
            marker=bill.marker,
            date=bill.posting_date,
            reference=bill.number,
            paid_from=bill.paid_from,
            currency=bill.currency,
            amount=bill.total,
            settles={ref: bill.total},
        )

    @property
    def memo(self) -> str:
        return f"{self.reference} {self.marker}".strip()


@dataclass(frozen=True, slots=True, kw_only=True)
class LedgerReceipt:
    """Goods that arrived for one line of an order. A return has a negative quantity."""

    ref: Ref
    number: str
    date: dt.date
    quantity: Decimal


@dataclass(frozen=True, slots=True, kw_only=True)
class LedgerOrderLine:
    ref: Ref
    description: str
    quantity: Decimal
    unit_price: Decimal
    sku: str = ""
    unit: str = ""
    account: Ref = ""
    tax_code: Ref = ""
    billed: Decimal = ZERO
    # Whether it is billed only once it has arrived. None from a ledger without goods receipts.
    needs_receipt: bool | None = None
    receipts: tuple[LedgerReceipt, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class LedgerOrder:
    ref: Ref
    number: str
    supplier: Ref
    supplier_name: str
    date: dt.date
    currency: str
    closed: bool
    lines: tuple[LedgerOrderLine, ...]


@dataclass(frozen=True, slots=True)
class Original:
    name: str
    media_type: str
    data: bytes

    @property
    def distinct_name(self) -> str:
        """In characters that any ledger takes, and unlike that of a file already attached."""
        path = PurePath(re.sub(r"[^\w.-]+", "-", self.name, flags=re.ASCII))
        return f"{path.stem[-80:]}-{zlib.crc32(self.data):08x}{path.suffix[:10]}"
