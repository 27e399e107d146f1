"""Checks of a bill against what is known of its supplier."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise
from statistics import median

from stdnum import iban

from invoices.content import BillContent
from invoices.money import rounded
from invoices.names import number_key, same_name, tax_key
from invoices.reading.values import Kind
from matching.checks.addressees import is_as_accepted, names_business
from matching.checks.banking import BankDetails, asked_for, in_words, strange
from matching.checks.books import Books, OtherBill, SparePayment
from matching.checks.duplicates import PAYMENT_DAYS, SAME_TIME_DAYS
from matching.checks.likeness import name_likeness
from matching.checks.sentences import day, figures, money
from matching.findings import Code, Finding

# Days from one bill to the next, and how far they may stray.
RHYTHMS = {
    "week": (7, 1),
    "fortnight": (14, 2),
    "month": (30, 5),
    "quarter": (91, 10),
    "year": (365, 20),
}
STEADY = Decimal("0.25")
FEWEST_TO_JUDGE = 3
# Another company is never more like the business than this, however close its name.
ANOTHER_COMPANY = 75


def has_other_tax_number(bill: BillContent, books: Books) -> bool:
    printed = tax_key(bill.supplier_tax_number)
    return bool(printed and books.tax_numbers and printed not in books.tax_numbers)


def new_supplier(bill: BillContent, books: Books) -> Iterator[Finding]:
    in_doubt = books.names_another or books.may_be_our_number or has_other_tax_number(bill, books)
    if bill.supplier_id and not in_doubt:
        return
    if books.names_another:
        message = (
            f"It is linked to {books.supplier}, but {bill.supplier_name} is another supplier on "
            "file. Say which it is from, or merge the two."
        )
    elif books.may_be_our_number:
        message = (
            f"Only the tax number {bill.supplier_tax_number} links it to {books.supplier}. If that "
            f"is the number of {books.business}, enter it in the business's settings."
        )
    elif bill.supplier_id:
        message = (
            f"Its tax number, {bill.supplier_tax_number}, is not the one on file for "
            f"{books.supplier}, so it may be from another company. Approving it adds the number."
        )
    elif not bill.supplier_name:
        message = "No supplier's name was found. Say who the bill is from."
    elif same_name(bill.supplier_name, books.supplier):
        message = f"Several suppliers are called {bill.supplier_name}. Say which this is."
    else:
        nearest = f" The nearest on file is {books.supplier}." if books.supplier else ""
        message = f"{bill.supplier_name} is a new supplier. Approving this bill adds it.{nearest}"
    yield Finding(Code.NEW_SUPPLIER, message, figures(on_file=books.supplier))


def strange_accounts(bill: BillContent, books: Books) -> list[BankDetails]:
    accounts = asked_for(bill, books.printed_accounts) if bill.supplier_id else ()
    return strange(accounts, books.bank_accounts)


def bank_details_changed(bill: BillContent, books: Books) -> Iterator[Finding]:
    if not (unknown := strange_accounts(bill, books)):
        return
    details, known = in_words(unknown), in_words(books.bank_accounts[:3])
    on_file = f"has {known} on file" if known else "has no bank details on file"
    is_sound = all(iban.is_valid(x.iban, check_country=False) for x in unknown if x.iban)
    message = (
        f"The bill asks for payment to {details}, and {books.supplier} {on_file}. "
        f"{'' if is_sound else 'That IBAN has wrong check digits. '}"
        "Confirm them with the supplier, using a phone number that you already have."
    )
    yield Finding(Code.BANK_DETAILS_CHANGED, message, figures(expected=known, actual=details))


def past_amounts(bill: BillContent, books: Books) -> list[Decimal]:
    return [each.net for each in books.history if each.net and each.currency == bill.currency]


def unusual_amount(bill: BillContent, books: Books) -> Iterator[Finding]:
    past = past_amounts(bill, books)
    if len(past) < FEWEST_TO_JUDGE:
        return
    usual, most, net = rounded(median(past), bill.currency), max(past), bill.lines_net
    if net > usual * books.limits.unusual_multiple and net > most * (1 + STEADY):
        message = (
            f"At {money(net, bill.currency)} before tax, it is far above this supplier's usual "
            f"{money(usual, bill.currency)}. The most in its last {len(past)} bills was "
            f"{money(most, bill.currency)}."
        )
        yield Finding(Code.UNUSUAL_AMOUNT, message, figures(usual=usual, most=most, actual=net))


def series(bill: BillContent, books: Books) -> list[OtherBill]:
    """The last few earlier bills of much the same amount, newest first."""
    return [
        each
        for each in books.history
        if bill.date and each.date and each.date < bill.date and each.currency == bill.currency
        if each.net and abs(bill.lines_net - each.net) <= STEADY * each.net
    ][:3]


def gaps(bill: BillContent, earlier: list[OtherBill]) -> list[int]:
    dates = [date for date in (bill.date, *(each.date for each in earlier)) if date]
    return [(later - sooner).days for later, sooner in pairwise(dates)]


def recurring_bill(bill: BillContent, books: Books) -> Finding | None:
    earlier = series(bill, books)
    apart = gaps(bill, earlier)
    for period, (days, leeway) in RHYTHMS.items():
        if len(apart) >= 2 and all(abs(gap - days) <= leeway for gap in apart):
            last = earlier[0]
            message = f"{books.supplier} bills about this much every {period}. The last was {last}."
            facts = figures(period=period, last_amount=last.net)
            return Finding(Code.RECURRING_BILL, message, facts, bill_ids=(last.id,))
    return None


def addressee_likeness(bill: BillContent, books: Books) -> float | None:
    """To the business's name, or to one under which this supplier's bills have been accepted."""
    if not bill.addressee:
        return None
    is_ours = names_business(bill.addressee, books.business) or any(
        is_as_accepted(bill.addressee, each.addressee) for each in books.history if each.addressee
    )
    return 100 if is_ours else min(name_likeness(bill.addressee, books.business), ANOTHER_COMPANY)


def wrong_addressee(bill: BillContent, books: Books) -> Iterator[Finding]:
    likeness = addressee_likeness(bill, books)
    if likeness is not None and likeness <= ANOTHER_COMPANY:
        message = f"It is addressed to {bill.addressee}, and not to {books.business}."
        facts = figures(expected=books.business, actual=bill.addressee)
        yield Finding(Code.WRONG_ADDRESSEE, message, facts)


def settling_payment(bill: BillContent, books: Books) -> SparePayment | None:
    number = number_key(bill.number)
    for each in books.payments:
        in_time = bill.date and -SAME_TIME_DAYS <= (each.date - bill.date).days <= PAYMENT_DAYS
        quotes = len(number) >= 3 and number in number_key(each.reference)
        if each.amount == bill.total and (in_time or quotes):
            return each
    return None


def already_paid(bill: BillContent, books: Books) -> Iterator[Finding]:
    if bill.paid_with or bill.kind == Kind.CREDIT_NOTE:
        return
    if payment := settling_payment(bill, books):
        message = (
            f"A payment of {money(payment.amount, bill.currency)} to this supplier on "
            f"{day(payment.date)} seems to settle it. Say how it was paid, or it may be paid twice."
        )
        yield Finding(Code.ALREADY_PAID, message, figures(paid=payment.amount, date=payment.date))
    elif bill.looks_paid:
        message = "The document shows that it has been paid. Say how."
        yield Finding(Code.ALREADY_PAID, message, figures(paid=bill.paid or bill.total))
    elif bill.paid and bill.total:
        left = bill.total - bill.paid
        paid, total, rest = (money(each, bill.currency) for each in (bill.paid, bill.total, left))
        message = (
            f"The document shows that {paid} of its {total} has been paid, which leaves {rest}. "
            "It will be posted in full, so set that payment against it, or it may be paid twice."
        )
        facts = figures(paid=bill.paid, total=bill.total, left=left)
        yield Finding(Code.ALREADY_PAID, message, facts)
