"""The Bayesian update that asks whether a bill is like those before it.

It is a veto that a person can read, and no probability of being right.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from autopilot.coding.grounds import SimilarBill, Unseen
from autopilot.coding.settings import AutopilotSettings

DAYS_A_MONTH = 365.25 / 12
# Evidence or a prior of exactly 0 or 1 would leave the other no say.
MARGIN = 0.001


class FieldEvidence(NamedTuple):
    field: str
    match_rate: float
    score: float
    weight: float


@dataclass(frozen=True, slots=True)
class Consistency:
    fields: tuple[FieldEvidence, ...]
    evidence: float
    prior: float
    posterior: float


def consistency(
    similar: Sequence[SimilarBill], unseen: Sequence[Unseen], settings: AutopilotSettings
) -> Consistency:
    fields = _fields(similar, settings)
    evidence = sum(each.score * each.weight for each in fields)
    trust = prior(unseen, settings)
    return Consistency(fields, evidence, trust, posterior(evidence, trust))


def recency(age_days: int, settings: AutopilotSettings) -> float:
    past_grace = max(0.0, age_days / DAYS_A_MONTH - settings.grace_months)
    return float(0.5 ** (past_grace / settings.half_life_months))


def prior(unseen: Sequence[Unseen], settings: AutopilotSettings) -> float:
    """Bounded at each step in the order of events, so no gain is banked against a later slip."""
    steps = []
    for age_days, uncorrected, corrected in unseen:
        weight = recency(age_days, settings)
        steps.append((age_days, -corrected * settings.prior_loss * weight))
        if (settled_for := age_days - settings.settling_days) >= 0:
            steps.append((settled_for, uncorrected * settings.prior_gain * weight))
    trust = settings.prior_start
    for _, change in sorted(steps, reverse=True):
        trust = min(max(trust + change, settings.prior_lowest), settings.prior_highest)
    return trust


def posterior(evidence: float, trust: float) -> float:
    e, p = (min(max(each, MARGIN), 1 - MARGIN) for each in (evidence, trust))
    return e * p / (e * p + (1 - e) * (1 - p))


def _fields(
    similar: Sequence[SimilarBill], settings: AutopilotSettings
) -> tuple[FieldEvidence, ...]:
    # softmax(gamma * log(recency)) is recency ** gamma, normalised.
    says = [recency(bill.age_days, settings) ** settings.gamma for bill in similar]
    columns = zip(*(_matches(bill, settings) for bill in similar), strict=True)
    rates = []
    for (field, weight), matches in zip(settings.weights.items(), columns, strict=False):
        known = sum(say for say, match in zip(says, matches, strict=True) if match is not None)
        if known and weight:
            matching = sum(say for say, match in zip(says, matches, strict=True) if match)
            rates.append((field, round(matching / known, 9), weight))
    total = sum(weight for _, _, weight in rates)
    return tuple(
        FieldEvidence(field, rate, _score(rate, settings), weight / total)
        for field, rate, weight in rates
    )


def _matches(bill: SimilarBill, settings: AutopilotSettings) -> tuple[bool | None, ...]:
    """In the order of `settings.weights`."""
    quantity, likeness = bill.quantity_ratio, bill.description_likeness
    return (
        bill.same_supplier,
        bill.same_accounts,
        bill.same_tax,
        bill.same_line_count,
        bill.amount_ratio * settings.size_range >= 1,
        None if quantity is None else quantity * settings.size_range >= 1,
        None if likeness is None else likeness >= settings.description_likeness,
    )


def _score(match_rate: float, settings: AutopilotSettings) -> float:
    if match_rate >= settings.top_tier_from:
        return settings.top_tier_score
    if match_rate >= settings.middle_tier_from:
        return settings.middle_tier_score
    return settings.low_tier_score if match_rate >= settings.low_tier_from else 0.0
