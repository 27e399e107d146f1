"""Checking a settlement against the books as they are now, and making one by hand."""

from collections.abc import Collection

from django.db.models import QuerySet

from investigations.books import Parties, items
from investigations.reconciling.settling import SHORT, at_booked_rate, owed, settle, ways
from investigations.reconciling.values import Cause, Item, Line, Settlement
from invoices.models import Bill, Payment
from tenants.models import Business
from tenants.refusals import Refusal

_NEED_NO_BILL = (Cause.DUPLICATE_PAYMENT, Cause.MISSING_BILL, Cause.BANK_FEE, Cause.UNKNOWN)


def still_holds(business: Business, settlement: Settlement) -> bool:
    if settlement.payment_id:
        return _unbanked(business).filter(pk=settlement.payment_id).exists()
    now = {e.id: e for e in _items(business, [each.bill_id for each in settlement.shares])}
    return all(
        (item := now.get(each.bill_id))
        and item.settled == each.settled_before
        and each.total in item.totals
        for each in settlement.shares
    )


def by_hand(business: Business, line: Line, cause: Cause, bill_ids: Collection[int]) -> Settlement:
    chosen = _items(business, bill_ids)
    if len(chosen) < len(set(bill_ids)):
        raise Refusal("One of those bills is rejected, has no total, or is not this business's.")
    if len({(each.party, each.currency) for each in chosen}) > 1:
        raise Refusal("Choose bills of one supplier, in one currency.")
    if cause is Cause.MISSING_BILL:
        return Settlement()
    if cause is Cause.DUPLICATE_PAYMENT or (cause is Cause.UNKNOWN and not chosen):
        return Settlement(chosen[0].party if chosen else "", on_account=line.amount)
    alike = _unbanked(business).filter(amount=line.amount, currency=line.currency)
    booked = alike.filter(allocations__bill__in=bill_ids).order_by("date").last()
    if booked and cause in (Cause.TIMING, Cause.MISSING_REFERENCE):
        return Settlement(chosen[0].party, payment_id=booked.pk)
    if all(each.is_credit for each in chosen):
        if chosen or cause not in _NEED_NO_BILL:
            raise Refusal("Choose the bill that this payment is for.")
        return Settlement(fee=line.amount)
    if paid := [each for each in chosen if not each.is_open]:
        raise Refusal(f"Nothing is owed on {paid[0].number or 'one of those bills'}.")
    return _settling(cause, line, chosen)


def _settling(cause: Cause, line: Line, chosen: list[Item]) -> Settlement:
    is_short, is_foreign = cause in SHORT, chosen[0].currency != line.currency
    if is_short and is_foreign and at_booked_rate(chosen, 0, line.currency) is None:
        raise Refusal(
            f"With no rate for {chosen[0].currency} on that bill, the part that is paid is unknown."
        )
    way = min(
        ways(chosen),
        key=lambda each: (
            is_short and owed(chosen, each) <= line.amount,
            abs(owed(chosen, each) - line.amount),
        ),
    )
    if owed(chosen, way) <= 0:
        raise Refusal("Those credit notes come to more than those bills.")
    return settle(cause, line, chosen, way)


def _unbanked(business: Business) -> QuerySet[Payment]:
    return Payment.objects.filter(business=business, bank_line=None)


def _items(business: Business, bill_ids: Collection[int]) -> list[Item]:
    if not bill_ids:
        return []
    return list(items(business, Parties(business), Bill.objects.filter(pk__in=bill_ids)))
