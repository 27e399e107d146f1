"""Checks of a bill against itself."""

from collections.abc import Iterator

from invoices.content import BillContent
from invoices.money import ZERO, rounded, smallest_unit
from invoices.reading.values import Kind
from matching.findings import Code, Finding


def check_document(bill: BillContent) -> Iterator[Finding]:
    if bill.kind == Kind.OTHER:
        yield Finding(Code.NOT_A_BILL, "This is not an invoice, a credit note or a receipt.")
        return
    yield from totals_mismatch(bill)
    yield from tax_mismatch(bill)
    if bill.date and bill.other_date:
        message = f"The date could be {bill.date:%d %B %Y} or {bill.other_date:%d %B %Y}."
        figures = {"date": str(bill.date), "other_date": str(bill.other_date)}
        yield Finding(Code.AMBIGUOUS_DATE, message, figures)
    if bill.looks_paid and not bill.paid_with:
        yield Finding(Code.ALREADY_PAID, "The document shows that it has been paid. Say how.")


def totals_mismatch(bill: BillContent) -> Iterator[Finding]:
    if bill.total is None:
        yield Finding(Code.TOTALS_MISMATCH, "No total was found.")
    elif not bill.adds_up:
        message = f"The lines and tax come to {bill.gross:,}, but the total is {bill.total:,}."
        figures = {"expected": str(bill.gross), "actual": str(bill.total)}
        yield Finding(Code.TOTALS_MISMATCH, message, figures)


def tax_mismatch(bill: BillContent) -> Iterator[Finding]:
    taxes = [line.net * line.tax_rate / 100 for line in bill.lines if line.tax_rate is not None]
    if bill.reverse_charge or not taxes or len(taxes) < len(bill.lines):
        return
    expected, actual = rounded(sum(taxes, ZERO), bill.currency), bill.tax or ZERO
    if abs(expected - actual) > bill.leeway + smallest_unit(bill.currency):
        message = f"At the printed rates the tax would be {expected:,}, but it is {actual:,}."
        yield Finding(
            Code.TAX_MISMATCH, message, {"expected": str(expected), "actual": str(actual)}
        )
