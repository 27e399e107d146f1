"""Factur-X and ZUGFeRD: PDFs that carry their own e-invoice."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from invoices.reading.fields import payees
from invoices.reading.fields.doubts import CONFIDENT
from invoices.reading.fields.terms import squash
from invoices.reading.grounding import Print
from invoices.reading.sheets import Sheets
from invoices.reading.values import Kind, Page, Payee, Reading, Source, Unreadable

ALWAYS_PRINTED = ("supplier", "number", "date", "total")
OFTEN_PRINTED = ("due_date", "po_number", "net", "tax", "iban", "bank_account")


def embedded_bill(sheets: Sheets) -> Reading | None:
    other = None
    for attachment in sheets.attachments():
        from invoices.reading.einvoices import read_einvoice

        try:
            bill = read_einvoice(attachment)
        except Unreadable:
            continue  # The page can still be read.
        # An invoice may carry the order or the delivery note that it is for.
        if not bill.other_kind:
            return bill
        other = other or bill
    return other


def beside_its_page(bill: Reading, printed: Reading, pages: Sequence[Page]) -> Reading:
    """The XML's values with their places on the page. A person pays what the page says."""
    page, evidence = Print(pages), dict(bill.evidence)
    missing = []
    for name in (*ALWAYS_PRINTED, *OFTEN_PRINTED):
        if (value := getattr(bill, name)) is None:
            continue
        seen = printed.evidence.get(name)
        if seen and seen.box and getattr(printed, name) == value:
            evidence[name] = replace(seen, source=Source.XML, confidence=1.0)
        elif found := page.locate(value, Source.XML, 1.0):
            evidence[name] = found
        elif name in ALWAYS_PRINTED or (
            name in ("iban", "bank_account") and getattr(printed, name)
        ):
            missing.append(name)
    doubts = [
        f"The e-invoice inside the PDF gives the {name.replace('_', ' ')} as "
        f"{getattr(bill, name)}, which the page does not."
        for name in dict.fromkeys([*missing, *_contradicted(bill, printed)])
    ]
    if not bill.lines and printed.net == bill.net:
        # The smallest profiles carry only the header.
        bill = replace(bill, lines=printed.lines, charges=printed.charges)
    bill = replace(bill, evidence=evidence, pages=printed.pages).doubted(*doubts)
    return _with_printed_accounts(bill, printed)


def _with_printed_accounts(bill: Reading, printed: Reading) -> Reading:
    """The XML may give no account, or fewer than the page does."""
    accounts, evidence = [each for each in bill.accounts if any(each)], dict(bill.evidence)
    for place, account in enumerate(printed.accounts):
        if not any(account):
            continue
        if account not in accounts:
            accounts.append(account)
        # So that the second reading looks at each one that is printed.
        for name in Payee._fields:
            if seen := printed.evidence.get(Payee.key(name, place)):
                key = Payee.key(name, accounts.index(account))
                evidence[key] = evidence[key] if key in evidence and evidence[key].box else seen
    doubts = [doubt for doubt in printed.doubts if doubt in payees.DOUBTS]
    return replace(bill, evidence=evidence).paying(*accounts or [Payee()]).doubted(*doubts)


def _contradicted(bill: Reading, printed: Reading) -> Iterator[str]:
    """A value may stand somewhere on the page and still not be what the page says."""

    def is_plain(name: str) -> bool:
        seen = printed.evidence.get(name)
        return bool(seen and seen.box and seen.confidence >= CONFIDENT)

    if is_plain("number") and squash(printed.number or "") != squash(bill.number or ""):
        yield "number"
    if is_plain("date") and bill.date not in (printed.date, printed.other_date):
        yield "date"
    if is_plain("total") and printed.total != bill.total:
        yield "total"
    elif is_plain("tax") and printed.tax != bill.tax:
        yield "tax"
    is_credit_disputed = (printed.kind == Kind.CREDIT_NOTE) != (bill.kind == Kind.CREDIT_NOTE)
    if is_credit_disputed or (printed.other_kind and not bill.other_kind):
        yield "kind"
    seen = printed.evidence.get("currency")
    if seen and seen.box and "$" not in seen.printed and printed.currency != bill.currency:
        yield "currency"
