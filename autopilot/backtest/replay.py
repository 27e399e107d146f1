"""Plays booked bills through the coder and the gate. A day's answers are learned when it ends."""

import datetime as dt
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from autopilot.backtest.memory import Memory
from autopilot.coding.calibration import MOST_TRIALS, Calibration, Outcome, as_rows
from autopilot.coding.entries import Booked, Coding, stands
from autopilot.coding.gate import assess, passes_untightened
from autopilot.coding.grounds import UNSEEN_DAYS, Unseen
from autopilot.coding.proposals import Proposal, propose
from autopilot.coding.ranker import MOST_EXAMPLES, Example, Ranker
from autopilot.coding.settings import AutopilotSettings
from autopilot.coding.weighing import Standing, chance_wrong, weigh

# The ranker is learned afresh when the confirmed lines have grown by this factor, or this many.
GROWTH, MOST_GROWTH = 1.25, 5000


class Answer(NamedTuple):
    bill: Booked
    codings: list[Coding | None]
    score: float
    chance: float
    # Whether the gate passes it, whether it would untightened, and whether the hash picks it.
    auto: bool = False
    watched: bool = False
    spot_check: bool = False

    @property
    def right(self) -> bool:
        return stands(self.codings, self.bill.codings)


class Replay:
    """A `strict` one learns only from the bills that a person would have seen."""

    def __init__(
        self, account_names: Mapping[int, str], settings: AutopilotSettings, *, strict: bool = False
    ) -> None:
        self.settings, self.strict = settings, strict
        self.memory = Memory(account_names)
        self.ranker, self.lines_when_learned = Ranker(), 0
        self._examples: deque[Example] = deque(maxlen=MOST_EXAMPLES)
        self._outcomes = as_rows([])
        self._spot_checks = 0
        self._paused: dict[int | None, bool] = {}
        self._unseen: dict[int | None, deque[tuple[dt.date, int, int]]] = defaultdict(
            lambda: deque(maxlen=UNSEEN_DAYS)
        )

    def play(self, bills: Iterable[Booked]) -> Iterator[Answer]:
        """The bills come in order of date."""
        for _, group in groupby(bills, key=lambda bill: bill.entry.date):
            day = list(group)
            entries = [bill.entry for bill in day]
            proposals = propose(entries, history=self.memory, ranker=self.ranker)
            calibration = Calibration.of(self._outcomes)
            answers = [
                Answer(bill, each.codings, each.score, *self._gate(each, calibration))
                for bill, each in zip(day, proposals, strict=True)
            ]
            yield from answers
            self._end_day(answers, proposals)

    def _gate(self, proposal: Proposal, calibration: Calibration) -> tuple[float, bool, bool, bool]:
        chance = chance_wrong(proposal, calibration)
        if chance > self.settings.error_budget * self.settings.single_bill_multiple:
            return chance, False, False, False  # Nothing else that the gate weighs could pass it.
        today, supplier = proposal.entry.date, proposal.entry.supplier_id
        unseen = tuple(
            Unseen((today - day).days, *counts) for day, *counts in self._unseen[supplier]
        )
        grounds = weigh(
            proposal,
            calibration=calibration,
            standing=Standing(self._paused.get(supplier, False), unseen),
            spot_checks=self._spot_checks,
            today=today,
        )
        assessment = assess(grounds, self.settings)
        auto = assessment.passes and supplier is not None
        watched = auto or (
            bool(grounds.passed_and_wrong) and passes_untightened(grounds, self.settings)
        )
        return chance, auto, watched, auto and assessment.spot_check

    def _end_day(self, answers: Sequence[Answer], proposals: Sequence[Proposal]) -> None:
        today = answers[0].bill.entry.date
        published: Counter[tuple[int | None, bool]] = Counter()
        seen = []
        for answer, proposal in zip(answers, proposals, strict=True):
            unseen = answer.auto and not answer.spot_check
            self._spot_checks += answer.spot_check
            is_told = bool(answer.bill.codings) and not (self.strict and unseen)
            if is_told:
                seen.append((answer, proposal))
            if unseen:
                published[answer.bill.entry.supplier_id, is_told and not answer.right] += 1
        for supplier in {supplier for supplier, _ in published}:
            counts = published[supplier, False], published[supplier, True]
            self._unseen[supplier].appendleft((today, *counts))
        self._learn(seen)

    def _learn(self, seen: Sequence[tuple[Answer, Proposal]]) -> None:
        lines_from: Counter[int | None] = Counter()
        for answer, _ in seen:
            lines_from[answer.bill.entry.supplier_id] += len(answer.codings)
        outcomes = []
        for answer, proposal in seen:
            entry, wrong = answer.bill.entry, not answer.right
            self.memory.add(answer.bill)
            self._paused[entry.supplier_id] = wrong
            day, supplier = entry.date.toordinal(), entry.supplier_id or 0
            outcomes.append(Outcome(answer.score, wrong, answer.watched, day, supplier))
            # A hundred lines from one supplier on one day are not a hundred lessons.
            weight = lines_from[entry.supplier_id] ** -0.3
            for line, coding in zip(proposal.lines, answer.bill.codings, strict=True):
                if flags := [each == coding.account_id for each in line.candidates.accounts]:
                    self._examples.append(Example(line.candidates.features, flags, weight))
        self._outcomes = np.concatenate((self._outcomes, as_rows(outcomes)))[-MOST_TRIALS:]
        if (lines := self.memory.lines) >= lines_when_due(self.lines_when_learned):
            self.ranker = Ranker.learned_from(self._examples)
            self.lines_when_learned = lines


def lines_when_due(lines_when_learned: int) -> int:
    return min(int(lines_when_learned * GROWTH) + 1, lines_when_learned + MOST_GROWTH)
