"""What a check can find."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum


class Code(StrEnum):
    DUPLICATE = "duplicate"
    NEW_SUPPLIER = "new_supplier"
    ALREADY_PAID = "already_paid"
    TOTALS_MISMATCH = "totals_mismatch"
    TAX_MISMATCH = "tax_mismatch"
    AMBIGUOUS_DATE = "ambiguous_date"
    NOT_A_BILL = "not_a_bill"

    @property
    def label(self) -> str:
        return self.replace("_", " ").capitalize()


@dataclass(frozen=True, slots=True)
class Finding:
    """A fact about a bill, with the figures and the other bills behind it."""

    code: Code
    message: str
    figures: Mapping[str, str] = field(default_factory=dict)
    bill_ids: tuple[int, ...] = ()
