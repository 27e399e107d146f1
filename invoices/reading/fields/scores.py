"""The ranker's opinion of each candidate, pooled over the pages of a bill."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from invoices.reading.fields.amounts import decimal_mark
from invoices.reading.fields.candidates import Candidate, Role
from invoices.reading.fields.context import Context
from invoices.reading.fields.features import Floats, describe
from invoices.reading.fields.layout import Layout, around, lay_out
from invoices.reading.fields.ranker import IMPOSSIBLE, shipped_ranker
from invoices.reading.values import Evidence, Page

Value = TypeVar("Value", bound=Hashable)

# Real documents surprise the ranker more often than generated ones, so its odds are softened.
TEMPERATURE = 1.15
# A bill names itself on its first page. Later pages count for less, except for its sums.
LATER_PAGE = 0.3
# The odds that a field is nowhere. The ranker's are for one page, but a whole bill nearly always
# has these.
ABSENT = {Role.SUPPLIER: 0.05, Role.NUMBER: 0.3, Role.DATE: 0.1, Role.TOTAL: 0.3}


@dataclass(frozen=True, slots=True)
class ScoredPage:
    layout: Layout
    candidates: list[Candidate]
    contexts: list[Context]
    odds: Floats

    def with_odds(self, role: Role, odds: Floats) -> "ScoredPage":
        changed = self.odds.copy()
        changed[:, role] = odds
        return replace(self, odds=changed)


class Pick(NamedTuple):
    """A candidate in one role."""

    page: ScoredPage
    place: int
    odds: float

    @property
    def candidate(self) -> Candidate:
        return self.page.candidates[self.place]

    @property
    def probability(self) -> float:
        return self.odds / (1 + self.odds)

    @property
    def row(self) -> tuple[int, int]:
        return self.page.layout.page.number, self.candidate.cell.row

    def evidence(self, confidence: float) -> Evidence:
        """Evidence covers whole words, so that a second reading sees what the first did."""
        candidate, layout = self.candidate, self.page.layout
        text = candidate.cell.text
        start = text.rfind(" ", 0, candidate.start + 1) + 1
        end = (text + " ").index(" ", candidate.end - 1 + (text[candidate.end - 1] == " "))
        printed, (rect, _) = " ".join(text[start:end].split()), candidate.cell.part(start, end)
        if candidate.second_line:
            printed, rect = candidate.text, around(rect, candidate.rect)
        confidence *= candidate.legibility**0.35
        return Evidence(layout.page.source, round(confidence, 3), layout.box(rect), printed)


@dataclass(frozen=True, slots=True)
class Choice(Generic[Value]):
    """One value for a field, with every place that prints it, likeliest first."""

    value: Value
    probability: float
    picks: list[Pick]

    @property
    def evidence(self) -> Evidence:
        return self.picks[0].evidence(self.probability)


def score_pages(pages: Sequence[Page]) -> list[ScoredPage]:
    layouts = [lay_out(page) for page in pages]
    marks = [decimal_mark(cell.text for cell in layout.cells) for layout in layouts]
    known = set(marks) - {None}
    shared = known.pop() if len(known) == 1 else None
    return [_score(layout, mark or shared) for layout, mark in zip(layouts, marks, strict=True)]


def _score(layout: Layout, mark: str | None) -> ScoredPage:
    features = describe(layout, mark)
    if features is None:
        return ScoredPage(layout, [], [], np.zeros((0, len(Role)), np.float32))
    scores = shipped_ranker().log_odds(features)
    odds = np.exp(scores / TEMPERATURE) * (scores > IMPOSSIBLE)
    return ScoredPage(layout, features.candidates, features.contexts, odds)


def picks(pages: Sequence[ScoredPage], role: Role, least: float) -> list[Pick]:
    """The candidates with at least that probability, in reading order."""
    return [
        Pick(page, place, float(page.odds[place, role]))
        for page in pages
        for place in np.flatnonzero(page.odds[:, role] > least / (1 - least)).tolist()
    ]


def choices(
    pages: Sequence[ScoredPage], role: Role, value_of: Callable[[Candidate], Value]
) -> list[Choice[Value]]:
    """A field's possible values, likeliest first. What is left of certainty says it is absent."""
    groups: dict[Value, list[Pick]] = {}
    found = picks(pages, role, 0.0005)
    for pick in found or (picks(pages, role, 1e-9) if role is Role.DATE else ()):
        if role < Role.TOTAL and pick.page is not pages[0]:
            pick = pick._replace(odds=pick.odds * LATER_PAGE)
        groups.setdefault(value_of(pick.candidate), []).append(pick)
    for group in groups.values():
        group.sort(key=lambda pick: -pick.odds)
    # A running head on 200 pages is no better evidence than one on three.
    odds = {value: sum(pick.odds for pick in group[:3]) for value, group in groups.items()}
    whole = ABSENT.get(role, 1) + sum(odds.values())
    options = [Choice(value, odds[value] / whole, group) for value, group in groups.items()]
    return sorted(options, key=lambda choice: -choice.probability)


def best(options: Sequence[Choice[Value]], least: float) -> Choice[Value] | None:
    return options[0] if options and options[0].probability >= least else None
