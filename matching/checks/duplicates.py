"""Whether a bill is already in the books."""

import datetime as dt
import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from rapidfuzz.distance import OSA

from invoices.content import BillContent
from invoices.money import CARD_LEEWAY, smallest_unit
from invoices.names import digits_of, name_key, name_words, number_key, unsmudged
from invoices.reading.values import Kind
from matching.checks.books import Books, OtherBill
from matching.checks.likeness import SAME_NAME, name_likeness
from matching.checks.sentences import figures, money
from matching.findings import Code, Finding

# How long after an invoice its receipt, or its payment in a history file, may be dated.
PAYMENT_DAYS = 60
SAME_TIME_DAYS = 3
NEXT_YEAR_DAYS = 300
MOST_NAMED = 3
# How much of a name has to be in a bank's wording. ROYAL alone could be anyone.
BANK_LETTERS = 10


@dataclass(frozen=True, slots=True)
class Comparison:
    other: OtherBill
    same_number: bool
    # The same but for a prefix, or for letters that a camera takes for digits.
    same_digits: bool
    # Edits from one number to the other, if both have one.
    number_distance: int | None
    same_amount: bool
    # From the other bill's date to this one's, if both have one.
    days: int | None
    same_year: bool
    # One is the receipt and the other the invoice.
    mixed: bool
    other_order: bool


class Suspicion(NamedTuple):
    other: OtherBill
    certain: bool
    why: str


def compare(bill: BillContent, other: OtherBill) -> Comparison:
    ours, theirs = number_key(bill.number), number_key(other.number)
    dates = [each for each in (bill.date, bill.other_date) if each and other.date]
    date = min(dates, key=lambda each: abs(each - (other.date or each)), default=None)
    orders = digits_of(bill.po_number), digits_of(other.po_number)
    return Comparison(
        other=other,
        same_number=ours == theirs != "",
        same_digits=_same_digits(bill.number, other.number),
        number_distance=OSA.distance(ours, theirs) if ours and theirs else None,
        same_amount=same_amount(bill, other),
        days=(date - other.date).days if date and other.date else None,
        same_year=not date or not other.date or date.year == other.date.year,
        mixed={bill.kind, other.kind} == {Kind.INVOICE, Kind.RECEIPT},
        other_order=all(orders) and orders[0] != orders[1],
    )


def _same_digits(one: str, other: str) -> bool:
    as_digits = {number_key(unsmudged(each)) for each in (one, other)}
    keys = sorted(map(number_key, (one, other)), key=len)
    bare = len(digits_of(keys[0])) >= 2 and keys[1].endswith(keys[0])
    return bool(keys[0]) and (len(as_digits) == 1 or (bare and digits_of(one) == digits_of(other)))


def same_amount(bill: BillContent, other: OtherBill) -> bool:
    """A history file may hold either the net or the gross, and seldom says which."""
    if bill.currency and other.currency and bill.currency != other.currency:
        return False
    pairs = [(bill.total, other.total)]
    if other.was_imported or bill.total is None or other.total is None:
        pairs += [(bill.net, other.net), (bill.lines_net, other.net), (bill.total, other.net)]
    leeway = smallest_unit(bill.currency) if other.was_imported else 0
    return any(ours and theirs and abs(ours - theirs) <= leeway for ours, theirs in pairs)


def suspicions(bill: BillContent, books: Books) -> list[Suspicion]:
    """The certain ones first, and of those, the ones for the same amount."""
    alike = [compare(bill, other) for other in books.lookalikes]
    # A supplier that often bills one amount shows nothing by billing it again.
    is_habit = sum(x.same_amount and x.other.same_supplier and x.days != 0 for x in alike) >= 2
    found = []
    for each in alike:
        if each.other.same_file:
            found.append(Suspicion(each.other, True, "the very same file"))
        elif (bill.kind == Kind.CREDIT_NOTE) == (each.other.kind == Kind.CREDIT_NOTE) and (
            verdict := _judge(each, bill, is_habit) or _by_worth(each, bill, books.currency)
        ):
            found.append(Suspicion(each.other, *verdict))
    return sorted(found, key=lambda x: (not x.certain, not same_amount(bill, x.other), x.other.id))


def _judge(it: Comparison, bill: BillContent, is_habit: bool) -> tuple[bool, str] | None:
    if not it.other.same_supplier:
        return _under_another_name(it, bill)
    if it.same_number or (it.same_digits and it.same_amount):
        return _by_number(it, bill)
    return _by_amount(it, bill, is_habit) if it.same_amount and not it.other_order else None


def _under_another_name(it: Comparison, bill: BillContent) -> tuple[bool, str] | None:
    if not (it.same_number or it.same_digits) or not it.same_amount:
        return None
    if not it.days:
        return False, "the same number, date and amount under another supplier's name"
    # A history file may spell the supplier another way, or leave it out, and give the day paid.
    name = it.other.supplier
    may_be_theirs = not name or name_likeness(name, bill.supplier_name) >= SAME_NAME
    if may_be_theirs and abs(it.days) < NEXT_YEAR_DAYS:
        return False, "the same number and amount, from what may be the same supplier"
    return None


def _by_number(it: Comparison, bill: BillContent) -> tuple[bool, str] | None:
    """Many suppliers start their numbers again each year, and tills each day."""
    gap = abs(it.days or 0)
    if not it.same_year and (gap >= NEXT_YEAR_DAYS or (not it.same_amount and gap > PAYMENT_DAYS)):
        return None
    if it.same_amount:
        return True, "the same supplier, number and amount"
    if bill.kind == it.other.kind == Kind.RECEIPT and gap:
        return None
    return it.same_year and gap < NEXT_YEAR_DAYS, "the same supplier and number, for another amount"


def _by_amount(it: Comparison, bill: BillContent, is_habit: bool) -> tuple[bool, str] | None:
    if it.days is None:
        return None if is_habit else (False, "the same supplier and amount")
    # A history file calls every purchase an invoice, so there a habit explains a receipt.
    if it.mixed and not (it.other.was_imported and is_habit):
        lag = it.days if bill.kind == Kind.RECEIPT else -it.days
        if -SAME_TIME_DAYS <= lag <= PAYMENT_DAYS:
            is_prompt = lag <= SAME_TIME_DAYS and not is_habit and not it.other.was_imported
            return is_prompt, "an invoice and a receipt from one supplier for the same amount"
    if not it.days:
        return False, "the same supplier, date and amount"
    ours, theirs = sorted(map(number_key, (bill.number, it.other.number)), key=len)
    if len(ours) >= 3 and theirs.startswith(ours) and abs(it.days) <= PAYMENT_DAYS:
        return False, "the same supplier and amount, and nearly the same number"
    # Unless its reference is another of the supplier's own numbers, it may be the payment.
    may_be_payment = it.other.was_imported and not _is_own_number(it, bill)
    if it.other.was_imported and 0 < -it.days <= PAYMENT_DAYS:
        return (False, "the same supplier and amount, booked later") if may_be_payment else None
    if abs(it.days) <= SAME_TIME_DAYS and (may_be_payment or not is_habit):
        return False, "the same supplier and amount, within a few days"
    return None


def _is_own_number(it: Comparison, bill: BillContent) -> bool:
    """Nearly the bill's number, or of its pattern. Digits alone are no pattern: banks use them."""
    if it.number_distance is None:
        return False
    ours, theirs = (re.sub(r"\d", "0", number_key(x)) for x in (bill.number, it.other.number))
    return it.number_distance <= 2 or (ours == theirs and not ours.isdecimal())


def is_named_in(wording: str, supplier: str) -> bool:
    """A bank's wording keeps the start of a name, as in QUAYSIDE STOR 0412."""
    words, start = name_words(wording)[0], name_key(supplier)[:BANK_LETTERS]
    tails = ("".join(words[at : at + BANK_LETTERS]) for at in range(len(words)))
    return bool(start) and any(each.startswith(start) for each in tails)


def _by_worth(it: Comparison, bill: BillContent, home: str) -> tuple[bool, str] | None:
    """A history file often gives a foreign bill as what it cost at home, on the day it was paid."""
    other = it.other
    if not (other.was_imported and other.same_supplier and other.currency == home):
        return None
    if it.days is None or not -SAME_TIME_DAYS <= -it.days <= PAYMENT_DAYS:
        return None
    booked = [each for each in (other.total, other.net) if each]
    if any(least <= each <= most for least, most in worths(bill, home) for each in booked):
        return False, f"the same supplier, and about the same worth in {home}"
    return None


def worths(bill: BillContent, home: str) -> list[tuple[Decimal, Decimal]]:
    """The least and most that a foreign bill's total, and its net, may have been booked at."""
    if bill.currency == home or not (rate := bill.exchange_rate):
        return []
    amounts = (each * rate for each in {bill.total, bill.net} if each)
    return [(each * (1 - CARD_LEEWAY), each * (1 + CARD_LEEWAY)) for each in amounts]


def check_duplicates(found: list[Suspicion]) -> Iterator[Finding]:
    """Each twin is a finding, so that a release from one is no release from the next."""
    for other, certain, why in found[:MOST_NAMED]:
        amount = other.total if other.total is not None else other.net
        worth = f", for {money(amount, other.currency)}" if amount is not None else ""
        place = ", which was already in the books" if other.was_imported else ""
        yield Finding(
            Code.DUPLICATE if certain else Code.POSSIBLE_DUPLICATE,
            f"This {'is' if certain else 'may be'} a copy of {other}{worth}{place}: {why}.",
            figures(number=other.number, date=other.date, amount=amount),
            bill_ids=(other.id,),
        )


def search_window(bill: BillContent) -> tuple[dt.date, dt.date]:
    """Outside these dates, only a number or a file can make a bill a twin."""
    dates = [each for each in (bill.date, bill.other_date) if each and 1 < each.year < 9999]
    reach = dt.timedelta(2 * PAYMENT_DAYS)
    return (min(dates) - reach, max(dates) + reach) if dates else (dt.date.min, dt.date.max)
