"""The verbs that make and change bills."""

import time
from dataclasses import replace

from django.db import connection, transaction
from django.db.models import QuerySet

from invoices import topics
from invoices.chart import Chart
from invoices.content import BillContent, CodedBy, LineContent, content_from
from invoices.models import Bill, BillLine, Document, Revision, Supplier
from invoices.models.bills import CONTENT_JSON, HEADER_FIELDS, LINE_FIELDS, READING_JSON
from invoices.money import ZERO, rounded
from invoices.names import name_key, number_key
from invoices.reading.values import Reading
from tenants import audit, live
from tenants.models import Member
from tenants.refusals import Refusal

MOST_LINES = 2000
ANNOUNCEMENTS = {
    Bill.State.CHECKING: topics.bill_needs_checks,
    Bill.State.APPROVED: topics.bill_approved,
    Bill.State.PUBLISHED: topics.bill_published,
    Bill.State.REJECTED: topics.bill_rejected,
}


@transaction.atomic
def add_bill(*, document: Document, reading: Reading) -> Bill:
    as_read = READING_JSON.dump_python(reading, mode="json")
    bill = Bill(business=document.business, document=document, as_read=as_read)
    _store(bill, content_from(reading), author=None)
    move(bill, Bill.State.CHECKING)
    return bill


@transaction.atomic
def edit(*, bill_id: int, revision: int | None, content: BillContent, by: Member) -> Bill:
    """A person's change. It makes a new revision, which is checked afresh."""
    bill = Bill.objects.unsettled().lock(bill_id, revision=revision)
    if revise(bill, as_edited(content, was=bill.content()), by=by):
        topics.bill_edited.post(bill.business, bill.pk)
        move(bill, Bill.State.CHECKING)
    return bill


@transaction.atomic
def correct(bill: Bill, content: BillContent, *, by: Member | None, note: str = "") -> bool:
    """Records a change to a locked, published bill. Getting it to the ledger is the caller's."""
    changed = revise(bill, as_edited(content, was=bill.content()), by=by, note=note)
    if changed:
        topics.bill_corrected.post(bill.business, bill.pk)
        live.announce("bills", bill.business_id)
    return changed


def reopen(bill: Bill, *, by: Member) -> None:
    """For a change that is no part of a locked bill's content, yet voids its verdicts."""
    _store(bill, bill.content(), author=by)
    move(bill, Bill.State.CHECKING)


def check_again(bills: QuerySet[Bill]) -> None:
    """For when something that these bills were judged against has changed."""
    waiting = bills.filter(state__in=[Bill.State.NEEDS_REVIEW, Bill.State.BLOCKED])
    for bill in waiting.select_for_update(of=["self"]).select_related("business").order_by("pk"):
        move(bill, Bill.State.CHECKING)


def await_checks(bill_id: int, *, seconds: float = 3) -> None:
    """Checks take a worker a moment, which a request had better sit out than report."""
    # Inside a transaction the worker could be waiting for us, or unable to see the bill.
    deadline = time.monotonic() + (0 if connection.in_atomic_block else seconds)
    checking = Bill.objects.filter(pk=bill_id, state=Bill.State.CHECKING)
    if not checking.exists():
        return
    topics.bill_needs_checks.hurry(bill_id)
    while time.monotonic() < deadline and checking.exists():
        time.sleep(0.02)


def revise(bill: Bill, content: BillContent, *, by: Member | None, note: str = "") -> bool:
    """Gives a locked bill a new revision if this changes it, and leaves its state alone."""
    was = bill.content()
    if content == was:
        return False
    chart = Chart.of(bill.business)
    _check(content, bill, chart)
    _store(bill, content, author=by)
    action = "corrected" if bill.state == Bill.State.PUBLISHED else "edited" if by else "filled in"
    before, after = _in_words(was, chart), _in_words(content, chart)
    audit.record(action, bill, by=by, before=before, after=after, note=note)
    return True


def move(bill: Bill, state: Bill.State) -> None:
    """Puts a locked bill in a state. The caller has checked that it may, and records why."""
    bill.state = state
    bill.save(update_fields=["state"])
    if topic := ANNOUNCEMENTS.get(state):
        topic.post(bill.business, bill.pk)
    live.announce("bills", bill.business_id)


def _store(bill: Bill, content: BillContent, *, author: Member | None) -> None:
    for name in HEADER_FIELDS:
        setattr(bill, name, getattr(content, name))
    bill.number_key = number_key(content.number)
    bill.revision += 1
    bill.save()
    bill.lines.all().delete()
    BillLine.objects.bulk_create(
        BillLine(
            business_id=bill.business_id,
            bill=bill,
            position=position,
            **{name: getattr(line, name) for name in LINE_FIELDS},
        )
        for position, line in enumerate(content.lines, 1)
    )
    Revision.objects.create(
        business_id=bill.business_id,
        bill=bill,
        number=bill.revision,
        author=author,
        snapshot=CONTENT_JSON.dump_python(content, mode="json"),
    )


def as_edited(content: BillContent, *, was: BillContent) -> BillContent:
    """Brings what follows from a person's entries into line with them."""
    unchanged = {(line.description, *_coding(line)): line.coded_by for line in was.lines}
    lines = tuple(
        replace(
            line,
            net=rounded(line.net, content.currency),
            coded_by=unchanged.get((line.description, *_coding(line)), CodedBy.PERSON),
        )
        for line in content.lines
    )
    amounts = {
        name: rounded(amount, content.currency)
        for name in ("tax", "rounding", "total", "paid")
        if (amount := getattr(content, name)) is not None
    }
    content = replace(content, lines=lines, **amounts)  # type: ignore[arg-type]
    if content.supplier_name != was.supplier_name and content.supplier_id == was.supplier_id:
        content = replace(content, supplier_id=None)
        if _names_another_supplier(content, was):
            # The old supplier's tax number would only link the bill straight back to them.
            content = replace(content, supplier_tax_number="")
    if content.exchange_rate != was.exchange_rate:
        typed = content.exchange_rate and content.rate_source in {"", was.rate_source}
        content = replace(content, rate_source="Entered by hand" if typed else content.rate_source)
    elif content.currency != was.currency:
        content = replace(content, exchange_rate=None, rate_source="")
    if content.total is not None and content.adds_up:
        content = replace(
            content, net=content.total - (content.tax or ZERO) - (content.rounding or ZERO)
        )
    return content


def _names_another_supplier(content: BillContent, was: BillContent) -> bool:
    linked = Supplier.objects.filter(pk=was.supplier_id or 0)
    renamed = linked.exclude(key=name_key(content.supplier_name)).exists()
    return renamed and content.supplier_tax_number == was.supplier_tax_number


def _coding(line: LineContent) -> tuple[object, ...]:
    return line.account_id, line.tax_code_id, line.tracking_ids


def _check(content: BillContent, bill: Bill, chart: Chart) -> None:
    if len(content.lines) > MOST_LINES:
        raise Refusal(f"A bill can have {MOST_LINES:,} lines at most.")
    suppliers = Supplier.objects.filter(business=bill.business_id, pk=content.supplier_id or 0)
    if content.supplier_id is not None and not suppliers.exists():
        raise Refusal("That supplier is not one of this business's.")
    for position, line in enumerate(content.lines, 1):
        if not chart.knows(line):
            raise Refusal(
                f"Line {position} is coded to something that this business does not have."
            )


def _in_words(content: BillContent, chart: Chart) -> dict[str, object]:
    hidden = {"supplier_id", "other_date"}
    words: dict[str, object] = {
        name.replace("_", " "): getattr(content, name)
        for name in HEADER_FIELDS
        if name not in hidden
    }
    words["known supplier"] = Supplier.objects.filter(pk=content.supplier_id or 0).first()
    for position, line in enumerate(content.lines, 1):
        values = {
            "description": line.description,
            "quantity": line.quantity,
            "unit price": line.unit_price,
            "net": line.net,
            "tax rate": line.tax_rate,
            "account": chart.accounts.get(line.account_id),
            "tax code": chart.tax_codes.get(line.tax_code_id),
            "tracking": ", ".join(str(chart.tracking[each]) for each in line.tracking_ids),
        }
        words |= {f"line {position} {name}": value for name, value in values.items()}
    return words
