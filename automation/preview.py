"""The posting that approving a bill would publish, and the steps that would take."""

import hashlib
from collections import defaultdict
from dataclasses import replace
from typing import Any

from automation import wording
from automation.browser.plans import describing
from automation.corrections import own_entry
from automation.models import Connection
from automation.postings import (
    Books,
    PostedAccount,
    PostedOrderLine,
    PostedTaxCode,
    PostedTracking,
    Posting,
    posting_of,
)
from automation.publishing.translation import supplier_ref
from invoices.chart import Chart, lock_date
from invoices.content import BillContent
from invoices.models import Bill, Supplier
from matching.orders.quantities import links_of
from tenants.models import Business


def preview(bill: Bill, content: BillContent | None = None) -> Posting:
    """The bill's posting, or the one that it would have with this content. Raises NotPostable."""
    content = content or bill.content()
    books = books_of(bill.business)
    if content.currency != bill.business.currency and not _needs_rate(bill):
        books = replace(books, needs_rate_to="")
    if bill.state == Bill.State.PUBLISHED:
        # A correction finds its own way round a locked period.
        books = replace(books, lock_date=None)
    known = Supplier.objects.filter(pk=content.supplier_id or 0).first()
    name = known.name if known else content.supplier_name
    posting = posting_of(content, supplier=name, books=books)
    entry = own_entry(bill) if bill.state == Bill.State.PUBLISHED else None
    taken = _still_taken(entry.booked, posting) if entry else _taken(bill)
    lines = (replace(x, order_lines=tuple(taken[at])) for at, x in enumerate(posting.lines, 1))
    return replace(posting, lines=tuple(lines))


def _needs_rate(bill: Bill) -> bool:
    """One that was imported is sent nowhere."""
    connection = Connection.objects.current().filter(business=bill.business_id).first()
    finds_its_own = connection and connection.ledger.has_day_rates
    return bill.source == Bill.Source.DOCUMENT and not finds_its_own


def _taken(bill: Bill) -> dict[int, list[PostedOrderLine]]:
    """What each line takes from a ledger's orders, by its position."""
    taken = defaultdict(list)
    for link in links_of(bill):
        if link.line.ledger_id and link.quantity:
            taken[link.position].append(
                PostedOrderLine(
                    ledger_id=link.line.ledger_id,
                    order=link.line.order.number,
                    description=link.line.description,
                    quantity=abs(link.quantity),
                    unit_price=link.line.unit_price,
                    billed_before=link.billed_before,
                )
            )
    return taken


def _still_taken(was: Posting, now: Posting) -> dict[int, list[PostedOrderLine]]:
    """A corrected line keeps its order lines while it keeps its wording."""
    earlier = defaultdict(list)
    for line in was.lines if was.supplier == now.supplier else ():
        earlier[line.description].append(line)
    taken = defaultdict(list)
    for at, line in enumerate(now.lines, 1):
        if earlier[line.description]:
            old = earlier[line.description].pop(0)
            taken[at] = [
                replace(each, quantity=each.quantity * line.quantity / old.quantity)
                for each in old.order_lines
            ]
    return taken


def steps(bill: Bill, posting: Posting) -> list[str]:
    """What publishing will do, as sentences. It asks nothing of the ledger."""
    connection = Connection.objects.current().filter(business=bill.business_id).first()
    if connection is None:
        return wording.register_steps(posting)
    paid_from = posting.paid_with and connection.account_for(posting.paid_with)
    how: dict[str, Any] = {"as_draft": connection.as_drafts, "paid_from": str(paid_from or "")}
    if plan := connection.ledger.plan:
        entering = (
            wording.order_sheet_steps(posting, connection.ledger) if connection.order_sheet else []
        )
        entering += describing.previewed(plan, posting, **how)
    else:
        entering = list(wording.api_steps(posting, connection.ledger, **how))
    return wording.ledger_steps(
        posting,
        connection.ledger,
        entering,
        new_supplier=not (bill.supplier and supplier_ref(connection, bill.supplier)),
        original=bill.document.name if bill.document else "",
    )


def books_of(business: Business) -> Books:
    chart = Chart.of(business)
    return Books(
        reclaims_tax=business.reclaims_tax,
        accounts={
            each.pk: PostedAccount(each.pk, each.code, each.name)
            for each in chart.accounts.values()
            if not each.archived
        },
        tax_codes={
            each.pk: PostedTaxCode(each.pk, each.code, each.name, each.rate, each.reverse_charge)
            for each in chart.tax_codes.values()
            if not each.archived
        },
        tracking={
            each.pk: PostedTracking(each.pk, each.category, each.name)
            for each in chart.tracking.values()
            if not each.archived
        },
        lock_date=lock_date(business),
        needs_rate_to=business.currency,
    )


def fingerprint(*previewed: object) -> str:
    """Sent back with an approval, to show that what it would publish is what was on the page."""
    return hashlib.sha256(repr(previewed).encode()).hexdigest()[:32]
