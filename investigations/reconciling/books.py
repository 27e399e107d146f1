"""One business's bills, payments and notes, indexed for the questions that a bank line raises."""

import datetime as dt
import re
from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from operator import attrgetter
from typing import TypeVar

from rapidfuzz.fuzz import partial_ratio

from investigations.reconciling import bank_text
from investigations.reconciling.directory import Directory
from investigations.reconciling.values import Item, Line, Paid, Party, Remark, Settlement
from invoices.names import name_key, number_key

Dated = TypeVar("Dated", Item, Paid, Line)
_date, _order = attrgetter("date"), attrgetter("date", "id")
# On each side of a day. It keeps the work on a line the same however busy its supplier is.
_NEAREST = 60
_MOST_HOLDERS = 20  # A number that more bills share than this identifies none of them.
_SERIAL = re.compile(r"(?!20\d\d$)\d{4,12}")  # A year is not one.
_GAP = 200


def within(by_date: list[Dated], first: dt.date, last: dt.date) -> list[Dated]:
    return by_date[bisect_left(by_date, first, key=_date) : bisect_right(by_date, last, key=_date)]


def nearest(by_date: list[Dated], day: dt.date) -> list[Dated]:
    at = bisect_right(by_date, day, key=_date)
    return by_date[max(at - _NEAREST, 0) : at + _NEAREST]


@dataclass(frozen=True, slots=True)
class Clues:
    """What a line's text points to."""

    parties: tuple[str, ...]
    quoted: tuple[int, ...]  # Bills, by their numbers.
    # It quotes what looks like one of its supplier's numbers, and is on no bill here.
    strange_number: bool
    # It names someone who is not a supplier.
    stranger: bool


class Books:
    def __init__(
        self,
        parties: Iterable[Party],
        items: Iterable[Item],
        payments: Iterable[Paid] = (),
        remarks: Iterable[Remark] = (),
    ) -> None:
        self.parties = {each.key: each for each in parties}
        self.items = {each.id: each for each in sorted(items, key=_order)}
        self.payments: dict[str, list[Paid]] = defaultdict(list)
        self.remarks: dict[tuple[str, int], list[Remark]] = defaultdict(list)
        self._directory = Directory(self.parties.values())
        self._paying: dict[int, list[Paid]] = defaultdict(list)
        self._open: dict[str, list[Item]] = defaultdict(list)
        self._owing: dict[tuple[str, Decimal, str], list[Item]] = defaultdict(list)
        self._numbered: dict[str, list[int]] = defaultdict(list)
        self._cores: dict[tuple[str, str], list[int]] = defaultdict(list)
        self._shapes: set[tuple[str, str]] = set()
        self._series: dict[str, tuple[int, int]] = {}
        self.round_sums = sum(e.is_open and e.totals[0] % 10 == 0 for e in self.items.values())
        for item in self.items.values():
            for listing in self._listings(item):
                listing.append(item)
            if key := number_key(item.number):
                self._numbered[key].append(item.id)
                self._cores[item.party, bank_text.core(key)].append(item.id)
                self._shapes.add((item.party, bank_text.shape(key)))
                if not item.is_credit and _SERIAL.fullmatch(serial := bank_text.core(key)):
                    span = (*self._series.get(item.party, ()), int(serial))
                    self._series[item.party] = min(span), max(span)
        for payment in sorted(payments, key=_date):
            self.add_payment(payment)
        for remark in remarks:
            self.remarks[remark.on, remark.subject_id].append(remark)

    def clues(self, line: Line) -> Clues:
        parties = self._directory.named_in(line.counterparty) or self._directory.named_in(line.text)
        keys = bank_text.references(line.text)
        payee = bank_text.payee(line.counterparty or line.text)
        holders = [self.items[pk] for key in keys for pk in self._holders(key, parties)]
        if not parties:
            # A misspelt name is known by the company that it keeps with a number.
            parties = tuple({e.party: None for e in holders if self._resembles(e.party, payee)})
        quoted = [each.id for each in holders if not parties or each.party in parties]
        strange = False
        for party in parties:
            for key in keys:
                found = self._cores.get((party, bank_text.core(key) or "-"), [])
                # Payers leave off a prefix or add one, but INV-17 is not CN-17.
                if key not in self._numbered or not quoted:
                    quoted += found if len(found) == 1 else []
                strange |= not found and self._is_like_theirs(party, key)
        quoted += [pk for pk in line.answered_with if pk in self.items]
        if len(owners := {self.items[pk].party for pk in quoted}) == 1 and owners < set(parties):
            parties = tuple(owners)
        strange |= not quoted and bank_text.names_a_bill(line.text)
        return Clues(parties, tuple(dict.fromkeys(quoted)), strange, bool(payee and not parties))

    def between(self, party: str, first: dt.date, last: dt.date) -> list[Item]:
        """The open ones, oldest first."""
        return within(self._open.get(party, []), first, last)

    def around(self, party: str, day: dt.date) -> list[Item]:
        """The open ones that are nearest to the day, oldest first."""
        return nearest(self._open.get(party, []), day)

    def owing(self, line: Line, party: str = "") -> list[Item]:
        """The nearest bills on which the line's amount is owed, to this party or to anyone."""
        return nearest(self._owing.get((party, line.amount, line.currency), []), line.date)

    def paid_to(self, party: str, day: dt.date, bill_ids: Iterable[int]) -> list[Paid]:
        """The payments that are nearest to the day, and those of these bills."""
        theirs = (e for pk in bill_ids for e in self._paying.get(pk, ()) if e.party == party)
        return list(dict.fromkeys([*theirs, *nearest(self.payments.get(party, []), day)]))

    def add_payment(self, payment: Paid) -> None:
        insort(self.payments[payment.party], payment, key=_date)
        for pk in payment.bill_ids:
            self._paying[pk].append(payment)

    def settle(self, settlement: Settlement) -> None:
        for share in settlement.shares:
            item = self.items[share.bill_id]
            for listing in self._listings(item):
                del listing[bisect_left(listing, _order(item), key=_order)]
            item = replace(item, settled=item.settled + share.amount + share.written_off)
            self.items[item.id] = item
            for listing in self._listings(item):
                insort(listing, item, key=_order)

    def _listings(self, item: Item) -> Iterator[list[Item]]:
        if item.is_open:
            yield self._open[item.party]
            for total in () if item.is_credit else set(item.totals):
                for party in (item.party, ""):
                    yield self._owing[party, total - item.settled, item.currency]

    def _holders(self, key: str, parties: tuple[str, ...]) -> list[int]:
        holders = self._numbered.get(key, [])
        if parties:
            return holders if len(key) >= 3 else []
        return holders if len(key) >= 4 and len(holders) <= _MOST_HOLDERS else []

    def _is_like_theirs(self, party: str, key: str) -> bool:
        """Bare digits may as well be a card's or a mandate's, unless they continue the series."""
        if any(self.items[pk].party == party for pk in self._numbered.get(key, ())):
            return False
        if not key.isdigit():
            return (party, bank_text.shape(key)) in self._shapes
        first, last = self._series.get(party, (0, 0))
        serial = int(key) if _SERIAL.fullmatch(key) else None
        return bool(last and serial) and first - _GAP <= (serial or 0) <= last + _GAP

    def _resembles(self, party: str, payee: str) -> bool:
        letters = payee.replace(" ", "")
        return (
            len(letters) >= 4 and partial_ratio(name_key(self.parties[party].name), letters) >= 80
        )
