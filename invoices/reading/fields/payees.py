"""Settles which of a document's bank accounts the supplier asks to be paid into."""

from collections.abc import Collection, Sequence
from difflib import SequenceMatcher

from invoices.reading.fields.bank import Found, find_accounts, find_ibans, passes_check
from invoices.reading.fields.debits import Holder
from invoices.reading.fields.layout import Layout
from invoices.reading.fields.terms import squash
from invoices.reading.values import Evidence, Payee

MISREAD = "The IBAN fails its check digits, so it may be misread."
WHOSE = (
    "A bank account is printed beside words about a direct debit, and may be either party's. "
    "If it is the supplier's, enter it."
)
MOST_ACCOUNTS = 20
TOO_MANY = f"Only the first {MOST_ACCOUNTS} of its bank accounts were read."
DOUBTS = (MISREAD, WHOSE, TOO_MANY)


def read_payees(
    layouts: Sequence[Layout], taught: Collection[str]
) -> tuple[list[Payee], dict[str, Evidence], list[str]]:
    """The accounts, their evidence and any doubts. The first has an IBAN and a sort code alike."""
    known = {squash(each).upper() for each in taught}
    kinds = [_distinct(find(layouts)) for find in (find_ibans, find_accounts)]
    printed = [*_without_misprints(kinds[0][:MOST_ACCOUNTS]), *kinds[1][:MOST_ACCOUNTS]]
    theirs: dict[Payee, Found] = {}
    for each in sorted(printed, key=lambda each: each.payee.iban not in known):
        is_taught = each.holder is Holder.EITHER and bool(known & {*each.payee})
        if each.holder is Holder.SUPPLIER or is_taught:
            theirs.setdefault(each.payee, each)
    doubts = [MISREAD] * any(not each.is_legible for each in theirs.values())
    doubts += [WHOSE] * any(x.holder is Holder.EITHER and x.payee not in theirs for x in printed)
    doubts += [TOO_MANY] * any(len(each) > MOST_ACCOUNTS for each in kinds)

    ibans = [each for each in theirs.values() if each.payee.iban]
    local = [each for each in theirs.values() if not each.payee.iban]
    local = [each for each in local if each.payee.bank_account] or local[:1]
    groups = [[*ibans[:1], *local[:1]], *([each] for each in (*ibans[1:], *local[1:]))]
    payees, evidence = [], dict[str, Evidence]()
    for place, group in enumerate(groups):
        parts = {name: part for each in group for name, part in each.parts.items()}
        payees.append(Payee(**{name: part.value for name, part in parts.items()}))
        evidence |= {Payee.key(name, place): part.evidence for name, part in parts.items()}
    return payees, evidence, doubts


def _distinct(printed: list[Found]) -> list[Found]:
    """A footer gives the same account on every page."""
    first: dict[tuple[Payee, Holder], Found] = {}
    for each in printed:
        first.setdefault((each.payee, each.holder), each)
    return list(first.values())


def _without_misprints(ibans: list[Found]) -> list[Found]:
    """Sound ones first. A second printing that is cut short or smudged is no other account."""
    sound = [each for each in ibans if passes_check(each.parts["iban"].value)]
    values = {each.parts["iban"].value for each in sound}

    def is_misprint(text: str) -> bool:
        return any(
            each.startswith(text) or SequenceMatcher(None, each, text).ratio() >= 0.9
            for each in values
        )

    unsound = [each for each in ibans if each.parts["iban"].value not in values]
    return sound + [each for each in unsound if not is_misprint(each.parts["iban"].value)]
