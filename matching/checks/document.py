"""Checks of a bill against itself, and against the lock date."""

from collections.abc import Iterator
from decimal import Decimal

from invoices.content import BillContent
from invoices.money import ZERO, rounded, smallest_unit
from matching.checks.books import Books
from matching.checks.sentences import day, figures, money
from matching.findings import Code, Finding

MOST_TO_COMBINE = 10


def not_a_bill(books: Books) -> Finding:
    kind = books.other_kind
    looks = f" It reads as {'an' if kind[0] in 'aeiou' else 'a'} {kind}." if kind else ""
    message = f"This is not an invoice, a credit note or a receipt.{looks}"
    return Finding(Code.NOT_A_BILL, message, figures(kind=kind))


def totals_mismatch(bill: BillContent, books: Books) -> Iterator[Finding]:
    if bill.total is None:
        yield Finding(Code.TOTALS_MISMATCH, "No total was found.")
    elif not bill.adds_up:
        message = (
            f"The lines and tax come to {money(bill.gross, bill.currency)}, "
            f"but the total is {money(bill.total, bill.currency)}."
        )
        yield Finding(
            Code.TOTALS_MISMATCH, message, figures(expected=bill.gross, actual=bill.total)
        )


def tax_at_printed_rates(bill: BillContent, books: Books) -> tuple[Decimal, Decimal] | None:
    """The least and the most. Freight or a discount with no rate may bear any of the bill's."""
    rates = {line.tax_rate for line in bill.lines if line.tax_rate is not None}
    unrated = [line for line in bill.lines if line.tax_rate is None]
    if not rates and not bill.reverse_charge and books.overall_rate and bill.tax:
        return _tax_at_one_rate(bill, books.overall_rate, bill.tax)
    if bill.reverse_charge or not rates or not all(line.is_charge for line in unrated):
        return None
    known = sum((line.net * (line.tax_rate or 0) for line in bill.lines), ZERO)
    least = known + sum(min(line.net * max(rates), ZERO) for line in unrated)
    most = known + sum(max(line.net * max(rates), ZERO) for line in unrated)
    return rounded(least / 100, bill.currency), rounded(most / 100, bill.currency)


def _tax_at_one_rate(
    bill: BillContent, rate: Decimal, tax: Decimal
) -> tuple[Decimal, Decimal] | None:
    """Some lines may be exempt without saying so. Any that explain the tax are taken to be."""
    if not 0 < len(bill.lines) <= MOST_TO_COMBINE:
        return None
    taxable = {ZERO}
    for line in bill.lines:
        taxable |= {each + line.net for each in taxable}
    shares = [rate / 100]
    if bill.lines_net:
        # Where prices include tax, the reader has taken it evenly off lines that bore none.
        shares.append((bill.lines_net + tax) / bill.lines_net * rate / (100 + rate))
    taxes = (each * share for each in taxable for share in shares)
    nearest = min(taxes, key=lambda each: abs(each - tax))
    is_explained = abs(nearest - tax) <= bill.leeway
    expected = rounded(nearest if is_explained else bill.lines_net * rate / 100, bill.currency)
    return expected, expected


def tax_mismatch(bill: BillContent, books: Books) -> Iterator[Finding]:
    if span := tax_at_printed_rates(bill, books):
        actual = bill.tax or ZERO
        expected = min(max(actual, span[0]), span[1])
        if abs(expected - actual) > bill.leeway + smallest_unit(bill.currency):
            message = (
                f"At the printed rates the tax would be {money(expected, bill.currency)}, "
                f"but it is {money(actual, bill.currency)}."
            )
            yield Finding(Code.TAX_MISMATCH, message, figures(expected=expected, actual=actual))


def ambiguous_date(bill: BillContent, books: Books) -> Iterator[Finding]:
    if bill.date and bill.other_date:
        message = f"The date could be {day(bill.date)} or {day(bill.other_date)}."
        facts = figures(date=bill.date, other_date=bill.other_date)
        yield Finding(Code.AMBIGUOUS_DATE, message, facts)


def locked_period(bill: BillContent, books: Books) -> Iterator[Finding]:
    booked = bill.posting_date or bill.date
    if booked and books.lock_date and booked <= books.lock_date:
        message = (
            f"It would be booked on {day(booked)}, but the books are locked to "
            f"{day(books.lock_date)}. Choose a later posting date."
        )
        yield Finding(Code.LOCKED_PERIOD, message, figures(date=booked, lock_date=books.lock_date))
