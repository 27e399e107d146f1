"""What reconciling and investigating work on. A line's amount is what went out, so positive."""

import datetime as dt
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from invoices.money import ZERO


class Cause(StrEnum):
    PARTIAL_PAYMENT = "partial_payment"
    MISSING_REFERENCE = "missing_reference"
    DUPLICATE_PAYMENT = "duplicate_payment"
    TIMING = "timing"
    FX_ROUNDING = "fx_rounding"
    DISPUTE = "dispute"
    BANK_FEE = "bank_fee"
    EARLY_DISCOUNT = "early_discount"
    CREDIT_APPLIED = "credit_applied"
    MISSING_BILL = "missing_bill"
    UNKNOWN = "unknown"

    @property
    def label(self) -> str:
        if self is Cause.FX_ROUNDING:
            return "Exchange or rounding"
        return self.replace("_", " ").capitalize()


@dataclass(frozen=True, slots=True)
class Line:
    id: int
    date: dt.date
    amount: Decimal
    currency: str
    text: str
    counterparty: str = ""
    # The client has been asked for its bill, which may well be dated after it.
    awaits_bill: bool = False
    # The bills that the client sent in answer.
    answered_with: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Party:
    """A supplier, with those merged into it. One that is only named on a bill has no id."""

    key: str
    name: str
    id: int | None = None
    other_names: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Item:
    """A bill or a credit note."""

    id: int
    party: str
    number: str
    date: dt.date
    currency: str
    # One, or for history whose tax is unknown, its net at each of the business's rates.
    totals: tuple[Decimal, ...]
    due_date: dt.date | None = None
    settled: Decimal = ZERO
    is_credit: bool = False
    disputed: bool = False
    blocked: bool = False
    # Units of `rate_currency`, which is the business's, for one of the bill's.
    rate: Decimal | None = None
    rate_currency: str = ""

    @property
    def is_open(self) -> bool:
        return self.settled not in self.totals and self.settled < max(self.totals)

    def total(self, way: int) -> Decimal:
        return self.totals[min(way, len(self.totals) - 1)]

    def owed(self, way: int) -> Decimal:
        """Negative for a credit note. `way` picks among the totals."""
        left = max(self.total(way) - self.settled, ZERO)
        return -left if self.is_credit else left


@dataclass(frozen=True, slots=True)
class Paid:
    """A payment that is already in the books."""

    id: int
    party: str
    date: dt.date
    amount: Decimal
    currency: str
    bill_ids: tuple[int, ...] = ()
    # Whether a bank line stands for it. One from the ledger waits for its line.
    is_banked: bool = True


@dataclass(frozen=True, slots=True)
class Remark:
    """A person's note, on a "bill", a "supplier" or a "line"."""

    id: int
    on: str
    subject_id: int
    date: dt.date
    text: str


@dataclass(frozen=True, slots=True)
class Share:
    """What a payment does to one bill, and what had been settled when that was worked out."""

    bill_id: int
    amount: Decimal
    settled_before: Decimal
    total: Decimal
    written_off: Decimal = ZERO


@dataclass(frozen=True, slots=True)
class Settlement:
    """What a line comes to in the books. The fee and the difference are in the line's currency."""

    party: str = ""
    shares: tuple[Share, ...] = ()
    fee: Decimal = ZERO
    exchange_difference: Decimal = ZERO
    # What went to the supplier and settles nothing.
    on_account: Decimal = ZERO
    # The ledger already has the payment, so the line books nothing.
    payment_id: int | None = None


@dataclass(frozen=True, slots=True)
class Link:
    """A line that is closed."""

    line: Line
    reason: str
    settlement: Settlement
