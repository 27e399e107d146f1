"""Bringing in bills, credit notes and spending, and knowing our own when they come back."""

from collections import defaultdict
from collections.abc import Sequence
from enum import Enum

from django.db.models import Exists, OuterRef, Q

from automation.ledgers.values import LedgerBill, Ref, Status
from automation.models import OutboxEntry
from automation.models.outbox import LEDGER_BILL_JSON
from automation.publishing.translation import Translation
from automation.sync import edits, suppliers
from automation.sync.contents import content_of
from invoices import bills
from invoices.content import BillContent
from invoices.imports.storing import copy_rows, reserve_ids
from invoices.models import Bill, BillLine
from invoices.models.bills import HEADER_FIELDS, LINE_FIELDS
from invoices.names import number_key
from invoices.reading.values import Kind
from tenants import audit, live

State = OutboxEntry.State


def store(links: Translation, records: Sequence[LedgerBill]) -> bool:
    """Returns whether the books gained, lost or changed a bill that is not from a document."""
    if not records:
        return False
    theirs = _not_ours(links, records)
    known = links.bills.ids_of(each.ref for each in theirs)
    # A draft is not in the books yet, and its coding may be no more than a default.
    posted = {each.ref: each for each in theirs if each.status == Status.POSTED}
    supplier_ids = suppliers.ids_for(links, posted.values())
    contents = {
        ref: content_of(each, supplier_ids.get(each.supplier), links)
        for ref, each in posted.items()
    }
    changed = [
        _update(known[each.ref], contents.get(each.ref), links)
        for each in theirs
        if each.ref in known and each.status != Status.DRAFT
    ]
    new = {ref: content for ref, content in contents.items() if ref not in known}
    for ref, bill in _already_here(links, new).items():
        _recognise(bill, posted[ref], links)
        del new[ref]
    _add(links, new)
    live.announce("bills", links.connection.business_id)
    return bool(new) or any(changed)


def _not_ours(links: Translation, records: Sequence[LedgerBill]) -> list[LedgerBill]:
    ours = OutboxEntry.objects.standing_for(links.connection, records)
    theirs = []
    for record in records:
        entry = ours.get(record.ref)
        if (
            entry is None
            and record.status != Status.GONE
            and (entry := ours.pop(record.marker, None))
        ):
            entry.store(ref=record.ref, in_doubt_since=None)
        if entry is None:
            theirs.append(record)
        elif entry.state == State.SENT:
            edits.notice(entry, record, links)
    return theirs


def _update(pk: int, content: BillContent | None, links: Translation) -> bool:
    bill = Bill.objects.lock(pk)
    state = Bill.State.PUBLISHED if content else Bill.State.REJECTED
    moved = bill.state != state
    if moved:
        bills.move(bill, state)
        action = "noticed the return of" if content else "noticed the deletion of"
        audit.record(action, bill, by=None, note=f"In {links.connection}.")
    return bool(content and edits.correct(bill, content, links)) or moved


def _already_here(links: Translation, new: dict[Ref, BillContent]) -> dict[Ref, Bill]:
    """Those that came by a history file, or that were exported from the register and imported."""
    numbered = Q(number_key__in={number_key(each.number) for each in new.values()} - {""})
    unnumbered = Q(number_key="", date__in={each.date for each in new.values()})
    candidates = Bill.objects.filter(
        numbered | unnumbered,
        ~Exists(links.bills.rows.filter(record_id=OuterRef("pk"))),
        state=Bill.State.PUBLISHED,
        supplier__in={each.supplier_id for each in new.values()},
    )
    by_supplier = defaultdict(list)
    for bill in candidates.defer("as_read"):
        by_supplier[bill.supplier_id, bill.kind == Kind.CREDIT_NOTE, bill.number_key].append(bill)
    found = {}
    for ref, content in new.items():
        key, days = number_key(content.number), {content.date, content.posting_date} - {None}
        for number in dict.fromkeys([key, ""]):
            alike = by_supplier[content.supplier_id, content.kind == Kind.CREDIT_NOTE, number]
            for bill in alike:
                signs = [bool(number), bill.net == content.net or bill.total == content.total]
                if (
                    ref not in found
                    and sum([*signs, bool(days & {bill.date, bill.posting_date})]) >= 2
                ):
                    found[ref] = bill
                    alike.remove(bill)
                    break
    return found


def _recognise(bill: Bill, record: LedgerBill, links: Translation) -> None:
    links.bills.add([(bill.pk, record.ref)])
    entries = OutboxEntry.objects.filter(bill=bill, kind=OutboxEntry.Kind.BILL, state=State.SENT)
    for entry in entries:
        seen = LEDGER_BILL_JSON.dump_python(record, mode="json")
        entry.store(connection=links.connection, ref=record.ref, adopted=True, read_back=seen)
        if (total := entry.posting.total) != record.total:
            entry.store(differences=[("total", f"{total:,f}", f"{record.total:,f}")])
        edits.book_as_seen(entry, record, links)
        audit.record("recognised", bill, by=None, note=f"It is in {links.connection}.")


def _add(links: Translation, new: dict[Ref, BillContent]) -> None:
    if not new:
        return
    connection = links.connection
    ids = reserve_ids(Bill, len(new))
    pairs = list(zip(ids, new.values(), strict=True))
    copy_rows(
        Bill,
        ["id", "number_key", *HEADER_FIELDS],
        ((pk, number_key(each.number), *_cells(each, HEADER_FIELDS)) for pk, each in pairs),
        business_id=connection.business_id,
        source=Bill.Source.LEDGER,
        state=Bill.State.PUBLISHED,
        may_teach=connection.ledger.may_teach,
    )
    copy_rows(
        BillLine,
        ["bill_id", "position", *LINE_FIELDS],
        (
            (pk, at, *_cells(line, LINE_FIELDS))
            for pk, each in pairs
            for at, line in enumerate(each.lines, 1)
        ),
        business_id=connection.business_id,
    )
    links.bills.add(zip(ids, new, strict=True))


def _cells(value: object, names: Sequence[str]) -> list[object]:
    cells = (getattr(value, name) for name in names)
    return [
        x.value if isinstance(x, Enum) else list(x) if isinstance(x, tuple) else x for x in cells
    ]
