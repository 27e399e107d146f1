"""What the checks can find, and what they hand to the router."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto


class Code(StrEnum):
    THREE_WAY_MATCH = auto()
    TWO_WAY_MATCH = auto()
    NON_PO_BILL = auto()
    RECURRING_BILL = auto()
    CREDIT_NOTE = auto()
    MULTIPLE_POS = auto()
    PARTIAL_SHIPMENT = auto()

    AWAITING_RECEIPT = auto()
    PRICE_VARIANCE = auto()
    QUANTITY_VARIANCE = auto()
    OVERBILLING = auto()
    UNIT_MISMATCH = auto()
    UNORDERED_LINE = auto()
    PO_NOT_FOUND = auto()
    PO_CLOSED = auto()
    PO_SUPPLIER_MISMATCH = auto()
    CURRENCY_MISMATCH = auto()

    DUPLICATE = auto()
    POSSIBLE_DUPLICATE = auto()
    BANK_DETAILS_CHANGED = auto()
    NEW_SUPPLIER = auto()
    UNUSUAL_AMOUNT = auto()
    ALREADY_PAID = auto()
    WRONG_ADDRESSEE = auto()

    TOTALS_MISMATCH = auto()
    TAX_MISMATCH = auto()
    AMBIGUOUS_DATE = auto()
    LOCKED_PERIOD = auto()
    NOT_A_BILL = auto()

    @property
    def label(self) -> str:
        return LABELS.get(self) or self.replace("_", " ").capitalize()

    @property
    def is_clean(self) -> bool:
        return self in CLEAN


CLEAN = {
    Code.THREE_WAY_MATCH,
    Code.TWO_WAY_MATCH,
    Code.NON_PO_BILL,
    Code.RECURRING_BILL,
    Code.CREDIT_NOTE,
    Code.MULTIPLE_POS,
    Code.PARTIAL_SHIPMENT,
}
# Findings are listed in this order, and the first that applies is a bill's main scenario.
GRAVEST_FIRST = (
    Code.NOT_A_BILL,
    Code.DUPLICATE,
    Code.BANK_DETAILS_CHANGED,
    Code.POSSIBLE_DUPLICATE,
    Code.WRONG_ADDRESSEE,
    Code.PO_SUPPLIER_MISMATCH,
    Code.NEW_SUPPLIER,
    Code.TOTALS_MISMATCH,
    Code.PO_NOT_FOUND,
    Code.PO_CLOSED,
    Code.CURRENCY_MISMATCH,
    Code.UNIT_MISMATCH,
    Code.OVERBILLING,
    Code.QUANTITY_VARIANCE,
    Code.PRICE_VARIANCE,
    Code.UNORDERED_LINE,
    Code.AWAITING_RECEIPT,
    Code.TAX_MISMATCH,
    Code.UNUSUAL_AMOUNT,
    Code.ALREADY_PAID,
    Code.LOCKED_PERIOD,
    Code.AMBIGUOUS_DATE,
    Code.CREDIT_NOTE,
    Code.MULTIPLE_POS,
    Code.PARTIAL_SHIPMENT,
    Code.THREE_WAY_MATCH,
    Code.TWO_WAY_MATCH,
    Code.RECURRING_BILL,
    Code.NON_PO_BILL,
)
LABELS = {
    Code.THREE_WAY_MATCH: "Three-way match",
    Code.TWO_WAY_MATCH: "Two-way match",
    Code.NON_PO_BILL: "No order",
    Code.MULTIPLE_POS: "Several orders",
    Code.PO_NOT_FOUND: "Order not found",
    Code.PO_CLOSED: "Order closed",
    Code.PO_SUPPLIER_MISMATCH: "Another supplier's order",
}


@dataclass(frozen=True, slots=True)
class Finding:
    """A fact about a bill, in a sentence, with the figures and the records behind it."""

    code: Code
    message: str
    figures: Mapping[str, str] = field(default_factory=dict)
    bill_ids: tuple[int, ...] = ()
    order_ids: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Scenario:
    """What the classifier takes to be the main thing about a bill."""

    code: Code
    probability: float
    reasons: tuple[str, ...]
    model_version: str


@dataclass(frozen=True, slots=True)
class OrderCoding:
    account_id: int
    tax_code_id: int | None = None
    tracking_ids: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Examination:
    findings: tuple[Finding, ...]
    scenario: Scenario | None = None
    # For lines matched to a coded order, by the line's position. The first is 1.
    order_coding: Mapping[int, OrderCoding] = field(default_factory=dict)
