"""Turns the coder's score into a chance of being wrong, by how such scores have fared here.

The log-odds of a wrong bill are a broken line in the score's own. A Gaussian prior holds the line
near a cautious one, on which even a perfect score is over the default budget: a business earns
anything better with its own record.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.optimize import isotonic_regression

from autopilot.coding.grounds import Band
from autopilot.coding.witnesses import Array, alike_in

MOST_TRIALS = 4000
WATCHED_BILLS = 1000
KNOTS = np.array([-6, -4.5, -3.5, -2.5, -1.5, 0, 3])
ODDS_AT_BEST = 0.025
PRIOR = np.log(np.exp(KNOTS) + ODDS_AT_BEST)
# The knots may all be out together, and near ones more than far ones.
PRECISION = np.linalg.inv(1 + 4 * np.exp(-np.abs(KNOTS[:, None] - KNOTS) / 4))
# The oldest trial counts for this much of the newest, which was made with more history.
OLDEST_SAY = 0.15
# In standard deviations.
BENEFIT_OF_DOUBT = 0.2
STEP = 0.125
GRID = np.arange(KNOTS[0], KNOTS[-1] + STEP, STEP)
BASIS = np.array([np.interp(GRID, KNOTS, knot) for knot in np.eye(len(KNOTS))]).T


class Outcome(NamedTuple):
    """How a prediction, made before its answer was known, fared with a person."""

    # None if rules and orders left nothing to predict.
    score: float | None
    wrong: bool
    passed: bool
    day: int
    supplier_id: int


@dataclass(frozen=True)
class Calibration:
    log_odds: Array
    bands: tuple[Band, ...]
    trials: int
    passed_and_seen: int
    passed_and_wrong: int

    @classmethod
    def of(cls, outcomes: Array) -> Self:
        """From a row for each `Outcome`, oldest first."""
        watched = outcomes[outcomes[:, 2] == 1, 1][-WATCHED_BILLS:]
        score, wrong, _, day, supplier = outcomes[~np.isnan(outcomes[:, 0])].T
        # One supplier's bills of one day tend to be right or wrong together.
        say = alike_in(supplier * 2**20 + day) ** -0.5 * np.geomspace(1, OLDEST_SAY, len(day))[::-1]
        at = np.rint((_log_odds(score) - GRID[0]) / STEP).astype(int)
        seen, slips, bills = (np.bincount(at, each, len(GRID)) for each in (say, say * wrong, None))
        log_odds = _rising(*_fit(seen, slips))
        chances = _chance(BASIS @ log_odds)
        bands = tuple(
            Band(chance, count)
            for chance, count in zip(chances.round(5).tolist(), bills.tolist(), strict=True)
            if count and chance < 0.5
        )
        return cls(log_odds, bands, len(score), len(watched), int(watched.sum()))

    def chance_wrong(self, score: float) -> float:
        odds = math.log((1 - score + 1e-6) / (score + 1e-6))
        odds = float(np.interp(odds, KNOTS, self.log_odds)) + max(0, odds - KNOTS[-1])
        return round(1 / (1 + math.exp(-odds)), 5)


def as_rows(outcomes: list[Outcome]) -> Array:
    return np.array(outcomes, float).reshape(-1, len(Outcome._fields))


def _rising(line: Array, variance: Array) -> Array:
    """Makes a lower score never the safer, and no bill much safer than surer ones have proved.

    When the surest bills go wrong the score is blind to something, and a clean run below them
    does not make up for it.
    """
    pooled = isotonic_regression(line, weights=1 / variance).x
    proved = np.maximum.accumulate(line - BENEFIT_OF_DOUBT * np.sqrt(variance))
    rising: Array = np.maximum(pooled, proved)
    return rising


def _fit(seen: Array, slips: Array) -> tuple[Array, Array]:
    """Each knot's log-odds and their variance, by Newton's method."""
    line: Array = PRIOR.copy()
    for _ in range(30):
        chances = _chance(BASIS @ line)
        curvature = (BASIS.T * (seen * chances * (1 - chances))) @ BASIS + PRECISION
        pull = BASIS.T @ (slips - seen * chances) - PRECISION @ (line - PRIOR)
        step = np.linalg.solve(curvature, pull)
        longest = np.abs(step).max()
        line += step / max(1, longest)
        if longest < 1e-3:
            break
    return line, np.diag(np.linalg.inv(curvature))


def _log_odds(score: Array) -> Array:
    odds: Array = np.log((1 - score + 1e-6) / (score + 1e-6)).clip(KNOTS[0], KNOTS[-1])
    return odds


def _chance(log_odds: Array) -> Array:
    chances: Array = 1 / (1 + np.exp(-log_odds))
    return chances
