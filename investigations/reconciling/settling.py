"""How a payment is shared among bills, and where any difference goes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import combinations

from investigations.reconciling.values import Cause, Item, Line, Settlement, Share
from invoices.money import ZERO, rounded

# Any few of the nearest bills, or an unbroken run of more. Wider searches find coincidences.
_FEW, _NEAREST, _LONGEST_RUN = 3, 12, 60
# What these leave unpaid is still owed.
SHORT = (Cause.PARTIAL_PAYMENT, Cause.DISPUTE)


def ways(items: Sequence[Item]) -> range:
    """A supplier keeps to one rate of tax, so unknown totals are all tried at the same one."""
    return range(max((len(each.totals) for each in items), default=1))


def owed(items: Sequence[Item], way: int) -> Decimal:
    return sum((each.owed(way) for each in items), ZERO)


def exact_way(items: Sequence[Item], amount: Decimal, currency: str) -> int | None:
    if not items or any(each.currency != currency or not each.is_open for each in items):
        return None
    return next((way for way in ways(items) if owed(items, way) == amount), None)


def groups_paying(items: Sequence[Item], amount: Decimal) -> list[tuple[Item, ...]]:
    """Sets of two or more of one supplier's open items, oldest first, that come to the amount."""
    found = {}
    for way in ways(items):
        figures = [each.owed(way) for each in items]
        for places in _places(figures, amount):
            found[places] = tuple(items[at] for at in places)
    return list(found.values())


def _places(figures: Sequence[Decimal], amount: Decimal) -> Iterator[tuple[int, ...]]:
    nearest = range(max(len(figures) - _NEAREST, 0), len(figures))
    for size in range(2, _FEW + 1):
        for places in combinations(nearest, size):
            if sum(figures[at] for at in places) == amount:
                yield places
    starts, running = {ZERO: 0}, ZERO
    for end, figure in enumerate(figures, 1):
        running += figure
        if (start := starts.get(running - amount)) is not None and 1 < end - start <= _LONGEST_RUN:
            yield tuple(range(start, end))
        starts[running] = end


def in_full(items: Sequence[Item], way: int) -> Settlement:
    shares = (Share(e.id, abs(e.owed(way)), e.settled, e.total(way)) for e in items)
    return Settlement(items[0].party, tuple(shares))


def as_far_as_it_goes(items: Sequence[Item], way: int, amount: Decimal) -> Settlement:
    """Credit notes are used up, and bills are paid oldest first."""
    credit_notes = [each for each in items if each.is_credit]
    left = amount - owed(credit_notes, way)
    shares = list(in_full(credit_notes, way).shares) if credit_notes else []
    for bill in sorted(items, key=lambda each: each.date):
        if (part := min(left, bill.owed(way))) > 0:
            shares.append(Share(bill.id, part, bill.settled, bill.total(way)))
            left -= part
    return Settlement(items[0].party, tuple(shares), on_account=left)


def at_booked_rate(items: Sequence[Item], way: int, currency: str) -> Decimal | None:
    """What foreign bills come to in the business's currency, if each has its rate."""
    if not all(each.rate and each.rate_currency == currency for each in items):
        return None
    return rounded(sum((each.owed(way) * (each.rate or 0) for each in items), ZERO), currency)


def settle(cause: Cause, line: Line, items: Sequence[Item], way: int) -> Settlement:
    """What the line does to these open items, of one supplier and currency, given its cause."""
    if items[0].currency != line.currency:
        booked = at_booked_rate(items, way, line.currency) or line.amount
        if cause in SHORT and line.amount < booked:
            part = rounded(owed(items, way) * line.amount / booked, items[0].currency)
            return as_far_as_it_goes(items, way, part)
        return replace(in_full(items, way), exchange_difference=line.amount - booked)
    over = line.amount - owed(items, way)
    if cause is Cause.FX_ROUNDING:
        return replace(in_full(items, way), exchange_difference=over)
    if cause is Cause.BANK_FEE and over > 0:
        return replace(in_full(items, way), fee=over)
    if cause in (Cause.BANK_FEE, Cause.EARLY_DISCOUNT) and over < 0:
        paid = {e.bill_id: e.amount for e in as_far_as_it_goes(items, way, line.amount).shares}
        shares = (
            replace(each, amount=part, written_off=each.amount - part)
            for each in in_full(items, way).shares
            for part in [paid.get(each.bill_id, ZERO)]
        )
        return Settlement(items[0].party, tuple(shares))
    return as_far_as_it_goes(items, way, line.amount)
