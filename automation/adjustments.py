"""The postings that take the books from one version of a bill to another, leaving it as it is."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal

from automation.postings import PostedLine, Posting
from invoices.money import ZERO
from invoices.reading.values import Kind


def adjustments(was: Posting, now: Posting, *, on: dt.date, number: str) -> list[Posting]:
    """One for the difference, or none. A bill that changes hands is reversed and booked again."""
    if _footing(was) != _footing(now):
        return [
            _posting(was, _signed(was, -1), on, f"{number}-R"),
            _posting(now, _signed(now, 1), on, number),
        ]
    lines = _netted([*_signed(was, -1), *_signed(now, 1)])
    return [_posting(now, lines, on, number)] if lines else []


def _footing(posting: Posting) -> tuple[object, ...]:
    return posting.supplier, posting.currency, posting.exchange_rate, posting.paid_with


def _signed(posting: Posting, sign: int) -> list[PostedLine]:
    return _times(posting.lines, -sign if posting.kind == Kind.CREDIT_NOTE else sign)


def _times(lines: Iterable[PostedLine], sign: int) -> list[PostedLine]:
    return [_of(line, line.net * sign, line.tax * sign) for line in lines]


def _of(line: PostedLine, net: Decimal, tax: Decimal) -> PostedLine:
    net, tax = net + 0, tax + 0  # Not -0.00.
    return replace(line, quantity=Decimal(1), unit_price=net, net=net, tax=tax, order_lines=())


def _netted(lines: Iterable[PostedLine]) -> list[PostedLine]:
    """A line for each coding whose amount changes."""
    by_coding: dict[object, list[PostedLine]] = defaultdict(list)
    for line in lines:
        tracking = frozenset(each.id for each in line.tracking)
        by_coding[line.account.id, line.tax_code and line.tax_code.id, tracking].append(line)
    sums = (
        _of(same[-1], sum((x.net for x in same), ZERO), sum((x.tax for x in same), ZERO))
        for same in by_coding.values()
    )
    return [line for line in sums if line.net or line.tax]


def _posting(like: Posting, lines: list[PostedLine], on: dt.date, number: str) -> Posting:
    total = sum(line.net + line.tax for line in lines)
    return replace(
        like,
        kind=Kind.CREDIT_NOTE if total < 0 else Kind.INVOICE,
        number=number,
        date=on,
        posting_date=on,
        due_date=on,
        po_number="",
        # A recoding moves no money.
        paid_with=like.paid_with if total else None,
        lines=tuple(_times(lines, -1 if total < 0 else 1)),
    )
