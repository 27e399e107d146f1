"""What the agent has to read from a ledger, besides what a `Ledger` reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from automation.browser.ledger.order_check import Goods
from automation.browser.plans.facts import Facts
from automation.browser.plans.notation import Notation
from automation.ledgers.interface import LedgerReading
from automation.ledgers.values import LedgerBill, LedgerPayment, LedgerSupplier, Original, Ref


@dataclass(frozen=True, kw_only=True)
class Arrival(Goods):
    """What was booked in against an order's number."""

    receipt: Ref


class Books(LedgerReading, Protocol):
    @property
    def notation(self) -> Notation: ...

    def companies(self) -> dict[str, str]:
        """Those that the user may work in, by id."""

    def find_supplier(self, name: str) -> Ref: ...

    def find_bill(self, marker: str) -> Ref: ...

    def has_file(self, ref: Ref, original: Original) -> bool: ...

    def arrivals(self, order: str) -> Sequence[Arrival]: ...

    def supplier_facts(self, supplier: LedgerSupplier) -> Facts: ...

    def bill_facts(self, bill: LedgerBill, replacing: LedgerBill | None) -> Facts:
        """Raises Declined for a bill that the plan cannot enter."""

    def record_facts(self, bill: LedgerBill) -> Facts:
        """Enough to open a bill that the ledger holds."""

    def payment_facts(self, payment: LedgerPayment) -> Facts: ...
