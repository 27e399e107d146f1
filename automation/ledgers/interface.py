"""What Ledgerlane asks of a ledger. An implementation holds no state that has to outlive it."""

import datetime as dt
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from automation.ledgers.values import (
    LedgerBill,
    LedgerChart,
    LedgerOrder,
    LedgerOrderLine,
    LedgerPayment,
    LedgerSupplier,
    Original,
    Ref,
)
from tenants.refusals import Refusal

Record = LedgerSupplier | LedgerOrder | LedgerBill | LedgerPayment
# How far the date of spending in the bank can be from the date on its receipt.
BANK_DELAY = dt.timedelta(5)


class LedgerError(Refusal):
    """Its message is a sentence that a bookkeeper can act on."""


class Declined(LedgerError):
    """Nothing was done, and asking again will not help until something has been put right."""


class NoSuchCurrency(Declined):
    def __init__(self, code: str, title: str) -> None:
        super().__init__(
            f"{code} is not an active currency in {title}. Turn it on there, and retry."
        )


class HalfDone(Declined):
    """It waits for a person as any other, but some of it may have been done."""


class Fault(LedgerError):
    """The ledger broke down on this one request, perhaps after doing it."""


class SignedOut(LedgerError):
    """Nothing was done, and nothing can be until a person connects the ledger again."""


class Unavailable(LedgerError):
    """Nothing was done. It is worth asking again, after `wait` if the ledger said how long."""

    def __init__(self, sentence: str, wait: dt.timedelta | None = None) -> None:
        super().__init__(sentence)
        self.wait = wait


class NoAnswer(Unavailable):
    """It may have been done, or may yet be."""


@dataclass(frozen=True)
class Page:
    records: Sequence[Record]
    # Where the next page starts. Empty after the last.
    following: str = ""


@dataclass(frozen=True, kw_only=True)
class Survey:
    """What the ledger holds now that bears on entering one bill."""

    lock_date: dt.date | None
    archived_accounts: Collection[Ref]
    # At least: the bill itself if it is there, the supplier's bills with its number, date or
    # total, and the spending within BANK_DELAY that its `is_spent_exactly` leaves possible.
    similar: Sequence[LedgerBill]
    # The open order lines that it names. One that is missing is closed.
    order_lines: Mapping[Ref, LedgerOrderLine] = field(default_factory=dict)


class LedgerReading(Protocol):
    """Any method may raise a LedgerError."""

    @property
    def feeds(self) -> Sequence[str]:
        """Names for `changes`, in an order that puts each record before those that name it."""

    def chart(self) -> LedgerChart: ...

    def changes(self, feed: str, since: dt.datetime | None, start: str) -> Page: ...

    def vanished(self, refs: Collection[Ref]) -> Collection[Ref]:
        """Which of these bills and payments were deleted in a way that no feed shows."""

    def survey(self, bill: LedgerBill) -> Survey: ...

    def read(self, ref: Ref) -> LedgerBill: ...

    def find_payment(self, payment: LedgerPayment) -> Ref:
        """The payment with this one's marker, if it is there."""


class Ledger(LedgerReading, Protocol):
    """Only `enter` and `pay` are unsafe to repeat.

    Their `key` stays the same over repeats, for a ledger that can make use of that.
    """

    def supplier(self, wanted: LedgerSupplier) -> Ref:
        """The supplier of this name, which is added if there is none."""

    def enter(self, bill: LedgerBill, key: str) -> Ref:
        """Creates it with its marker, in one step that either happens or does not."""

    def complete(self, ref: Ref, bill: LedgerBill) -> None:
        """Does whatever `enter` had to leave: the odd penny of tax, posting, paying."""

    def attach(self, ref: Ref, original: Original) -> None: ...

    def amend(self, ref: Ref, bill: LedgerBill) -> None: ...

    def pay(self, payment: LedgerPayment, key: str) -> Ref: ...
