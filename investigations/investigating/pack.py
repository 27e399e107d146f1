"""The context pack: all that an investigator is shown, and so all that it may cite."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b

from investigations.reconciling.books import Books, Clues, within
from investigations.reconciling.values import Item, Line, Paid, Party, Remark

Record = Line | Party | Item | Paid | Remark
KINDS = {Line: "line", Party: "supplier", Item: "bill", Paid: "payment", Remark: "note"}

BEFORE, AFTER = dt.timedelta(400), dt.timedelta(90)
MOST_BILLS, MOST_EQUAL, MOST_PAYMENTS, MOST_NOTES, MOST_PARTIES = 16, 5, 8, 8, 4
_FEW_ROUND_SUMS = 12


def citation(record: Record) -> str:
    """As `bill:41`."""
    return f"{KINDS[type(record)]}:{record.id}"


@dataclass(frozen=True)
class Pack:
    line: Line
    clues: Clues
    parties: tuple[Party, ...]
    items: tuple[Item, ...]
    payments: tuple[Paid, ...]
    remarks: tuple[Remark, ...]
    # So many bills are for round sums that one which equals the line may well be chance.
    is_crowded: bool

    @cached_property
    def records(self) -> dict[str, Record]:
        stored = [each for each in self.parties if each.id]
        every: list[Record] = [self.line, *stored, *self.items, *self.payments, *self.remarks]
        return {citation(each): each for each in every}

    @property
    def digest(self) -> str:
        return blake2b(repr(self).encode(), digest_size=16).hexdigest()

    def name(self, party: str) -> str:
        return next((each.name for each in self.parties if each.key == party), "the supplier")


def gather(line: Line, books: Books) -> Pack:
    clues = books.clues(line)
    quoted = [books.items[pk] for pk in clues.quoted[:MOST_BILLS]]
    related = _once([*clues.parties, *(each.party for each in quoted)])[:MOST_PARTIES]
    near = [
        each
        for party in related
        for each in within(books.around(party, line.date), line.date - BEFORE, line.date + AFTER)
    ]
    near.sort(key=lambda each: abs(each.date - line.date))
    equal = [each for party in related for each in books.owing(line, party)]
    if not clues.parties:
        equal += within(books.owing(line), line.date - BEFORE, line.date + AFTER)
    equal.sort(key=lambda each: abs(each.date - line.date))
    payments = sorted(
        (each for party in related for each in books.paid_to(party, line.date, clues.quoted)),
        key=lambda each: (
            set(each.bill_ids).isdisjoint(clues.quoted),
            each.amount != line.amount,
            abs(each.date - line.date),
        ),
    )[:MOST_PAYMENTS]
    paid = [
        books.items[pk]
        for each in payments
        if each.amount == line.amount
        for pk in each.bill_ids[:MOST_EQUAL]
        if pk in books.items
    ]
    items = {each.id: each for each in (*quoted, *equal[:MOST_EQUAL], *near[:MOST_BILLS], *paid)}
    parties = [books.parties[key] for key in _once([*related, *(e.party for e in items.values())])]
    subjects = [
        ("line", line.id),
        *(("bill", pk) for pk in items),
        *(("supplier", each.id) for each in parties if each.id),
    ]
    remarks = [remark for each in subjects for remark in books.remarks.get(each, [])[::-1]]
    return Pack(
        line,
        clues,
        tuple(parties),
        tuple(sorted(items.values(), key=lambda each: (each.date, each.id))),
        tuple(payments),
        tuple(remarks[:MOST_NOTES]),
        is_crowded=line.amount % 10 == 0 and books.round_sums > _FEW_ROUND_SUMS,
    )


def _once(keys: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(keys))
