"""Noticing that one of our own bills has been edited or deleted in the ledger."""

from dataclasses import replace
from decimal import Decimal

from django.db import transaction

from automation.ledgers.values import LedgerBill, Status
from automation.models import Obstacle, OutboxEntry
from automation.models.outbox import LEDGER_BILL_JSON, POSTING_JSON
from automation.postings import PostedAccount, PostedLine, PostedTaxCode, PostedTracking
from automation.publishing import checks, outcomes
from automation.publishing.translation import Translation
from automation.sync import suppliers
from automation.sync.contents import content_of, with_changes
from invoices import bills
from invoices.chart import Chart
from invoices.content import BillContent
from invoices.models import Bill
from tenants import audit, live
from tenants.businesses import take_turn

Kind, State = OutboxEntry.Kind, OutboxEntry.State


@transaction.atomic
def notice(entry: OutboxEntry, now: LedgerBill, links: Translation) -> None:
    was = entry.seen
    if was is None or was == now:
        return None
    take_turn(entry.business)
    siblings = OutboxEntry.objects.standing().filter(bill=entry.bill_id or 0)
    amendment = siblings.unsent().filter(kind=Kind.AMENDMENT).first()
    if amendment and amendment.in_doubt_since:
        return None  # This may be our own amendment, half done.
    if now.status == Status.GONE:
        return _deleted(entry, links)
    entry.store(read_back=LEDGER_BILL_JSON.dump_python(now, mode="json"))
    live.announce("bills", entry.business_id)
    before, after = _contents(links, was, now)
    if with_changes(before, was=before, now=after) == before:
        return None
    if entry.kind == Kind.BILL:
        book_as_seen(entry, now, links)
    changes = checks.differences(replace(was, status=now.status), now, links.name_of)
    if amendment:
        amendment.store(state=State.SENDING, connection=links.connection)
        sentence = f"Someone changed this bill in {links.connection} after it was corrected here."
        outcomes.failed(amendment, sentence, Obstacle.EDITED)
    elif entry.kind != Kind.BILL or siblings.filter(kind=Kind.ADJUSTMENT).exists():
        # With an adjustment beside it, no one record is the bill, so a person has to look.
        flag(entry, changes)
    elif entry.bill_id:
        bill = Bill.objects.lock(entry.bill_id)
        correct(bill, with_changes(bill.content(), was=before, now=after), links)
        # The bill now agrees with the ledger on what was edited, but on nothing else.
        edited = {name for name, *_ in changes}
        left = [each for each in entry.differences if each[0] not in edited]
        entry.store(differences=left, supplier=bill.supplier)
    return None


def take_whole(entry: OutboxEntry, seen: LedgerBill, links: Translation) -> None:
    """Makes the bill say what the ledger does."""
    bill = Bill.objects.lock(entry.bill_id or 0)
    (theirs,) = _contents(links, seen)
    correct(bill, with_changes(bill.content(), was=bill.content(), now=theirs), links)


def take_as_paid(entry: OutboxEntry, spending: LedgerBill, links: Translation) -> None:
    """A bill that turns out to be for this spending is no debt, and must not be paid again."""
    take_turn(entry.business)
    bill, (theirs,) = Bill.objects.lock(entry.bill_id or 0), _contents(links, spending)
    content = replace(bill.content(), paid_with=theirs.paid_with)
    bills.revise(bill, content, by=None, note=f"{links.connection} holds it as spending.")
    posting = replace(entry.booked, paid_with=theirs.paid_with)
    entry.store(corrected=POSTING_JSON.dump_python(posting, mode="json"))


def correct(bill: Bill, content: BillContent, links: Translation) -> bool:
    connection = links.connection
    if content.supplier_id == bill.supplier_id:
        content = replace(content, supplier_name=bill.supplier_name)
    changed = bills.correct(bill, content, by=None, note=f"Changed in {connection}.")
    if changed and not connection.ledger.may_teach:
        Bill.objects.filter(pk=bill.pk).update(may_teach=False)
    return changed


def book_as_seen(entry: OutboxEntry, seen: LedgerBill, links: Translation) -> None:
    """A later adjustment must start from what the ledger holds, not from what was approved."""
    if OutboxEntry.objects.standing().filter(bill=entry.bill_id, kind=Kind.ADJUSTMENT).exists():
        return
    (content,), chart = _contents(links, seen), Chart.of(entry.business)
    taken = {each.description: each.order_lines for each in entry.booked.lines}
    lines = []
    for theirs, line in zip(seen.lines, content.lines, strict=False):
        account, code = chart.accounts.get(line.account_id), chart.tax_codes.get(line.tax_code_id)
        options = [chart.tracking[each] for each in line.tracking_ids]
        lines.append(
            PostedLine(
                description=line.description,
                quantity=theirs.quantity or Decimal(1),
                unit_price=theirs.unit_price,
                net=line.net,
                tax=theirs.tax,
                account=PostedAccount(account.pk, account.code, account.name)
                if account
                else PostedAccount(0, "", "of that line"),
                tax_code=PostedTaxCode(
                    code.pk, code.code, code.name, code.rate, code.reverse_charge
                )
                if code
                else None,
                tracking=tuple(PostedTracking(x.pk, x.category, x.name) for x in options),
                order_lines=taken.get(line.description, ()),
            )
        )
    if lines:
        # The supplier's odd penny is on the bill's tax, and on none of its lines.
        largest = max(range(len(lines)), key=lambda at: abs(lines[at].net))
        odd = seen.tax - sum(each.tax for each in lines)
        lines[largest] = replace(lines[largest], tax=lines[largest].tax + odd)
    posting = replace(
        entry.booked, lines=tuple(lines), posting_date=seen.posting_date, currency=seen.currency
    )
    if seen.currency != entry.booked.currency:
        posting = replace(posting, exchange_rate=content.exchange_rate)
    if content.supplier_id and content.supplier_id != entry.supplier_id and not entry.adopted:
        entry.supplier_id = content.supplier_id
        posting = replace(posting, supplier=str(entry.supplier))
    entry.store(corrected=POSTING_JSON.dump_python(posting, mode="json"), supplier=entry.supplier)


def _contents(links: Translation, *versions: LedgerBill) -> list[BillContent]:
    ids = suppliers.ids_for(links, versions)
    return [content_of(each, ids.get(each.supplier), links) for each in versions]


def flag(entry: OutboxEntry, found: list[checks.Difference]) -> None:
    if found:
        entry.store(differences=[*entry.differences, *found], differences_accepted=False)
    before, after = ({each[0]: each[side] for each in found} for side in (1, 2))
    note = f"Changed in {entry.connection}."
    audit.record(
        "noticed a change to",
        entry.bill or entry.payment or entry,
        by=None,
        before=before,
        after=after,
        note=note,
    )


def _deleted(entry: OutboxEntry, links: Translation) -> None:
    entry.store(state=State.DELETED)
    if entry.kind == Kind.BILL:
        links.bills.rows.filter(record_id=entry.bill_id or 0).delete()
        unsent = OutboxEntry.objects.unsent().filter(
            bill=entry.bill_id, ref="", in_doubt_since=None
        )
        unsent.update(state=State.WITHDRAWN)
    bill = outcomes.move(entry, Bill.State.REJECTED)
    outcomes.record("noticed the deletion of", entry, bill, f"Deleted in {links.connection}.")
