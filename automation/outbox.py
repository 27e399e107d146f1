"""The way from an approval, a correction or a confirmed payment to the books."""

from datetime import timedelta
from decimal import Decimal

from django.db import transaction

from automation.corrections import Correction, own_entry, plan_correction
from automation.jobs import publish
from automation.models import OutboxEntry
from automation.models.outbox import PAYMENT_JSON, POSTING_JSON
from automation.postings import PaymentPosting, PostedAccount, Posting, Settled
from invoices import bills
from invoices.models import Account, Bill, Payment
from invoices.money import ZERO
from tenants.businesses import take_turn
from tenants.refusals import Conflict

__all__ = ["Correction", "add", "add_payment", "correct", "plan_correction", "withdraw"]

# How long an approval can be taken back.
UNDO_WINDOW = timedelta(seconds=5)
Kind = OutboxEntry.Kind


def add(bill: Bill, posting: Posting, *, delay: timedelta = UNDO_WINDOW) -> OutboxEntry:
    """Call it in the approval's transaction, so that a crash cannot lose an approved bill."""
    bills.move(bill, Bill.State.APPROVED)
    return _post(_for_bill(bill, Kind.BILL, posting), delay)


def withdraw(bill: Bill) -> None:
    """Takes back a locked bill that is still `approved`, or that failed to reach the ledger."""
    entry = own_entry(bill)
    if entry is None:
        return
    if entry.state != OutboxEntry.State.WAITING and not entry.can_go_back:
        raise Conflict(f"This bill may be in {entry.connection} already. Retry it to find out.")
    entry.store(state=OutboxEntry.State.WITHDRAWN)


@transaction.atomic
def correct(bill: Bill, posting: Posting) -> Correction:
    """Call it in the transaction of `invoices.bills.correct`, just after that."""
    take_turn(bill.business)
    plan = plan_correction(bill, posting)
    if entry := own_entry(bill):
        carry_out(plan, bill, entry, posting)
    return plan


def carry_out(plan: Correction, bill: Bill, entry: OutboxEntry, posting: Posting) -> None:
    payload = POSTING_JSON.dump_python(posting, mode="json")
    if plan.is_adjustment:
        for each in plan.postings:
            adjustment = _for_bill(bill, Kind.ADJUSTMENT, each)
            if each.supplier != posting.supplier:
                adjustment.supplier_id = entry.supplier_id
            _post(adjustment)
        if plan.postings:
            entry.store(corrected=payload, supplier=bill.supplier)
    elif plan.postings and entry.connection_id is None:
        entry.store(payload=payload, revision=bill.revision, supplier=bill.supplier)
    elif plan.postings:
        _post(_for_bill(bill, Kind.AMENDMENT, posting))


@transaction.atomic
def add_payment(
    payment: Payment,
    *,
    account: Account | None = None,
    fee: Decimal = ZERO,
    exchange_difference: Decimal = ZERO,
    overpaid: Decimal = ZERO,
) -> list[OutboxEntry]:
    """Sends a confirmed payment with its allocations, from this bank account or the usual one.

    `payment.amount` is all that left the bank. The fee, the exchange difference and what was
    overpaid are the parts of it, in its currency, that settle no bill; a gain is negative. What
    the ledger or the outbox already has is not added again.
    """
    settles = tuple(
        Settled(each.bill_id, each.bill.number, each.amount, each.written_off)
        for each in payment.allocations.select_related("bill").order_by("pk")
    )
    parts = {Kind.FEE: fee, Kind.EXCHANGE: exchange_difference, Kind.OVERPAID: overpaid}
    if settles and not payment.ledger_id:
        written_off = sum((each.written_off for each in settles), ZERO)
        rest = payment.amount - sum(parts.values())
        parts = {Kind.WRITE_OFF: -written_off, Kind.PAYMENT: rest} | parts
    earlier = set(OutboxEntry.objects.standing().filter(payment=payment).values_list("kind"))
    entries = []
    for kind, amount in parts.items():
        if amount and (kind,) not in earlier:
            posting = PaymentPosting(
                supplier=str(payment.supplier or ""),
                date=payment.date,
                reference=payment.reference,
                currency=payment.currency,
                amount=amount,
                account=PostedAccount(account.pk, account.code, account.name) if account else None,
                settles=settles if kind == Kind.PAYMENT else (),
            )
            entry = OutboxEntry(business=payment.business, kind=kind, payment=payment)
            entry.supplier_id = payment.supplier_id
            entry.payload = PAYMENT_JSON.dump_python(posting, mode="json")
            entries.append(_post(entry))
    return entries


def _for_bill(bill: Bill, kind: OutboxEntry.Kind, posting: Posting) -> OutboxEntry:
    return OutboxEntry(
        business=bill.business,
        kind=kind,
        bill=bill,
        revision=bill.revision,
        supplier_id=bill.supplier_id,
        payload=POSTING_JSON.dump_python(posting, mode="json"),
    )


def _post(entry: OutboxEntry, delay: timedelta = timedelta()) -> OutboxEntry:
    entry.save()
    publish.enqueue_in(delay, entry.business, entry.pk)
    return entry
