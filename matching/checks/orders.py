"""Two- and three-way matching of a whole bill."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal

from invoices.content import BillContent, LineContent
from invoices.money import ZERO, rounded
from invoices.reading.values import Kind
from matching.checks.books import Books, KnownOrder
from matching.checks.order_lines import (
    Terms,
    check_pair,
    line_named,
    needs_receipt,
    price_agrees,
    price_difference,
)
from matching.checks.order_search import Search, find_orders, has_no_items, open_values
from matching.checks.pairing import Grid, Pair
from matching.checks.sentences import figure, figures, listed, money
from matching.checks.units import CARRIAGE
from matching.findings import Code, Finding

MOST_OF_A_KIND = 5


@dataclass(frozen=True)
class Match:
    search: Search = field(default_factory=Search)
    # Each with the codes of what was found about it.
    pairs: Sequence[tuple[Pair, tuple[Code, ...]]] = ()
    unpaired: Sequence[tuple[int, LineContent]] = ()
    findings: Sequence[Finding] = ()


def match_orders(bill: BillContent, books: Books) -> Match:
    if not books.keeps_orders:
        return Match()
    grid, terms = Grid(bill, books.orders), terms_for(bill, books)
    search = find_orders(bill, books, grid)
    pairs = grid.pairs(search.orders, books.pairings)
    if bill.kind == Kind.CREDIT_NOTE:
        return Match(search, [(pair, ()) for pair in _given_back(pairs, terms)])
    findings = [*_not_found(search), *_orders_amiss(search.orders, bill)]
    unpaired = _without_pairs(grid, pairs) if search.orders else []
    if unpaired and not pairs and not books.pairings and (shares := _as_one_sum(bill, search)):
        pairs, unpaired = shares, []
        findings += _sum_differs(bill, search)
    checked, running = [], defaultdict[int, Decimal](Decimal)
    for pair in pairs:
        running[pair.line.id] += pair.quantity
        found = list(check_pair(pair, running[pair.line.id], terms))
        checked.append((pair, tuple(each.code for each in found)))
        findings += found
    findings += _unordered(unpaired, search.orders, terms)
    findings = findings or list(_prices_add_up(pairs, search, terms))
    findings += _discount_withheld(bill, pairs, search, terms)
    if pairs and not findings:
        findings += _clean(pairs, search, running, terms)
    return Match(search, checked, unpaired, list(_abridged(findings)))


def terms_for(bill: BillContent, books: Books) -> Terms:
    rate, limits = bill.exchange_rate or 1, books.limits
    limits = replace(
        limits,
        price_amount=limits.price_amount / rate,
        quantity_amount=limits.quantity_amount / rate,
        charges_amount=limits.charges_amount / rate,
    )
    return Terms(limits, bill.currency or books.currency)


def _given_back(pairs: list[Pair], terms: Terms) -> Iterator[Pair]:
    """A credit for goods frees them to be billed again. A credit off their price does not."""
    given: dict[int, Decimal] = defaultdict(Decimal)
    for pair in pairs:
        for_goods = price_agrees(pair, terms) or price_difference(pair) > 0
        is_comparable = pair.order.currency == terms.currency and not pair.units_clash
        is_sound = pair.order.is_theirs and for_goods and is_comparable
        most = max(pair.line.billed - given[pair.line.id], ZERO) if is_sound else ZERO
        given[pair.line.id] += (quantity := min(pair.quantity, most))
        yield replace(pair, quantity=-quantity)


def _without_pairs(grid: Grid, pairs: list[Pair]) -> list[tuple[int, LineContent]]:
    paired = {pair.position for pair in pairs}
    return [(position, line) for position, line in grid.rows if position not in paired]


def _not_found(search: Search) -> Iterator[Finding]:
    inferred = [order for order in search.orders if order.id in search.inferred]
    for number in search.unknown:
        hint = f" Its lines fit {_orders(inferred)}." if inferred else ""
        message = f"The bill quotes order {number}, which is not on file.{hint}"
        yield Finding(Code.PO_NOT_FOUND, message, figures(quoted=number), order_ids=_ids(inferred))
    if search.rivals:
        numbers = listed((order.number for order in search.rivals), "or")
        message = f"It may be for order {numbers}, but nothing on the bill settles that."
        yield Finding(Code.PO_NOT_FOUND, message, order_ids=_ids(search.rivals))
    if search.spent and not search.unknown:
        state = "closed" if search.spent.closed else "already billed in full"
        number = search.spent.number
        message = f"It quotes no order. These goods were on order {number}, which is {state}."
        yield Finding(Code.PO_NOT_FOUND, message, order_ids=(search.spent.id,))


def _orders_amiss(orders: Sequence[KnownOrder], bill: BillContent) -> Iterator[Finding]:
    for order in orders:
        faults = {}
        if not order.is_theirs:
            faults[Code.PO_SUPPLIER_MISMATCH] = (
                f"was placed with {order.supplier}, but the bill is from "
                f"{bill.supplier_name or 'an unknown supplier'}"
            )
        if order.closed:
            faults[Code.PO_CLOSED] = "is closed"
        if bill.currency and order.currency != bill.currency:
            faults[Code.CURRENCY_MISMATCH] = (
                f"is in {order.currency}, but the bill is in {bill.currency}"
            )
        for code, fault in faults.items():
            message = f"Order {order.number} {fault}."
            yield Finding(code, message, figures(order=order.number), order_ids=(order.id,))


def _sum_agrees(bill: BillContent, search: Search) -> tuple[bool, bool]:
    """Whether the bill is for all that has arrived, and whether it is for all that is left."""
    arrived, left = (sum(each) for each in zip(*map(open_values, search.orders), strict=True))
    return abs(arrived - bill.lines_net) <= bill.leeway, abs(left - bill.lines_net) <= bill.leeway


def _as_one_sum(bill: BillContent, search: Search) -> list[Pair]:
    """A bill with no items takes a share of every line, so that they cannot be billed twice."""
    for_arrived, for_left = _sum_agrees(bill, search)
    is_summary = len(bill.lines) == 1 and bill.lines[0].quantity in (None, 1)
    if not has_no_items(bill) and not (is_summary and (for_arrived or for_left)):
        return []
    lines = [(order, line) for order in search.orders for line in order.lines]
    shares = [max(line.waiting if for_arrived else line.left, ZERO) for _, line in lines]
    shares = shares if any(shares) else [line.quantity for _, line in lines]
    value = sum(share * line.unit_price for share, (_, line) in zip(shares, lines, strict=True))
    scale = 1 if for_arrived or for_left or not value else bill.lines_net / value
    return [
        Pair(1, bill.lines[0], order, line, quantity, quantity * line.unit_price)
        for share, (order, line) in zip(shares, lines, strict=True)
        if (quantity := round(share * scale, 6)) > 0
    ]


def _sum_differs(bill: BillContent, search: Search) -> Iterator[Finding]:
    if not any(_sum_agrees(bill, search)):
        left = rounded(sum((open_values(x)[1] for x in search.orders), ZERO), bill.currency)
        message = (
            f"The bill has no items to compare. It is for {money(bill.lines_net, bill.currency)}, "
            f"and {money(left, bill.currency)} is left on {_orders(search.orders)}."
        )
        facts = figures(expected=left, actual=bill.lines_net)
        yield Finding(Code.UNORDERED_LINE, message, facts, order_ids=_ids(search.orders))


def is_carriage(line: LineContent) -> bool:
    return line.is_charge or bool(CARRIAGE.fullmatch(line.description.strip()))


def _unordered(
    lines: Sequence[tuple[int, LineContent]], orders: Sequence[KnownOrder], terms: Terms
) -> Iterator[Finding]:
    carriage = sum(line.net for _, line in lines if is_carriage(line))
    for position, line in lines:
        if not is_carriage(line) or carriage > terms.limits.charges_amount:
            message = (
                f"{line_named(position, line.description)}, for "
                f"{money(line.net, terms.currency)}, is not on {_orders(orders)}."
            )
            facts = figures(line=position, actual=line.net)
            yield Finding(Code.UNORDERED_LINE, message, facts, order_ids=_ids(orders))


def _prices_add_up(pairs: list[Pair], search: Search, terms: Terms) -> Iterator[Finding]:
    """Many small rises can make a large one. Each line's own rounding is left out of it."""
    rises = (rounded(price_difference(pair), terms.currency) for pair in pairs)
    if (extra := sum(rises, ZERO)) > terms.limits.price_amount:
        message = (
            f"Each price is near the order's, but together they come to "
            f"{money(extra, terms.currency)} more."
        )
        yield Finding(
            Code.PRICE_VARIANCE, message, figures(difference=extra), order_ids=_ids(search.orders)
        )


def _discount_withheld(
    bill: BillContent, pairs: list[Pair], search: Search, terms: Terms
) -> Iterator[Finding]:
    """An order's discount line is due in proportion to how much of the order is billed."""
    values = [x.quantity * x.unit_price for order in search.orders for x in order.lines]
    goods, agreed = sum(max(x, ZERO) for x in values), -sum(min(x, ZERO) for x in values)
    if not goods or not agreed:
        return
    billed = sum((pair.quantity * pair.line.unit_price for pair in pairs), ZERO)
    due = rounded(billed * agreed / goods, terms.currency)
    given = -sum((min(line.net, ZERO) for line in bill.lines), ZERO)
    if due - given > bill.leeway:
        message = (
            f"A discount of {money(due, terms.currency)} is due under {_orders(search.orders)}, "
            f"but the bill gives {money(abs(given), terms.currency)}."
        )
        facts = figures(expected=due, actual=abs(given))
        yield Finding(Code.PRICE_VARIANCE, message, facts, order_ids=_ids(search.orders))


def _clean(
    pairs: list[Pair], search: Search, billed: dict[int, Decimal], terms: Terms
) -> Iterator[Finding]:
    orders = list({pair.order.id: pair.order for pair in pairs}.values())
    named, ids = _orders(orders), _ids(orders)
    how = "".join(
        f" It quotes {slip}, taken as a slip for {order.number}."
        if (slip := search.inferred[order.id])
        else f" Order {order.number} is not quoted, and was found from the bill's lines."
        for order in orders
        if order.id in search.inferred
    )
    facts = figures(orders=", ".join(order.number for order in orders))
    to_come = [
        line
        for order in orders
        for line in order.lines
        if not line.is_service
        and line.received < line.quantity * (1 - terms.limits.quantity_percent / 100)
    ]
    if len(orders) > 1:
        yield Finding(Code.MULTIPLE_POS, f"The bill covers {named}.", facts, order_ids=ids)
    if not any(needs_receipt(pair, terms.limits) for pair in pairs):
        message = f"Prices and quantities agree with {named}. No goods receipt is needed.{how}"
        yield Finding(Code.TWO_WAY_MATCH, message, facts, order_ids=ids)
    elif to_come:
        line = next((each for each in to_come if each.id in billed), to_come[0])
        message = (
            f"It bills only what has arrived on {named}. Of {figure(line.quantity, line.unit)} "
            f"{line.description}, {figure(line.quantity - line.received)} are still to come.{how}"
        )
        yield Finding(Code.PARTIAL_SHIPMENT, message, facts, order_ids=ids)
    else:
        message = f"Prices and quantities agree with {named} and with the goods received.{how}"
        yield Finding(Code.THREE_WAY_MATCH, message, facts, order_ids=ids)


def _abridged(findings: Sequence[Finding]) -> Iterator[Finding]:
    seen: Counter[Code] = Counter()
    for finding in findings:
        seen[finding.code] += 1
        if seen[finding.code] <= MOST_OF_A_KIND:
            yield finding
    for code, count in seen.items():
        if (more := count - MOST_OF_A_KIND) > 0:
            yield Finding(code, f"{code.label}: {more:,} more like these.", figures(more=more))


def _orders(orders: Sequence[KnownOrder]) -> str:
    return f"order{'s' if len(orders) > 1 else ''} {listed(order.number for order in orders)}"


def _ids(orders: Sequence[KnownOrder]) -> tuple[int, ...]:
    return tuple(order.id for order in orders)
