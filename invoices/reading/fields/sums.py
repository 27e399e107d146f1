"""Chooses the total, net and tax that the ranker and the arithmetic best agree on."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import accumulate, product

from invoices.reading.fields.candidates import Candidate, Role
from invoices.reading.fields.itemising import ZERO, Item, Itemiser, total_of
from invoices.reading.fields.scores import Choice, Pick, ScoredPage, best, choices, picks
from invoices.reading.fields.taxes import PrintedBand, band_sets, fits, printed_rates

# How much likelier a set of sums becomes with each piece of arithmetic that bears it out.
ITEMISED, AT_ITS_RATE, CHANGE_GIVEN = 6, 4, 12
# The chance that a net amount disagrees with its bill, or is in a place that the ranker doubts.
MISMATCH, MISPLACED = 0.004, 0.03


def _size(candidate: Candidate) -> Decimal:
    return abs(candidate.amount or ZERO)


@dataclass(frozen=True, slots=True)
class Sums:
    """A `Choice` with no picks was worked out rather than found."""

    total: Choice[Decimal]
    net: Choice[Decimal]
    tax: Choice[Decimal] | None
    rounding: Decimal
    paid: Choice[Decimal] | None
    bands: list[PrintedBand]
    rates: set[Decimal]
    items: list[Item]
    is_negative: bool
    items_add_up: bool
    # Whether something besides the lines bears the total out.
    is_borne_out: bool

    @property
    def tax_amount(self) -> Decimal:
        return self.tax.value if self.tax else ZERO

    @property
    def is_itemised_apart(self) -> bool:
        """Whether the lines bear the total out. One amount read as both proves nothing."""
        amounts = [item.pick.candidate for item in self.items]
        is_apart = any(
            pick.candidate not in amounts for pick in self.total.picks if pick.odds > 0.3
        )
        return self.items_add_up and is_apart

    @property
    def adds_up(self) -> bool:
        return self.net.value + self.tax_amount + self.rounding == self.total.value


class _Figures:
    """What the pages offer for each sum."""

    def __init__(self, pages: Sequence[ScoredPage]) -> None:
        def offered(role: Role, most: int) -> dict[Decimal, Choice[Decimal]]:
            return {each.value: each for each in choices(pages, role, _size)[:most]}

        self.totals, self.nets, self.taxes = (
            offered(Role.TOTAL, 6),
            offered(Role.NET, 8),
            offered(Role.TAX, 4),
        )
        self.paid = best(list(offered(Role.PAID, 1).values()), 0.5)
        self.itemiser = Itemiser(pages)
        self.band_sets, self.rates = band_sets(pages), printed_rates(pages)
        self.rates |= {band.rate for bands in self.band_sets for band in bands if band.rate}
        self.printed = {
            _size(each) for page in pages[-3:] for each in page.candidates if each.amount
        }

        def likely(role: Role, least: float) -> set[Decimal]:
            found = sorted(picks(pages, role, least), key=lambda pick: -pick.odds)
            return {_size(pick.candidate) for pick in found[:3]}

        self.roundings = {size for size in likely(Role.ROUNDING, 0.1) if 0 < size < 1}
        self.tendered, changes = likely(Role.TENDERED, 0.2), likely(Role.CHANGE, 0.2) - {ZERO}
        self.after_change = {given - change for given in self.tendered for change in changes}
        items = self.itemiser.likeliest
        charges = total_of([item for item in items if item.role is not Role.LINE_AMOUNT])
        self.subtotalled = {goods + charges for goods in likely(Role.SUBTOTAL, 0.3)}
        self.itemised = {total_of(items)} | (self.subtotalled if charges else set())
        for bands in self.band_sets[:1]:
            self.subtotalled.add(sum((band.net or ZERO for band in bands), ZERO))

    def total_options(self) -> dict[Decimal, float]:
        options = {value: each.probability for value, each in self.totals.items()}
        unfound = max(1 - sum(options.values()), 0)
        worked_out = [*self.after_change, *self.itemised]
        worked_out += [net + tax for net, tax in product(list(self.nets)[:1], list(self.taxes)[:1])]
        for value in worked_out:
            options[value] = options.get(value, 0) + unfound * 0.02
        paid = self.paid.value if self.paid else ZERO
        for value in self.totals:
            # What is left to pay after a deposit points to the total.
            if paid and value + paid in self.totals:
                options[value + paid] += 0.9 * options[value]
                options[value] *= 0.1
        for value, rounding in product(list(self.totals)[:1], self.roundings):
            # Some tills print the rounding and leave the rounded total to the cash line.
            for rounded in (value + rounding, value - rounding):
                if value * 20 % 1 and not rounded * 20 % 1:
                    options[rounded] = options.get(rounded, 0) + options[value]
        return {value: chance for value, chance in options.items() if value > 0 or chance > 0.9}

    def tax_options(self) -> dict[Decimal | None, float]:
        options: dict[Decimal | None, float] = {
            v: each.probability for v, each in self.taxes.items()
        }
        unfound = max(1 - sum(options.values()), 1e-4)
        options[None] = unfound
        for rank, bands in enumerate(self.band_sets):
            if len(bands) > 1 or bands[0].tax not in self.taxes:
                tax = sum((band.tax for band in bands), ZERO)
                chance = min(band.pick.probability for band in bands) / (1 + rank)
                options[tax] = max(options.get(tax, 0), chance * max(unfound, 0.3))
                options[None] = min(options[None], 1.01 - chance)
        return options

    def is_at_its_rates(self, net: Decimal, tax: Decimal) -> bool:
        """Whether the tax is a printed rate of the net, or the sum of bands that each are."""
        proven = ([band for band in bands if band.net is not None] for bands in self.band_sets)
        return bool(tax) and (
            any(fits(rate, net, tax) for rate in self.rates)
            or any(len(bands) > 1 and sum(band.tax for band in bands) == tax for bands in proven)
        )

    def support(self, total: Decimal, tax: Decimal, rounding: Decimal) -> float:
        net = total - tax - rounding
        unfound = max(1 - sum(each.probability for each in self.nets.values()), 0)
        weight = MISMATCH + 0.3 * unfound + MISPLACED * (bool(tax) and net in self.printed)
        weight += (
            self.nets[net].probability if net in self.nets else 0.3 * (net in self.subtotalled)
        )
        weight *= ITEMISED if {net, total - rounding} & self.itemised else 1
        weight *= AT_ITS_RATE if self.is_at_its_rates(net, tax) else 1
        weight *= CHANGE_GIVEN if total in self.after_change else 1
        weight *= 0.01 if tax > net * Decimal("0.4") else 1
        return weight * (0.3 if self.roundings and not rounding else 1)

    def combinations(self) -> Iterator[tuple[float, Decimal, Decimal | None, Decimal]]:
        roundings = [ZERO, *(sign * size for size in sorted(self.roundings) for sign in (1, -1))]
        totals, taxes = self.total_options(), self.tax_options()
        for total, tax, rounding in product(totals, taxes, roundings):
            weight = totals[total] * taxes[tax] * self.support(total, tax or ZERO, rounding)
            yield weight, total, tax, rounding


def _is_negative(found: list[Pick], itemiser: Itemiser) -> bool:
    """A payment is often printed as a minus, so a minus counts only if the lines agree."""
    minus = sum(pick.odds for pick in found if (pick.candidate.amount or 0) < 0)
    lines_agree = itemiser.sign < 0 or not itemiser.likeliest
    return minus > sum(pick.odds for pick in found) * (
        0.2 if itemiser.sign < 0 else 0.5 if lines_agree else 0.999
    )


def find_sums(pages: Sequence[ScoredPage]) -> Sums | None:
    figures = _Figures(pages)
    combinations = list(figures.combinations())
    if not combinations:
        return None
    _, total, tax, rounding = max(combinations, key=lambda each: each[0])
    shares: dict[str, float] = defaultdict(float)
    for weight, other_total, other_tax, _ in combinations:
        shares["all"] += weight
        shares["total"] += weight * (other_total == total)
        shares["tax"] += weight * ((other_tax or 0) == (tax or 0))

    def chosen(
        value: Decimal, offered: dict[Decimal, Choice[Decimal]], share: float
    ) -> Choice[Decimal]:
        return Choice(value, share, offered[value].picks if value in offered else [])

    net = total - (tax or ZERO) - rounding
    items = figures.itemiser.adding_up_to(net, total - rounding)
    is_net_printed = net in figures.nets or net in figures.subtotalled or net in figures.printed
    is_at_rate = figures.is_at_its_rates(net, tax or ZERO)
    is_borne_out = bool(tax and is_net_printed) or is_at_rate or total in figures.after_change
    printed_net = best(list(figures.nets.values()), 0.6)
    if printed_net and printed_net.value != net:
        # What passes for the net may be a subtotal, before some charge or with tax still in it.
        subtotals = {*accumulate(item.amount for item in items or ()), total - rounding}
        if printed_net.value not in subtotals and not (tax and is_net_printed):
            net = printed_net.value
            items = figures.itemiser.adding_up_to(net)
    total_share, tax_share = (shares[name] / (shares["all"] or 1) for name in ("total", "tax"))
    if not (is_borne_out or items):
        total_share = min(total_share, figures.total_options()[total])
    return Sums(
        total=chosen(total, figures.totals, total_share),
        net=chosen(net, figures.nets, min(total_share, tax_share)),
        tax=None if tax is None else chosen(tax, figures.taxes, tax_share),
        rounding=rounding,
        paid=figures.paid if figures.paid and 0 < figures.paid.value <= total else None,
        bands=next((each for each in figures.band_sets if sum(b.tax for b in each) == tax), []),
        rates=figures.rates,
        items=items or figures.itemiser.likeliest,
        is_negative=_is_negative(chosen(total, figures.totals, 0).picks, figures.itemiser),
        items_add_up=items is not None,
        is_borne_out=is_borne_out,
    )
