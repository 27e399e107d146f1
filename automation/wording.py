"""The steps that publishing takes, as the sentences of the action preview."""

import datetime as dt
from collections.abc import Iterator
from decimal import Decimal

from automation.ledgers.kinds import LedgerKind
from automation.postings import Posting
from invoices.money import rounded
from invoices.reading.values import Kind


def day(date: dt.date | None) -> str:
    return f"{date.day} {date:%B %Y}" if date else "none"


def amount(value: Decimal, currency: str) -> str:
    return f"{rounded(value, currency) + 0:,f} {currency}"


def described(posting: Posting) -> str:
    """As in "for 24.00 GBP from Acme, numbered 7, dated 1 May 2026 and due 31 May 2026"."""
    facts = [f"for {amount(posting.total, posting.currency)} from {posting.supplier}"]
    if posting.number:
        facts.append(f"numbered {posting.number}")
    facts.append(f"dated {day(posting.date)}")
    if posting.posting_date != posting.date:
        facts.append(f"booked on {day(posting.posting_date)}")
    if not posting.paid_with and posting.kind != Kind.CREDIT_NOTE:
        facts.append(f"due {day(posting.due_date)}")
    return f"{', '.join(facts[:-1])} and {facts[-1]}"


def noun(posting: Posting) -> str:
    if posting.kind == Kind.CREDIT_NOTE:
        return "refund" if posting.paid_with else "credit note"
    return "paid item" if posting.paid_with else "bill"


def register_steps(posting: Posting) -> list[str]:
    return [
        f"Enter a {noun(posting)} in the purchase register {described(posting)}.",
        "Include it in the next export.",
    ]


def ledger_steps(
    posting: Posting,
    ledger: LedgerKind,
    entering: list[str],
    *,
    new_supplier: bool,
    original: str,
) -> list[str]:
    steps = []
    if new_supplier:
        steps.append(f"Add {posting.supplier} to {ledger.title}, unless it is already there.")
    steps.append(
        f"Check in {ledger.title} that the period is open, that no account is archived and that "
        "nobody has keyed this in."
    )
    steps += entering
    if original:
        steps.append(f"Attach {original}.")
    return [*steps, "Read it back, and compare the supplier, dates, tax and total."]


def order_sheet_steps(posting: Posting, ledger: LedgerKind) -> list[str]:
    if not posting.po_number or posting.kind == Kind.CREDIT_NOTE:
        return []
    return [
        f"Look up order {posting.po_number} in the spreadsheet, in a second tab, and check it "
        f"against its receipt in {ledger.title}."
    ]


def api_steps(
    posting: Posting, ledger: LedgerKind, *, as_draft: bool, paid_from: str
) -> Iterator[str]:
    if posting.paid_with:
        what = "a refund" if posting.kind == Kind.CREDIT_NOTE else ledger.spending
        account = paid_from or "an account that is still to be chosen on the Ledger tab"
        yield (
            f"If {ledger.title} already holds this spending, create nothing. Otherwise post "
            f"{what} {described(posting)}, paid from {account}."
        )
    else:
        verb = "Save a draft" if as_draft else "Post a"
        yield f"{verb} {noun(posting)} {described(posting)}."
    if len(posting.number) > ledger.number_length:
        yield f"Shorten its number to {posting.number[-ledger.number_length :]}, which fits."
    for each in (each for line in posting.lines for each in line.order_lines):
        if ledger.links_order_lines:
            quantity = each.quantity.normalize()
            yield f"Link {quantity:,f} of {each.description} to order {each.order}."
