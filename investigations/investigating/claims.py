"""A hypothesis as it is drafted, and the records that it cites as a cause's test sees them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from investigations.investigating.pack import Pack, Record
from investigations.reconciling import bank_text
from investigations.reconciling.matcher import LATE, is_early
from investigations.reconciling.settling import owed, ways
from investigations.reconciling.values import Cause, Item, Line, Paid, Party, Remark, Settlement
from invoices.names import number_key


@dataclass(frozen=True)
class Draft:
    cause: Cause
    statement: str
    confidence: float
    evidence: tuple[str, ...]


@dataclass(frozen=True)
class Support:
    """What a cause's test finds when it holds."""

    statement: str
    confidence: float
    settlement: Settlement


@dataclass(frozen=True)
class Grounded(Draft):
    settlement: Settlement


@dataclass(frozen=True)
class Cited:
    pack: Pack
    records: Sequence[Record]

    @property
    def line(self) -> Line:
        return self.pack.line

    @cached_property
    def items(self) -> list[Item]:
        return [each for each in self.records if isinstance(each, Item)]

    @cached_property
    def bills(self) -> list[Item]:
        return [each for each in self.items if not each.is_credit]

    @property
    def payments(self) -> list[Paid]:
        return [each for each in self.records if isinstance(each, Paid)]

    @cached_property
    def parties(self) -> set[str]:
        named = {each.key for each in self.records if isinstance(each, Party)}
        return named | {each.party for each in self.records if isinstance(each, Item | Paid)}

    @cached_property
    def is_quoted(self) -> bool:
        return any(each.id in self.pack.clues.quoted for each in self.items)

    @cached_property
    def is_named(self) -> bool:
        return len(self.parties) == 1 and self.parties <= set(self.pack.clues.parties)

    @cached_property
    def is_payable(self) -> bool:
        """They are open bills of one supplier, in one currency."""
        alike = len(self.parties) == len({each.currency for each in self.items}) == 1
        return bool(self.bills) and alike and all(each.is_open for each in self.items)

    @cached_property
    def is_linked(self) -> bool:
        """The line points to these bills, by number or by name, and to no others."""
        clues = self.pack.clues
        if not self.is_payable or self.is_early:
            return False
        if clues.quoted:
            return self.is_quoted
        recent = all(self.line.date <= each.date + LATE for each in self.bills)
        return self.is_named and recent and not clues.strange_number

    @property
    def is_early(self) -> bool:
        return any(is_early(self.line, each) for each in self.bills)

    @cached_property
    def differences(self) -> list[tuple[int, Decimal, Decimal]]:
        """For each way to total the bills: the way, what is owed, and what was paid over that."""
        if not self.is_payable or self.items[0].currency != self.line.currency:
            return []
        sums = ((way, owed(self.items, way)) for way in ways(self.items))
        return [(way, due, self.line.amount - due) for way, due in sums if due > 0]

    def notes_saying(self, pattern: re.Pattern[str]) -> list[Remark]:
        notes = (each for each in self.records if isinstance(each, Remark))
        return [each for each in notes if pattern.search(each.text) and self._concerns(each)]

    def _concerns(self, note: Remark) -> bool:
        if note.on != "supplier":
            return note.on == "line" or any(each.id == note.subject_id for each in self.items)
        theirs = any(e.id == note.subject_id and e.key in self.parties for e in self.pack.parties)
        keys = bank_text.references(note.text)
        if any(number_key(each.number) in keys for each in self.items):
            return theirs
        others = (number_key(each.number) for each in self.pack.items)
        return theirs and not bank_text.names_a_bill(note.text) and set(keys).isdisjoint(others)

    @property
    def supplier(self) -> str:
        return self.pack.name(min(self.parties, default=""))

    @property
    def numbers(self) -> str:
        return listed(self.bills)

    def money(self, amount: Decimal, currency: str = "") -> str:
        return f"{abs(amount):,.2f} {currency or self.line.currency}"


def listed(items: Sequence[Item]) -> str:
    names = [each.number or f"the bill of {day(each)}" for each in items]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def day(record: Item | Paid | Line) -> str:
    return f"{record.date.day} {record.date:%b %Y}"
