"""Causes of a payment whose bill is unclear, early, paid already or absent."""

from investigations.investigating.claims import Cited, Support, day
from investigations.reconciling import bank_text
from investigations.reconciling.matcher import CLEARING, LATE
from investigations.reconciling.settling import settle
from investigations.reconciling.values import Cause, Paid, Settlement

# A like payment within fewer days than this is not next month's.
_REPEAT_DAYS = 24


def missing_reference(cited: Cited) -> Support | None:
    clues, way = cited.pack.clues, _exact_way(cited)
    if way is None or cited.items != cited.bills or _is_mistimed(cited):
        return None
    if cited.is_quoted and set(clues.quoted) >= {each.id for each in cited.bills}:
        confidence = 0.5  # The number is on several suppliers' bills.
    elif cited.is_named:
        confidence = 0.55 if clues.quoted else 0.7 if clues.strange_number else 0.87
    elif clues.parties or len(cited.bills) > 1:
        return None
    elif cited.line.amount % 10 == 0:
        if clues.stranger or cited.pack.is_crowded:
            return None
        confidence = 0.4
    else:
        confidence = 0.55 if clues.stranger else 0.72
    return Support(
        f"It is exactly what is owed to {cited.supplier} on {cited.numbers}, "
        "but the line does not say which bill it pays.",
        confidence - 0.05 * (len(cited.bills) > 1),
        settle(Cause.MISSING_REFERENCE, cited.line, cited.items, way),
    )


def timing(cited: Cited) -> Support | None:
    return _slow_to_clear(cited) or _paid_out_of_time(cited)


def _slow_to_clear(cited: Cited) -> Support | None:
    line, quoted = cited.line, cited.pack.clues.quoted
    if len(cited.payments) != 1 or not (cited.is_quoted or (cited.is_named and not quoted)):
        return None
    (payment,) = cited.payments
    if (
        payment.is_banked
        or (payment.amount, payment.currency) != (line.amount, line.currency)
        or any(each.id not in payment.bill_ids for each in cited.items)
        or not -CLEARING <= (line.date - payment.date).days <= LATE.days
    ):
        return None
    return Support(
        f"The ledger has a payment of {cited.money(line.amount)} to {cited.supplier} on "
        f"{day(payment)}, and no bank line has been seen for it.",
        0.85 if cited.is_quoted else 0.6,
        Settlement(payment.party, payment_id=payment.id),
    )


def _paid_out_of_time(cited: Cited) -> Support | None:
    way = _exact_way(cited)
    if way is None or not (cited.is_quoted or cited.is_named) or not _is_mistimed(cited):
        return None
    bill = max(cited.bills, key=lambda each: each.date)
    days = (cited.line.date - bill.date).days
    when = f"{abs(days)} days {'before' if days < 0 else 'after'} the bill's date, {day(bill)}"
    if any(each.blocked for each in cited.bills):
        when = "while the bill is still blocked"
    elsewhere = cited.pack.clues.quoted or cited.pack.clues.strange_number
    return Support(
        f"It is exactly what is owed to {cited.supplier} on {cited.numbers}, paid {when}.",
        0.94 if cited.is_quoted else 0.45 if elsewhere else 0.78,
        settle(Cause.TIMING, cited.line, cited.items, way),
    )


def duplicate_payment(cited: Cited) -> Support | None:
    line, clues = cited.line, cited.pack.clues
    earlier = [e for e in cited.payments if (e.amount, e.currency) == (line.amount, line.currency)]
    if not earlier or len(cited.parties) != 1:
        return None
    first = min(earlier, key=lambda each: abs(each.date - line.date))
    paid = [each for each in cited.pack.items if each.id in first.bill_ids]
    if any(each.is_open for each in paid) or any(each not in paid for each in cited.items):
        return None
    if any(each.id in clues.quoted for each in paid):
        confidence = 0.95
    elif not cited.is_named or clues.quoted or clues.strange_number:
        return None
    elif abs((line.date - first.date).days) <= _REPEAT_DAYS and not _is_a_habit(cited, first):
        confidence = 0.8
    else:
        confidence = 0.35
    if not first.is_banked:  # This line may be that very payment.
        confidence = min(confidence, 0.58)
    what = f" for {cited.numbers}" if cited.bills else ""
    return Support(
        f"{cited.supplier} was also paid {cited.money(line.amount)} on {day(first)}{what}.",
        confidence,
        Settlement(first.party, on_account=line.amount),
    )


def missing_bill(cited: Cited) -> Support | None:
    line, clues = cited.line, cited.pack.clues
    if (clues.quoted and not clues.stranger) or any(each.is_open for each in cited.items):
        return None
    if not cited.is_named:
        if clues.parties or line not in cited.records or not bank_text.names_a_bill(line.text):
            return None
        statement = "The line quotes an invoice number, and no bill here fits it."
        return Support(statement, 0.5, Settlement()) if clues.stranger else None
    theirs = [e for e in cited.pack.items if e.party in cited.parties and not e.is_credit]
    open_bills = [each for each in theirs if each.is_open and each.date <= line.date]
    if clues.strange_number:
        why, confidence = "the number that it quotes is on none of their bills", 0.66
    elif not open_bills:
        why, confidence = "no bill of theirs was open at the time", 0.62
    elif all(e.currency == line.currency and max(e.totals) < line.amount for e in open_bills):
        why, confidence = "it is more than any open bill of theirs", 0.45
    else:
        return None
    return Support(f"It went to {cited.supplier}, and {why}.", confidence, Settlement())


def _exact_way(cited: Cited) -> int | None:
    return next((way for way, _, over in cited.differences if not over), None)


def _is_mistimed(cited: Cited) -> bool:
    late = not cited.is_quoted and any(cited.line.date > e.date + LATE for e in cited.bills)
    return cited.is_early or late or any(each.blocked for each in cited.bills)


def _is_a_habit(cited: Cited, last: Paid) -> bool:
    """Whether the same sum went out at about this interval before, as a weekly one does."""
    gap = cited.line.date - last.date
    alike = (e for e in cited.pack.payments if e.amount == last.amount and e.party == last.party)
    return gap.days > 4 and any(abs((last.date - each.date - gap).days) <= 2 for each in alike)
