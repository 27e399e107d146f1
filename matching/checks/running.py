"""Runs every check on a bill."""

from dataclasses import dataclass

from invoices.content import BillContent
from invoices.reading.values import Kind
from matching.checks import document, supplier
from matching.checks.books import Books
from matching.checks.duplicates import Suspicion, check_duplicates, suspicions
from matching.checks.orders import Match, match_orders
from matching.checks.sentences import figures, listed, money
from matching.findings import GRAVEST_FIRST, Code, Finding

CHECKS = (
    supplier.new_supplier,
    supplier.bank_details_changed,
    supplier.already_paid,
    supplier.wrong_addressee,
    document.totals_mismatch,
    document.tax_mismatch,
    document.ambiguous_date,
    document.locked_period,
)


@dataclass(frozen=True)
class Outcome:
    # The gravest first. There is always one.
    findings: tuple[Finding, ...]
    match: Match
    twins: list[Suspicion]


def check(bill: BillContent, books: Books) -> Outcome:
    if bill.kind == Kind.OTHER:
        return Outcome((document.not_a_bill(books),), Match(), [])
    twins, match = suspicions(bill, books), match_orders(bill, books)
    findings = [*check_duplicates(twins), *match.findings]
    findings += [finding for each in CHECKS for finding in each(bill, books)]
    if bill.kind == Kind.CREDIT_NOTE:
        findings.append(_credit_note(bill, match))
    elif not match.findings:
        findings += supplier.unusual_amount(bill, books)
        findings.append(supplier.recurring_bill(bill, books) or _no_order(bill, books))
    findings.sort(key=lambda each: GRAVEST_FIRST.index(each.code))
    return Outcome(tuple(findings), match, twins)


def _credit_note(bill: BillContent, match: Match) -> Finding:
    orders = {pair.order.id: pair.order.number for pair, _ in match.pairs if pair.quantity}
    amount = f" for {money(bill.total, bill.currency)}" if bill.total is not None else ""
    effect = f" Its goods can be billed again on {listed(orders.values())}." if orders else ""
    message = f"This is a credit note{amount}.{effect}"
    return Finding(Code.CREDIT_NOTE, message, figures(total=bill.total), order_ids=tuple(orders))


def _no_order(bill: BillContent, books: Books) -> Finding:
    if bill.po_number and not books.keeps_orders:
        message = f"It quotes order {bill.po_number}, but this business keeps no orders here."
        return Finding(Code.NON_PO_BILL, message, figures(quoted=bill.po_number))
    return Finding(Code.NON_PO_BILL, "No order is involved.")
