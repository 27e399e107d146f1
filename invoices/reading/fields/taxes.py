"""Finds the tax charged at each rate."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from invoices.reading.fields.candidates import Candidate, Role
from invoices.reading.fields.scores import Pick, ScoredPage, picks
from invoices.reading.fields.terms import wording
from invoices.reading.values import TaxBand

HIGHEST_RATE, LONGEST_ROW = 30, 40
_DENIED = re.compile(r"(?i)\b(?:no|not|n/a|nein|nicht|kein\w*|non|pas|nee|niet|geen)\b")


class PrintedBand(NamedTuple):
    pick: Pick
    rate: Decimal | None
    net: Decimal | None
    tax: Decimal

    @property
    def letter(self) -> str:
        """The code, such as A or SR, by which a till receipt marks this rate's lines."""
        row = self.pick.page.layout.row_text(self.pick.row[1])
        return found[1] if (found := re.match(r"\W*([A-Z]{1,3})(?![A-Za-z])", row)) else ""


def is_rate(candidate: Candidate) -> bool:
    return candidate.cell.text[candidate.end : candidate.end + 3].lstrip()[:1] == "%"


def fits(rate: Decimal, net: Decimal, tax: Decimal) -> bool:
    """Suppliers who round each line's tax drift by a few cents."""
    return abs(net * rate / 100 - tax) <= Decimal("0.021") + tax / 2000


def in_row(pick: Pick) -> list[tuple[int, Candidate]]:
    """The other candidates in a pick's row, from left to right."""
    row, first = pick.candidate.cell.row, max(pick.place - LONGEST_ROW, 0)
    near = enumerate(pick.page.candidates[first : pick.place + LONGEST_ROW], first)
    return [(place, each) for place, each in near if each.cell.row == row and place != pick.place]


def printed_rates(pages: Sequence[ScoredPage]) -> set[Decimal]:
    return {
        each.amount
        for page in pages
        for each in page.candidates
        if each.amount and 0 < each.amount <= HIGHEST_RATE and is_rate(each)
    }


def _band(pick: Pick) -> PrintedBand:
    tax = abs(pick.candidate.amount or Decimal(0))
    numbers = [
        (place, each, abs(each.amount)) for place, each in in_row(pick) if each.amount is not None
    ]
    marked = [value for _, each, value in numbers if is_rate(each) and value <= HIGHEST_RATE]
    odds = pick.page.odds[:, Role.BAND_NET]
    bases = [
        value
        for place, each, value in sorted(numbers, key=lambda n: -odds[n[0]])
        if not is_rate(each)
    ]
    for rate in marked or [value for *_, value in numbers if value <= HIGHEST_RATE]:
        for base in bases if tax else ():
            if fits(rate, base, tax):
                return PrintedBand(pick, rate, base, tax)
            if fits(rate, base - tax, tax):
                return PrintedBand(pick, rate, base - tax, tax)
    base_is_likely = any(odds[place] > 1 for place, *_ in numbers) and bases and not tax
    return PrintedBand(
        pick, marked[0] if marked else None, bases[0] if base_is_likely else None, tax
    )


def band_sets(pages: Sequence[ScoredPage]) -> list[list[PrintedBand]]:
    """Ways to take the printed bands: a summary may repeat them, or two taxes may be equal."""
    by_row: dict[tuple[int, int], Pick] = {}
    for pick in sorted(picks(pages, Role.BAND_TAX, 0.05), key=lambda pick: pick.odds):
        by_row[pick.row] = pick
    every = [_band(pick) for _, pick in sorted(by_row.items())]
    likely = [band for band in every if band.pick.probability > 0.4]
    proven = [band for band in every if band.net is not None]

    def distinct(bands: list[PrintedBand]) -> list[PrintedBand]:
        fullest_last = sorted(bands, key=lambda band: (band.net is not None, band.rate is not None))
        return list({band.tax: band for band in fullest_last}.values())

    return [
        bands for bands in (distinct(likely), likely, distinct(proven), distinct(every)) if bands
    ]


def tax_bands(
    printed: Sequence[PrintedBand], rates: set[Decimal], net: Decimal, tax: Decimal
) -> tuple[TaxBand, ...]:
    """The bands that make up the tax, or none when their rates are not all printed."""
    known = [TaxBand(band.rate, band.net, band.tax) for band in printed if band.rate is not None]
    if len(known) == 1 and known[0].net is None and fits(known[0].rate, net, tax):
        return (TaxBand(known[0].rate, net, tax),)
    if known and sum(band.tax for band in known) == tax:
        return tuple(sorted(known, key=lambda band: -band.rate))
    fitting = [rate for rate in sorted(rates) if tax and fits(rate, net, tax)]
    return tuple(TaxBand(rate, net, tax) for rate in fitting[:1])


def without_reverse_charge(page: ScoredPage) -> ScoredPage:
    """Tax that is printed beside those words is the buyer's to account for, and is not charged."""
    cells = page.layout.cells
    named = {cell.row for cell in cells if "reverse_charge" in wording(cell.text).terms}
    rows = {row for row in named if not _DENIED.search(page.layout.row_text(row))}
    if not rows:
        return page
    is_charged = np.array(
        [each.cell.row not in rows or not each.amount for each in page.candidates]
    )
    for role in (Role.TAX, Role.BAND_TAX):
        page = page.with_odds(role, page.odds[:, role] * is_charged)
    return page
