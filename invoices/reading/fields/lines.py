"""Reads each line's description, quantity, price and rate from the row of its amount."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import reduce
from itertools import groupby, product
from typing import NamedTuple

from invoices.reading.fields.candidates import Candidate, Role
from invoices.reading.fields.descriptions import describe_rows, without
from invoices.reading.fields.itemising import ZERO, Item, total_of
from invoices.reading.fields.layout import Cell, around
from invoices.reading.fields.scores import Pick, ScoredPage
from invoices.reading.fields.sums import Sums
from invoices.reading.fields.taxes import in_row, is_rate
from invoices.reading.fields.terms import wording
from invoices.reading.values import Charge, Line, TaxBand

_TAX_LETTER = re.compile(r"\s{0,2}(?:€\s?)?([A-Z]{1,3}|\d)\W?$")


class _Price(NamedTuple):
    quantity: Candidate | None
    price: Candidate | None
    unit_price: Decimal | None
    is_proven: bool = False


def _net_prices(price: Decimal, others: list[Candidate]) -> Iterator[Decimal]:
    """A price as it is, less each discount in its row, and per hundred or thousand."""
    yield price
    for other in others:
        size = abs(other.amount or ZERO)
        if 0 < size < 100:
            yield price * (100 - size) / 100
        if 0 < size < price and not is_rate(other):
            yield price - size
    yield from (price / 100, price / 1000)


def _odds_in_column(pick: Pick, role: Role) -> float:
    """A heading that names the role outweighs the look of the figure."""
    odds = float(pick.page.odds[pick.place, role])
    is_headed = role.name.lower() in wording(pick.page.contexts[pick.place].heading).exactly
    return 0.5 + 20 * odds if is_headed and not is_rate(pick.candidate) else odds


def _pricing(item: Item, figures: list[Pick]) -> _Price:
    """The likeliest quantity and price, preferring two that multiply to the amount."""
    amount = abs(item.amount)

    def ranked(role: Role) -> list[tuple[float, Candidate]]:
        chances = [(_odds_in_column(each, role), each.candidate) for each in figures]
        return sorted(
            ((odds / (1 + odds), each) for odds, each in chances), key=lambda pair: -pair[0]
        )[:4]

    quantities, prices = ranked(Role.QUANTITY), ranked(Role.UNIT_PRICE)
    pairs = [
        (a * b, count, price)
        for (a, count), (b, price) in product(quantities, prices)
        if count is not price
    ]
    for chance, count, price in sorted(pairs, key=lambda pair: -pair[0]):
        units, each = abs(count.amount or ZERO), abs(price.amount or ZERO)
        others = [pick.candidate for pick in figures if pick.candidate not in (count, price)]
        for rank, net_price in enumerate(_net_prices(each, others)):
            slack = Decimal("0.011") + min(units * Decimal("0.005"), amount / 200)
            if (
                units
                and abs(units * net_price - amount) <= slack
                and chance > (0.02 if rank else 1e-5)
            ):
                return _Price(count, price, net_price, is_proven=True)
    quantity, listed = (
        found[0][1] if found and found[0][0] > 0.3 else None for found in (quantities, prices)
    )
    return _Price(quantity, listed, abs(listed.amount or ZERO) if listed else None)


def _pricing_near(item: Item, places: list[int], next_row: int) -> _Price:
    """Tills put "2 @ 1.50" on the next row, and a tall row may have its figures on two levels."""
    page = item.pick.page
    figures = [Pick(page, at, 0) for at in places if page.candidates[at].amount is not None]
    level = _pricing(item, figures)
    if level.quantity:
        return level
    after = max([*places, item.pick.place]) + 1
    figures += [
        Pick(page, at, 0)
        for at, each in enumerate(page.candidates[after : after + 30], after)
        if each.amount and each.cell.row < next_row
    ]
    under = _pricing(item, figures)
    return under if under.is_proven else level


def _unit(page: ScoredPage, quantity: Candidate) -> str:
    texts = quantity.cell.text[quantity.end :].split()[:1]
    texts += [cell.text for cell in page.layout.rows[quantity.cell.row]]
    units = (text for text in texts if "measure" in wording(text).exactly)
    return next((text for text in units if text.rstrip(".").isalpha()), "")


def _implied_quantity(amount: Decimal, price: Decimal | None) -> Decimal | None:
    return (amount / price).to_integral() if price and amount and not amount % price else None


def _line(item: Item, cells: list[Cell], next_row: int) -> Line:
    page, own = item.pick.page, item.pick.candidate
    places = [place for place, _ in in_row(item.pick)]
    quantity, price, unit_price, _ = _pricing_near(item, places, next_row)

    def likeliest(role: Role) -> Candidate | None:
        place = max(places, key=lambda at: float(page.odds[at, role]), default=None)
        return page.candidates[place] if place is not None and page.odds[place, role] > 1 else None

    rate, sku = likeliest(Role.LINE_RATE), likeliest(Role.SKU)
    used = [each for each in (own, quantity, price, rate, sku) if each]
    count = quantity.amount if quantity else _implied_quantity(item.amount, unit_price)
    texts = (without(cell.text, [each for each in used if each.cell is cell]) for cell in cells)
    rects = (cell.rect for cell in (*cells, *(each.cell for each in used)))
    return Line(
        description=" ".join(filter(None, texts)),
        net=item.amount,
        quantity=count.copy_sign(item.amount) if count is not None else None,
        unit_price=unit_price,
        tax_rate=rate.amount if rate else None,
        sku=sku.text if sku else "",
        unit=_unit(page, quantity) if quantity else "",
        box=page.layout.box(reduce(around, rects)),
    )


def _charge(item: Item) -> Charge:
    pick = item.pick
    context = pick.page.contexts[pick.place]
    description = (context.label or context.above).strip(" :$€£(-")
    return Charge(description, item.amount, box=pick.page.layout.box(pick.candidate.rect))


def _letter(item: Item) -> str:
    candidate = item.pick.candidate
    row = item.pick.page.layout.rows[candidate.cell.row]
    rest = " ".join(
        [
            candidate.cell.text[candidate.end :],
            *(c.text for c in row if c.index > candidate.cell.index),
        ]
    )
    return found[1] if (found := _TAX_LETTER.match(rest)) else ""


def _rates_by_letter(items: list[Item], sums: Sums, bands: Sequence[TaxBand]) -> dict[str, Decimal]:
    """A letter means the rate whose band its lines add up to, or that the summary gives it."""
    amounts: dict[str, Decimal] = defaultdict(Decimal)
    for item in items:
        amounts[_letter(item)] += item.amount
    rates = {each.letter: each.rate for each in sums.bands if each.letter and each.rate is not None}
    for (letter, amount), band in product(amounts.items(), bands):
        if band.net is not None and amount in (band.net, band.net + band.tax):
            rates[letter] = band.rate
    return rates


def _less_tax(
    parts: list[Line | Charge], tax: Decimal, currency: str | None
) -> list[Line | Charge]:
    """Take the tax out of amounts that include it."""
    # Only bills with inclusive prices pay for loading the currency tables.
    from invoices.money import spread

    rates = [part.tax_rate for part in parts]
    shares = [
        part.net * rate / (100 + rate)
        for part, rate in zip(parts, rates, strict=True)
        if rate is not None
    ]
    if len(shares) < len(parts) or not any(shares):
        shares = [part.net for part in parts]
    result: list[Line | Charge] = []
    for part, share in zip(parts, spread(tax, shares, currency), strict=True):
        part = replace(part, net=part.net - share)
        if isinstance(part, Line) and share and part.unit_price is not None:
            part = replace(part, unit_price=round(abs(part.net / (part.quantity or 1)), 4))
        result.append(part)
    return result


def lines_and_charges(
    sums: Sums, bands: Sequence[TaxBand], currency: str | None
) -> tuple[tuple[Line, ...], tuple[Charge, ...]]:
    items = [item for item in sums.items if item.role is Role.LINE_AMOUNT]
    others = [item for item in sums.items if item.role is not Role.LINE_AMOUNT]
    parts: list[Line | Charge] = []
    for _, group in groupby(items, key=lambda item: item.pick.row[0]):
        on_page = list(group)
        rows = [item.pick.row[1] for item in on_page]
        taken = {item.pick.row[1] for item in others if item.pick.page is on_page[0].pick.page}
        cells = describe_rows(on_page[0].pick.page, rows, taken)
        for item, row, next_row in zip(on_page, rows, [*rows[1:], rows[-1] + 3], strict=True):
            parts.append(_line(item, cells[row], next_row))
    parts += map(_charge, others)

    by_letter = _rates_by_letter(items, sums, bands)
    covers_all = len(bands) == 1 and bands[0].net == sums.net.value
    for place, item in enumerate((*items, *others)):
        if parts[place].tax_rate is None:
            rate = bands[0].rate if covers_all else by_letter.get(_letter(item))
            parts[place] = replace(parts[place], tax_rate=rate)
    if sums.items_add_up and total_of(sums.items) != sums.net.value:
        parts = _less_tax(parts, sums.tax_amount, currency)
    return (
        tuple(part for part in parts if isinstance(part, Line)),
        tuple(part for part in parts if isinstance(part, Charge)),
    )
