"""Reranks a line's candidate accounts, by what this one business's history has taught.

A fixed formula gives the odds with nothing learned. A linear model and boosted trees each learn
what it misses, and the trees get more of the say as there is more to learn from. The chances are
a softmax that leaves room for an account that is not among the candidates.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from autopilot.coding.candidates import COLUMN
from autopilot.coding.witnesses import Array

if TYPE_CHECKING:
    from xgboost import Booster

# Raise it when the features change. Rankers that were learned before then are set aside.
VERSION = 1
MOST_EXAMPLES = 16_000
FEWEST_FOR_SLOPES, FEWEST_FOR_TREES = 30, 300
EXAMPLES_FOR_EQUAL_SAY = 1000
RIDGE = 3.0
ROUNDS = 70
BINS = 48
ROWS_TO_PLACE_BINS = 4000
TREES = {
    "max_depth": 6,
    "eta": 0.1,
    "reg_lambda": 5,
    "colsample_bynode": 0.3,
    "max_bin": BINS,
    "nthread": 1,
    "disable_default_eval_metric": True,
}
SHARES = (
    *("share", "share_ever", "share_last_bills", "share_last_days", "share_same_amount"),
    *("share_close_amount", "share_near_amount", "share_like_wording", "share_same_wording"),
    *("share_like_reference", "share_same_place", "alike", "alike_elsewhere", "likeness"),
    "reference_shortfall",
)


class Example(NamedTuple):
    """A line's candidates as they stood before its answer was known."""

    features: Array
    is_answer: list[bool]
    weight: float


@dataclass(frozen=True)
class Ranker:
    slopes: tuple[float, ...] = ()
    trees: bytes = b""
    examples: int = 0

    @classmethod
    def learned_from(cls, examples: Sequence[Example]) -> Self:
        if len(examples) < FEWEST_FOR_SLOPES:
            return cls()
        lines = _Lines([each.features for each in examples])
        answers = np.array([flag for each in examples for flag in each.is_answer])
        weights = np.repeat([each.weight for each in examples], lines.sizes)
        slopes = tuple(_fit_slopes(lines, answers, weights).tolist())
        trees = _fit_trees(lines, answers, weights) if len(examples) >= FEWEST_FOR_TREES else b""
        return cls(slopes, trees, len(examples))

    def chances(self, features: Sequence[Array]) -> list[list[float]]:
        """For each line, the chance of each of its candidates."""
        if not any(len(each) for each in features):
            return [[] for _ in features]
        lines = _Lines(features)
        odds = lines.formula
        if self.slopes:
            odds = odds + lines.terms() @ np.array(self.slopes)
        if self.trees:
            boosted = self._booster.inplace_predict(
                lines.features, base_margin=lines.formula, predict_type="margin"
            )
            say = self.examples / (self.examples + EXAMPLES_FOR_EQUAL_SAY)
            odds = say * boosted + (1 - say) * odds
        chances = lines.softmax(odds).tolist()
        return [chances[at : at + size] for at, size in zip(lines.starts, lines.sizes, strict=True)]

    @cached_property
    def _booster(self) -> "Booster":
        from xgboost import Booster

        return Booster({"nthread": 1}, model_file=bytearray(self.trees))


class _Lines:
    """Many lines' candidates, one after another."""

    def __init__(self, features: Sequence[Array]) -> None:
        self.features = np.concatenate(features)
        self.sizes = np.array([len(each) for each in features])
        self.starts = self.sizes.cumsum() - self.sizes
        # The supplier's own lines speak first. Lines that read alike, and then what is usual, count
        # for a third of one close precedent.
        others = (self["alike_weight"] + 0.05 * self["usual"]) / (self["total_alike_weight"] + 0.08)
        odds = (self["weight"] + 0.2 * others) / (0.1 + 0.01 * self["total_weight"])
        self.formula: Array = np.log(odds + 0.01)

    def __getitem__(self, feature: str) -> Array:
        column: Array = np.fmax(self.features[:, COLUMN[feature]], 0, dtype=np.float64)
        return column

    def softmax(self, odds: Array) -> Array:
        raised = np.exp(odds.astype(np.float64))
        chances: Array = raised / np.repeat(1 + np.add.reduceat(raised, self.starts), self.sizes)
        return chances

    def terms(self) -> Array:
        """The linear model's inputs, each of about unit size."""
        signed = (*SHARES, "freshness", "bills_ago", "amount_closeness")
        *shares, freshness, bills_ago, closeness = np.nan_to_num(
            self.features[:, [COLUMN[name] for name in signed]]
        ).T
        used = self["uses"] > 0
        terms = [
            *(np.ones(len(used)), self.formula / 3, used, *shares, np.log1p(self["uses"]) / 2),
            *(used & (bills_ago == 0), np.log1p(-freshness) / 3, used * np.exp(3 * closeness)),
            *(self["wording"] ** 3, np.log(self["usual"] + 0.003) / 3 + 1, 2 * self["name"]),
        ]
        return np.array(terms).T


def _fit_slopes(lines: _Lines, answers: Array, weights: Array) -> Array:
    """Newton's method, damped, with a ridge that holds each slope near the formula's."""
    terms = lines.terms()
    slopes, ridge = np.zeros(terms.shape[1]), RIDGE * np.eye(terms.shape[1])
    for _ in range(6):
        chances = lines.softmax(lines.formula + terms @ slopes)
        expected = terms * chances[:, None]
        means = np.add.reduceat(expected, lines.starts)
        curvature = (expected.T * weights) @ terms - (means.T * weights[lines.starts]) @ means
        pull = terms.T @ (weights * (answers - chances)) - RIDGE * slopes
        slopes += np.clip(0.7 * np.linalg.solve(curvature + ridge, pull), -1, 1)
    return slopes


def _fit_trees(lines: _Lines, answers: Array, weights: Array) -> bytes:
    import xgboost

    def objective(odds: Array, _: object) -> tuple[Array, Array]:
        chances = lines.softmax(odds)
        return weights * (chances - answers), weights * np.maximum(chances * (1 - chances), 1e-4)

    # Placing the bins by every row would take as long as growing the trees.
    sample = lines.features[:: 1 + len(answers) // ROWS_TO_PLACE_BINS]
    bins = xgboost.QuantileDMatrix(sample, max_bin=BINS, nthread=1)
    data = xgboost.QuantileDMatrix(
        lines.features, answers, base_margin=lines.formula, ref=bins, max_bin=BINS, nthread=1
    )
    return bytes(xgboost.train(TREES, data, ROUNDS, obj=objective).save_raw())
