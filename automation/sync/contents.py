"""What a bill in the ledger says, in the books' own terms."""

from dataclasses import replace
from typing import Any

from automation.ledgers.values import LedgerBill, LedgerLine
from automation.links import Crosswalk
from invoices.bills import MOST_LINES
from invoices.content import BillContent, CodedBy, LineContent, PaidWith
from invoices.money import rounded
from invoices.reading.values import Kind


def content_of(bill: LedgerBill, supplier_id: int | None, links: Crosswalk) -> BillContent:
    date = bill.date or bill.posting_date
    rate = bill.exchange_rate if bill.currency != links.connection.business.currency else None
    kind = Kind.RECEIPT if bill.paid_from else Kind.INVOICE
    return BillContent(
        kind=Kind.CREDIT_NOTE if bill.is_credit else kind,
        supplier_id=supplier_id,
        supplier_name=bill.supplier_name,
        number=bill.number,
        date=date,
        due_date=bill.due_date,
        posting_date=bill.posting_date if bill.posting_date != date else None,
        currency=bill.currency,
        exchange_rate=rate,
        rate_source=str(links.connection) if rate else "",
        net=rounded(bill.total - bill.tax, bill.currency),
        tax=rounded(bill.tax, bill.currency),
        total=rounded(bill.total, bill.currency),
        paid_with=_paid_with(bill, links) if bill.paid_from else None,
        lines=tuple(_line(line, bill.currency, links) for line in bill.lines[:MOST_LINES]),
    )


def _paid_with(bill: LedgerBill, links: Crosswalk) -> PaidWith:
    account, purposes = links.accounts.ids.get(bill.paid_from), links.connection.accounts
    return next((each for each in PaidWith if purposes.get(each) == account), PaidWith.BANK)


def _line(line: LedgerLine, currency: str, links: Crosswalk) -> LineContent:
    account, tracking = links.accounts.ids.get(line.account), links.tracking.ids
    return LineContent(
        description=line.description,
        net=rounded(line.net, currency),
        quantity=line.quantity,
        unit_price=line.unit_price,
        account_id=account,
        tax_code_id=links.tax_codes.ids.get(line.tax_code),
        tracking_ids=tuple(tracking[each] for each in line.tracking if each in tracking),
        coded_by=CodedBy.IMPORT if account else None,
    )


def with_changes(ours: BillContent, *, was: BillContent, now: BillContent) -> BillContent:
    """Ours, with only what changed in the ledger. It knows more than the ledger ever did."""
    header = _changes(was, now, "number", "date", "due_date", "posting_date", "currency")
    if ours.posting_date and not was.posting_date and "date" in header:
        # This ledger has one date, and it is the one that the bill is booked on.
        header["posting_date"] = header.pop("date")
    ours = replace(ours, **header)
    if was.supplier_id != now.supplier_id:
        ours = replace(ours, supplier_id=now.supplier_id, supplier_name=now.supplier_name)
    if (was.kind == Kind.CREDIT_NOTE) != (now.kind == Kind.CREDIT_NOTE):
        ours = replace(ours, kind=now.kind)
    if was.lines == now.lines and (was.tax, was.total) == (now.tax, now.total):
        return ours
    if _amounts(was) == _amounts(now) and len(ours.lines) == len(now.lines):
        coding = ("account_id", "tax_code_id", "tracking_ids")
        triples = zip(ours.lines, was.lines, now.lines, strict=True)
        return replace(
            ours, lines=tuple(replace(x, **_changes(a, b, *coding)) for x, a, b in triples)
        )
    return replace(ours, lines=now.lines, net=now.net, tax=now.tax, rounding=None, total=now.total)


def _amounts(bill: BillContent) -> list[object]:
    return [bill.tax, bill.total, *(line.net for line in bill.lines)]


def _changes(was: object, now: object, *names: str) -> dict[str, Any]:
    return {name: getattr(now, name) for name in names if getattr(was, name) != getattr(now, name)}
