"""Links bank lines to bills, surest evidence first, and only where one answer stands out."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import combinations

from investigations.reconciling.books import Books, Clues, nearest, within
from investigations.reconciling.settling import (
    as_far_as_it_goes,
    exact_way,
    groups_paying,
    in_full,
)
from investigations.reconciling.values import Item, Line, Link, Paid, Settlement
from invoices.money import ZERO

# How far a payment may fall before its bill's date, and after it when no number is quoted.
EARLY, LATE = dt.timedelta(3), dt.timedelta(120)
# How long a payment in the ledger may take to reach the bank: as a rule, and as a cheque.
CLEARING, SLOW_CLEARING = 5, 30
# A bill that was asked for may be dated after its payment. Any later, it is next month's.
_AWAITED = dt.timedelta(14)
_ON_THE_DAY, _WELL_APART = 5, 20
_MOST_INSTALMENTS, _LINES_TRIED = 4, 10

Waiting = list[tuple[Line, Clues]]
# The ledger's payments that no bank line stands for, by amount and currency, oldest first.
Unbanked = dict[tuple[Decimal, str], list[Paid]]


def reconcile(lines: Sequence[Line], books: Books) -> list[Link]:
    """Settles the linked bills in `books`, so that no bill is paid twice."""
    waiting = [(e, books.clues(e)) for e in sorted(lines, key=lambda each: (each.date, each.id))]
    unbanked = _unbanked(books)
    links = list(_in_the_ledger(waiting, books, unbanked))
    # A line that may yet be one of the ledger's payments must not become a second one.
    waiting = [each for each in waiting if not _ledger_payments(*each, unbanked)]
    for step in (_by_number, _by_amount, _in_turn, _instalments, _together):
        closed = {link.line.id for link in links}
        waiting = [each for each in waiting if each[0].id not in closed]
        for link in step(waiting, books):
            books.settle(link.settlement)
            links.append(link)
    return links


def is_early(line: Line, item: Item) -> bool:
    return line.date + EARLY < item.date and not (line.awaits_bill or item.is_credit)


def is_payable(line: Line, item: Item) -> bool:
    """Whether paying it would surprise nobody."""
    held = item.disputed or item.blocked or is_early(line, item)
    return item.is_open and item.currency == line.currency and not held


def _unbanked(books: Books) -> Unbanked:
    unbanked: Unbanked = defaultdict(list)
    waited_for = (e for payments in books.payments.values() for e in payments if not e.is_banked)
    for each in sorted(waited_for, key=lambda each: each.date):
        unbanked[each.amount, each.currency].append(each)
    return unbanked


def _in_the_ledger(waiting: Waiting, books: Books, unbanked: Unbanked) -> Iterator[Link]:
    # A line that names its supplier chooses first.
    for line, clues in sorted(waiting, key=lambda each: not each[1].parties):
        fitting = _ledger_payments(line, clues, unbanked)
        if len({each.party for each in fitting}) != 1:
            continue
        payment = min(fitting, key=lambda each: abs(each.date - line.date))
        is_slow = (line.date - payment.date).days > CLEARING
        # It may as well be this month's rent as last month's cheque.
        if is_slow and _equal_bills(line, clues, books):
            continue
        # Wages and transfers are round sums too.
        if clues.stranger and not clues.quoted and payment.party and line.amount % 10 == 0:
            continue
        unbanked[line.amount, line.currency].remove(payment)
        yield Link(line, "The ledger has this payment", Settlement(payment_id=payment.id))


def _ledger_payments(line: Line, clues: Clues, unbanked: Unbanked) -> list[Paid]:
    is_pointed_to = clues.quoted or (clues.parties and not clues.strange_number)
    longest = SLOW_CLEARING if is_pointed_to else CLEARING
    return [
        each
        for each in nearest(unbanked.get((line.amount, line.currency), []), line.date)
        if -CLEARING <= (line.date - each.date).days <= longest and _may_be(each, clues)
    ]


def _may_be(payment: Paid, clues: Clues) -> bool:
    if clues.quoted and payment.bill_ids:
        return not set(clues.quoted).isdisjoint(payment.bill_ids)
    return not clues.parties or not payment.party or payment.party in clues.parties


def _by_number(waiting: Waiting, books: Books) -> Iterator[Link]:
    for line, clues in waiting:
        answers = [
            (items, way)
            for items in _by_party([books.items[pk] for pk in clues.quoted])
            if all(is_payable(line, each) for each in items)
            and (way := exact_way(items, line.amount, line.currency)) is not None
        ]
        if len(answers) == 1:
            yield Link(line, "Number and amount agree", in_full(*answers[0]))


def _by_amount(waiting: Waiting, books: Books) -> Iterator[Link]:
    for line, clues in waiting:
        bills = _equal_bills(line, clues, books)
        if len(bills) > 1:
            bills = _due_on_the_day(line, bills)
        if len(bills) == 1:
            yield _paying(line, bills, "Supplier and amount agree")


def _in_turn(waiting: Waiting, books: Books) -> Iterator[Link]:
    """As many like payments as like bills, as with rent, settle them all whatever the order."""
    alike: dict[tuple[str, Decimal], list[tuple[Line, list[Item]]]] = defaultdict(list)
    for line, clues in waiting:
        if len(clues.parties) == 1 and (bills := _equal_bills(line, clues, books)):
            alike[clues.parties[0], line.amount].append((line, bills))
    for group in alike.values():
        bills = sorted({b for _, found in group for b in found}, key=lambda b: (b.date, b.id))
        if len(bills) == len(group):
            pairs = list(zip(group, bills, strict=True))
            if all(bill in found for (_, found), bill in pairs):
                for (line, _), bill in pairs:
                    yield _paying(line, [bill], "Equal bills, paid in turn")


def _instalments(waiting: Waiting, books: Books) -> Iterator[Link]:
    of_bill: dict[int, list[Line]] = defaultdict(list)
    of_party: dict[str, list[Line]] = defaultdict(list)
    for line, clues in waiting:
        if len(clues.quoted) == 1:
            of_bill[clues.quoted[0]].append(line)
        elif len(clues.parties) == 1 and not (clues.quoted or clues.strange_number):
            of_party[clues.parties[0]].append(line)
    for party, lines in of_party.items():
        for bill in books.between(party, lines[0].date - LATE, lines[-1].date + EARLY):
            later = within(lines, bill.date, bill.date + LATE)
            # Among many lines, some will add up to a bill by chance.
            if not bill.is_credit and len(later) <= _LINES_TRIED:
                of_bill[bill.id] += later
    answers = {pk: _adding_up(lines, books.items[pk]) for pk, lines in of_bill.items()}
    claims = Counter(line for found in answers.values() for lines in found for line in lines)
    for pk, found in answers.items():
        if len(found) == 1 and all(claims[line] == 1 for line in found[0]):
            total = sum((line.amount for line in found[0]), ZERO)
            way = exact_way([books.items[pk]], total, found[0][0].currency) or 0
            for line in found[0]:
                settlement = as_far_as_it_goes([books.items[pk]], way, line.amount)
                yield Link(line, f"One of {len(found[0])} payments that add up to it", settlement)


def _adding_up(lines: Sequence[Line], bill: Item) -> list[Sequence[Line]]:
    amounts = {total - bill.settled for total in bill.totals}
    parts = [each for each in lines if is_payable(each, bill) and each.amount < max(amounts)]
    if len(parts) > 1 and sum(each.amount for each in parts) in amounts:
        return [parts]
    sizes = range(2, _MOST_INSTALMENTS) if len(parts) <= _LINES_TRIED else ()
    groups = (group for size in sizes for group in combinations(parts, size))
    return [group for group in groups if sum(each.amount for each in group) in amounts]


def _together(waiting: Waiting, books: Books) -> Iterator[Link]:
    for line, clues in waiting:
        quoted = [books.items[pk] for pk in clues.quoted]
        if (clues.strange_number and not quoted) or _equal_bills(line, clues, books):
            continue
        groups = [
            group
            for party in clues.parties or {each.party for each in quoted}
            for group in groups_paying(_payable(line, party, books, quoted), line.amount)
            if set(quoted) <= set(group)
        ]
        if len(groups) == 1:
            credited = any(each.is_credit for each in groups[0])
            reason = "The bills less credit notes agree" if credited else "The bills add up to it"
            yield _paying(line, groups[0], reason)


def _payable(line: Line, party: str, books: Books, quoted: Sequence[Item]) -> list[Item]:
    near = within(books.around(party, line.date), line.date - LATE, line.date + EARLY)
    older = [each for each in quoted if each.party == party and each not in near]
    return [each for each in older + near if is_payable(line, each)]


def _equal_bills(line: Line, clues: Clues, books: Books) -> list[Item]:
    """The named supplier's, unless the line says that it is for something else."""
    if clues.quoted or clues.strange_number or not clues.parties:
        return []
    return [
        each
        for party in clues.parties
        for each in books.owing(line, party)
        if is_payable(line, each) and each.date - _AWAITED <= line.date <= each.date + LATE
    ]


def _due_on_the_day(line: Line, bills: Sequence[Item]) -> list[Item]:
    """A direct debit is taken when its bill falls due, and equal bills fall due weeks apart."""
    days = {each: abs((line.date - (each.due_date or each.date)).days) for each in bills}
    near = [each for each in bills if days[each] < _WELL_APART]
    return near if len(near) == 1 and days[near[0]] <= _ON_THE_DAY else []


def _by_party(items: Sequence[Item]) -> list[list[Item]]:
    parties = dict.fromkeys(each.party for each in items)
    return [[each for each in items if each.party == party] for party in parties]


def _paying(line: Line, items: Sequence[Item], reason: str) -> Link:
    return Link(line, reason, in_full(items, exact_way(items, line.amount, line.currency) or 0))
