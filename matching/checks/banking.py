"""Whether a bill asks to be paid to an account that is known to be the supplier's."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from invoices.reading.values import Payee

# Where an IBAN is four letters for the bank, then the sort code and the account number.
SORT_CODE_COUNTRIES = ("GB", "IE")


class BankDetails(NamedTuple):
    iban: str = ""
    code: str = ""
    account: str = ""

    @classmethod
    def of(cls, record: Any) -> Self:
        """From anything with a bill's three fields, whatever their spaces and dashes."""
        printed = record.iban, record.bank_code, record.bank_account
        iban, code, account = (re.sub(r"[\W_]", "", each or "").upper() for each in printed)
        return cls(iban, code if account else "", account)

    def __bool__(self) -> bool:
        return bool(self.iban or self.account)

    def __str__(self) -> str:
        parts = {"IBAN": self.iban, "bank code": self.code, "account": self.account}
        return ", ".join(f"{label} {value}" for label, value in parts.items() if value)

    def is_among(self, known: Sequence["BankDetails"]) -> bool:
        """Every way to pay must be known: a fraud may change one and leave the other."""
        return (not self.iban or any(each.has_iban(self.iban) for each in known)) and (
            not self.account or any(each.has_account(self.code, self.account) for each in known)
        )

    def has_iban(self, iban: str) -> bool:
        spelled_out = iban[:2] in SORT_CODE_COUNTRIES and iban[8:] == self.code + self.account
        return iban == self.iban or (spelled_out and not self.iban)

    def has_account(self, code: str, account: str) -> bool:
        if account.lstrip("0") == self.account.lstrip("0") and code in ("", self.code):
            return True
        return len(account) >= 6 and self.iban.endswith(account) and code in self.iban


def asked_for(bill: Any, printed: Sequence[Payee]) -> tuple[BankDetails, ...]:
    """A bill's own bank details, then the others that its document gives.

    Clearing its own sets the others aside too, which is the way out when one is misread.
    """
    own = BankDetails.of(bill)
    if not own:
        return ()
    others = [BankDetails.of(each) for each in printed[1:]]
    if any(each and each.is_among([own]) for each in others):
        # Choosing another of them does not take the first off the page.
        others.insert(0, BankDetails.of(printed[0]))
    return own, *(each for each in dict.fromkeys(others) if not each.is_among([own]))


def strange(accounts: Sequence[BankDetails], known: Sequence[BankDetails]) -> list[BankDetails]:
    return [each for each in accounts if not each.is_among(known)]


def in_words(accounts: Sequence[BankDetails]) -> str:
    return "; ".join(map(str, accounts))
