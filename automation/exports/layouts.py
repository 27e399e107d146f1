"""The columns of each export."""

import datetime as dt
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import count

from automation.postings import PaymentPosting, PostedLine, Posting
from invoices.money import ROOMY
from invoices.reading.values import Kind

Cell = str | Decimal | dt.date | None
Table = list[dict[str, Cell]]
# A ledger's own name for a tax code, by the code's id, where it differs from ours. None has the
# name for a line with no tax.
TaxNames = Mapping[int | None, str]

XERO_ROWS = 500
QUICKBOOKS_BILLS, QUICKBOOKS_ROWS = 100, 1000
QUICKBOOKS_NUMBER_LENGTH = 21


def register(postings: Sequence[Posting]) -> dict[str, Table]:
    return {"Unpaid bills": _plain(_unpaid(postings)), "Paid items": _plain(_paid(postings))}


def xero(postings: Sequence[Posting], tax_names: TaxNames) -> dict[str, Table]:
    """Xero takes a bill with a negative total as a credit note."""
    bills = _numbered(_unpaid(postings), length=255)
    parts = _parts(bills, most_bills=XERO_ROWS, most_rows=XERO_ROWS)
    files = {
        name: [_xero_row(bill, line, tax_names) for bill in part for line in bill.lines]
        for name, part in parts.items()
    }
    return files | {"paid-items": _plain(_paid(postings))}


def quickbooks(postings: Sequence[Posting], tax_names: TaxNames) -> dict[str, Table]:
    """QuickBooks imports bills alone, so credit notes are listed apart, to be keyed in."""
    credit_notes = [each for each in _unpaid(postings) if each.kind == Kind.CREDIT_NOTE]
    debts = [each for each in _unpaid(postings) if each.kind != Kind.CREDIT_NOTE]
    bills = _numbered(debts, length=QUICKBOOKS_NUMBER_LENGTH)
    parts = _parts(bills, most_bills=QUICKBOOKS_BILLS, most_rows=QUICKBOOKS_ROWS)
    files = {
        name: [_quickbooks_row(bill, line, tax_names) for bill in part for line in bill.lines]
        for name, part in parts.items()
    }
    return files | {"credit-notes": _plain(credit_notes), "paid-items": _plain(_paid(postings))}


def payments(entries: Sequence[tuple[str, PaymentPosting]]) -> Table:
    """No ledger imports payments from a file, so they are listed, to be keyed in."""
    return [
        {
            "Date": payment.date,
            "Supplier": payment.supplier,
            "Kind": kind,
            "Reference": payment.reference,
            "Bank account": str(payment.account or ""),
            "Currency": payment.currency,
            "Amount": payment.amount,
            "Settles": "; ".join(f"{each.number} {each.amount}" for each in payment.settles),
        }
        for kind, payment in entries
    ]


def _unpaid(postings: Sequence[Posting]) -> list[Posting]:
    return [each for each in postings if not each.paid_with]


def _paid(postings: Sequence[Posting]) -> list[Posting]:
    return [each for each in postings if each.paid_with]


def _numbered(bills: Sequence[Posting], *, length: int) -> Iterator[Posting]:
    """The importers join rows by their number, so each of a supplier's bills needs its own."""
    taken = set()
    for bill in bills:
        stem = bill.number or f"{bill.date:%Y%m%d}-{bill.total}"
        numbers = ((stem if copy == 1 else f"{stem}/{copy}")[-length:] for copy in count(1))
        number = next(each for each in numbers if (bill.supplier, each) not in taken)
        taken.add((bill.supplier, number))
        yield replace(bill, number=number)


def _parts(
    bills: Iterator[Posting], *, most_bills: int, most_rows: int
) -> dict[str, list[Posting]]:
    """As many files as an importer's limits call for, with no bill divided."""
    parts: list[list[Posting]] = []
    rows = 0
    for bill in bills:
        rows += len(bill.lines)
        if not parts or len(parts[-1]) == most_bills or rows > most_rows:
            parts.append([])
            rows = len(bill.lines)
        parts[-1].append(bill)
    return {f"bills-{at}" if len(parts) > 1 else "bills": part for at, part in enumerate(parts, 1)}


def _signed(bill: Posting, amount: Decimal) -> Decimal:
    return -amount if bill.kind == Kind.CREDIT_NOTE else amount


def _tax_name(line: PostedLine, tax_names: TaxNames) -> str:
    return (
        (tax_names.get(line.tax_code.id) or line.tax_code.name)
        if line.tax_code
        else tax_names.get(None, "")
    )


def _tracking(line: PostedLine) -> str:
    return "; ".join(f"{each.category}: {each.name}" for each in line.tracking)


def _plain(postings: Sequence[Posting]) -> Table:
    return [
        {
            "Supplier": bill.supplier,
            "Number": bill.number,
            "Kind": bill.kind.replace("_", " ").capitalize(),
            "Date": bill.date,
            "Posting date": bill.posting_date,
            **(
                {"Paid with": bill.paid_with.title()}
                if bill.paid_with
                else {"Due date": bill.due_date}
            ),
            "Order": bill.po_number,
            "Description": line.description,
            "Quantity": line.quantity,
            "Unit price": _signed(bill, line.unit_price),
            "Account code": line.account.code,
            "Account": line.account.name,
            "Tax code": _tax_name(line, {}),
            "Tracking": _tracking(line),
            "Currency": bill.currency,
            "Exchange rate": bill.exchange_rate,
            "Net": _signed(bill, line.net),
            "Tax": _signed(bill, line.tax),
            "Total": _signed(bill, line.net + line.tax),
        }
        for bill in postings
        for line in bill.lines
    ]


def _xero_row(bill: Posting, line: PostedLine, tax_names: TaxNames) -> dict[str, Cell]:
    tracking: dict[str, Cell] = {}
    for at, each in enumerate((*line.tracking, None, None)[:2], 1):
        tracking[f"TrackingName{at}"] = each.category if each else ""
        tracking[f"TrackingOption{at}"] = each.name if each else ""
    # Xero keeps four places of a price, and multiplies it out again.
    is_short = line.unit_price == line.unit_price.quantize(Decimal("0.0001"), context=ROOMY)
    quantity, price = (line.quantity, line.unit_price) if is_short else (Decimal(1), line.net)
    return {
        "*ContactName": bill.supplier,
        "*InvoiceNumber": bill.number,
        "*InvoiceDate": bill.posting_date,
        "*DueDate": bill.due_date,
        "Description": line.description or line.account.name,
        "*Quantity": quantity,
        "*UnitAmount": _signed(bill, price),
        "*AccountCode": line.account.code,
        "*TaxType": _tax_name(line, tax_names),
        "TaxAmount": _signed(bill, line.tax),
        **tracking,
        "Currency": bill.currency,
    }


def _quickbooks_row(bill: Posting, line: PostedLine, tax_names: TaxNames) -> dict[str, Cell]:
    return {
        "Bill no.": bill.number,
        "Supplier": bill.supplier,
        "Bill Date": bill.posting_date,
        "Due Date": bill.due_date,
        "Account": line.account.name,
        "Line Description": line.description,
        "Line Amount": line.net,
        "Line Tax Code": _tax_name(line, tax_names),
        "Line Tax Amount": line.tax,
        "Tracking": _tracking(line),
        "Currency": bill.currency,
        "Exchange Rate": bill.exchange_rate,
    }
