"""Codes bills. Live bills and replayed ones both come through here."""

import math
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from autopilot.coding.candidates import NO_CANDIDATES, Candidates, retrieve
from autopilot.coding.entries import Coding, Entry, EntryLine
from autopilot.coding.grounds import Alternative
from autopilot.coding.history import History, PastLine
from autopilot.coding.ranker import Ranker

T = TypeVar("T", bound=Hashable)


@dataclass(frozen=True, slots=True)
class LineProposal:
    coding: Coding | None
    # That the account, the tax code and the tracking are all right, before calibration.
    score: float
    # The likeliest first.
    alternatives: Sequence[Alternative] = ()
    candidates: Candidates = NO_CANDIDATES


@dataclass(frozen=True, slots=True)
class Proposal:
    entry: Entry
    lines: list[LineProposal]

    @property
    def codings(self) -> list[Coding | None]:
        return [line.coding for line in self.lines]

    @property
    def score(self) -> float:
        """Between what it would be if the lines were independent, and if they shared one fate."""
        scores = [line.score for line in self.lines] or [0.0]
        return math.sqrt(math.prod(scores) * min(scores))

    @property
    def is_all_given(self) -> bool:
        return all(line.given for line in self.entry.lines)


def propose(
    entries: Sequence[Entry],
    *,
    history: History,
    ranker: Ranker,
    archived: Collection[int] = (),
) -> list[Proposal]:
    """No bill's proposal depends on which others it is made with."""
    found = retrieve(entries, history)
    chances = iter(ranker.chances([each.features for bill in found for each in bill]))
    return [
        Proposal(
            entry,
            [
                _line(line, candidates, next(chances), archived)
                for line, candidates in zip(entry.lines, bill, strict=True)
            ],
        )
        for entry, bill in zip(entries, found, strict=True)
    ]


def precedents_for(account_id: int, candidates: Candidates) -> list[tuple[PastLine, float]]:
    """The supplier's lines in this account or, if it has none, those that read alike."""
    for witness, weights in candidates.precedents:
        if account_id in witness.column:
            span = witness.span(account_id)
            return list(zip(witness.lines[span], weights[span].tolist(), strict=True))
    return []


def _line(
    line: EntryLine, candidates: Candidates, chances: list[float], archived: Collection[int]
) -> LineProposal:
    ranked = sorted(zip(chances, candidates.accounts, strict=True), reverse=True)
    # An archived account's chance is not handed on, so what replaces it goes to a person.
    alternatives = [Alternative(id_, chance) for chance, id_ in ranked if id_ not in archived]
    if not (line.given or alternatives):
        return LineProposal(None, 0.0, [], candidates)
    given = line.given or Coding(alternatives[0].account_id)
    score = 1.0 if line.given else alternatives[0].chance
    tax_code, tracking = given.tax_code_id, given.tracking_ids
    if any(witness.has_more_than_accounts for witness, _ in candidates.precedents):
        precedents = precedents_for(given.account_id, candidates)
        if tax_code is None:
            tax_code, share = _vote(_tax_codes(line, precedents), None)
            score *= share
        if not tracking:
            tracking, share = _vote(((tuple(p.tracking_ids), say) for p, say in precedents), ())
            score *= share
    return LineProposal(
        Coding(given.account_id, tax_code, tracking), score, alternatives, candidates
    )


def _tax_codes(
    line: EntryLine, precedents: list[tuple[PastLine, float]]
) -> Iterator[tuple[int | None, float]]:
    for past, say in precedents:
        if past.tax_code_id and (line.tax_codes is None or past.tax_code_id in line.tax_codes):
            yield past.tax_code_id, say


def _vote(votes: Iterator[tuple[T, float]], unopposed: T) -> tuple[T, float]:
    """The winner and its share. Squaring gives the closest precedents most of the say."""
    tally: dict[T, float] = defaultdict(float)
    for choice, say in votes:
        tally[choice] += say * say
    if not any(tally.values()):
        return unopposed, 1.0
    winner = max(tally, key=tally.__getitem__)
    return winner, tally[winner] / sum(tally.values())
