"""Planning how a correction to a published bill reaches the books."""

import datetime as dt
from dataclasses import dataclass

from django.utils import timezone

from automation.adjustments import adjustments
from automation.models import OutboxEntry
from automation.postings import Posting
from automation.wording import amount, day, described, noun
from invoices.chart import lock_date
from invoices.models import Bill
from tenants.refusals import Conflict, Refusal


@dataclass(frozen=True)
class Correction:
    steps: list[str]
    is_adjustment: bool = False
    # What would be sent: the amended posting, or the adjustments.
    postings: tuple[Posting, ...] = ()


def own_entry(bill: Bill) -> OutboxEntry | None:
    entries = OutboxEntry.objects.standing().filter(bill=bill, kind=OutboxEntry.Kind.BILL)
    return entries.select_related("connection").first()


def plan_correction(bill: Bill, posting: Posting) -> Correction:
    """Changes nothing. Raises Refusal if the bill cannot be corrected from here, or not yet."""
    entry = own_entry(bill)
    if entry is None:
        if bill.source == Bill.Source.LEDGER:
            raise Refusal("This bill was entered in the ledger. Change it there, and it will sync.")
        return Correction(["Record the change here. Imported history is not sent anywhere."])
    if OutboxEntry.objects.unsent().filter(bill=bill).exists():
        raise Conflict("The last change to this bill has not reached the ledger yet.")
    if entry.connection and entry.connection.state not in entry.connection.CURRENT:
        raise Refusal(f"This bill is in {entry.connection}. Connect it again to correct the bill.")
    if posting == entry.booked:
        return Correction(["Record the change here. It alters nothing in the books."])
    if reason := _why_not_amend(bill, entry, posting):
        return plan_adjustment(bill, entry, posting, reason)
    steps = [f"Amend the {noun(posting)} in {_place(entry)}, so that it is {described(posting)}."]
    if entry.connection:
        steps.append("Read it back, and compare the supplier, dates, tax and total.")
    return Correction(steps, postings=(posting,))


def plan_adjustment(bill: Bill, entry: OutboxEntry, posting: Posting, reason: str) -> Correction:
    locked = lock_date(bill.business) or dt.date.min
    on = max(timezone.localdate(), locked + dt.timedelta(1))
    count = len({each.revision for each in _adjustments_of(bill)}) + 1
    # The tail of the number, since QuickBooks keeps 21 characters.
    number = f"{entry.booked.number[-13:] or bill.pk}-ADJ{count}"
    postings = adjustments(entry.booked, posting, on=on, number=number)
    steps = [f"Leave the {noun(entry.booked)} in {_place(entry)} as it is, because {reason}."]
    for each in postings:
        steps.append(f"Post an adjusting {noun(each)} {described(each)}.")
        steps += [
            f"{line.account}: {amount(line.net, each.currency)}"
            + (f", with tax of {line.tax:,f} ({line.tax_code.name})." if line.tax_code else ".")
            for line in each.lines
        ]
    if not postings:
        steps.append("Post nothing, since no amount moves. The change is recorded here.")
    return Correction(steps, is_adjustment=True, postings=tuple(postings))


def _why_not_amend(bill: Bill, entry: OutboxEntry, posting: Posting) -> str:
    was, locked = entry.booked, lock_date(bill.business)
    paid_in_ledger = entry.seen and (entry.seen.paid or entry.seen.paid_from)
    reasons = {
        "it has been exported": entry.batch_id and not entry.connection_id,
        "it has been paid": paid_in_ledger or bill.allocations.exists(),
        f"the books are locked to {day(locked)}": locked
        and min(was.posting_date, posting.posting_date) <= locked,
        "it has been adjusted before": _adjustments_of(bill),
        "someone entered it there by hand": entry.adopted,
        "a ledger cannot change what kind of record it is": entry.connection_id
        and noun(was) != noun(posting),
    }
    return next((reason for reason, holds in reasons.items() if holds), "")


def _adjustments_of(bill: Bill) -> list[OutboxEntry]:
    return list(OutboxEntry.objects.standing().filter(bill=bill, kind=OutboxEntry.Kind.ADJUSTMENT))


def _place(entry: OutboxEntry) -> str:
    return str(entry.connection or "the purchase register")
