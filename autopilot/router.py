"""Chooses a bill's lane. Only the checks and the policy can let one through."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from enum import IntEnum

from autopilot.coding.gate import Assessment, Condition, assess
from autopilot.coding.grounds import Grounds, Mode
from autopilot.policy.rules import Lane, Policy
from matching.findings import Code, Finding, Scenario

# Some suppliers date a bill for the start of the week or month that it is for.
DAYS_AHEAD = 7
DANGEROUS = {
    Code.DUPLICATE,
    Code.POSSIBLE_DUPLICATE,
    Code.BANK_DETAILS_CHANGED,
    Code.OVERBILLING,
    Code.PO_SUPPLIER_MISMATCH,
    Code.WRONG_ADDRESSEE,
}


class Risk(IntEnum):
    LOW = 1
    MEDIUM = 2
    HIGH = 3

    @property
    def label(self) -> str:
        return self.name.lower()


@dataclass(frozen=True, slots=True, kw_only=True)
class Inputs:
    """All that a lane depends on, besides the policy. A decision stores it, to be replayed."""

    today: dt.date
    findings: tuple[Finding, ...]
    scenario: Scenario | None
    grounds: Grounds
    # The total in the business's currency, if the bill has a total and a rate is known.
    amount: Decimal | None
    sure: bool
    date: dt.date | None = None
    doubts: tuple[str, ...] = ()
    # What would stop it being posted as it stands.
    gaps: tuple[str, ...] = ()
    # Findings whose block a person has lifted.
    released: tuple[Finding, ...] = ()
    # A person has edited it, given a verdict on it, assigned it, or written or asked about it.
    handled: bool = False
    # The id of a rejected bill that this one repeats.
    rejected_twin: int | None = None


@dataclass(frozen=True, slots=True)
class Route:
    lane: Lane
    risk: Risk
    # Why it needs a person. Empty in the auto lane.
    reasons: tuple[str, ...]
    # What has to hold for it to be published unseen.
    conditions: tuple[Condition, ...]
    blocks: tuple[Finding, ...]
    # Whether the autopilot would have published it, had it been on and not spot-checking.
    would_publish: bool
    spot_check: bool


def route(inputs: Inputs, policy: Policy) -> Route:
    return route_assessed(inputs, assess(inputs.grounds, policy), policy)


def route_assessed(inputs: Inputs, assessment: Assessment, policy: Policy) -> Route:
    held = [each for each in inputs.findings if _is_held(each, inputs, policy)]
    blocks = tuple(
        each
        for each in held
        if policy.lane_for(each.code) == Lane.BLOCK and each not in inputs.released
    )
    legible = _legible(inputs)
    reasons = [
        *(each.message for each in (*blocks, *held)),
        *inputs.gaps,
        *(each.detail for each in (legible, *assessment.conditions) if not each.holds),
        *_other_reasons(inputs, policy),
    ]
    would_publish = not reasons
    spot_check = would_publish and assessment.mode == Mode.ON and assessment.spot_check
    if spot_check:
        reasons.append("This is a spot check. The autopilot would have published it as it stands.")
    elif would_publish and assessment.mode == Mode.SHADOW:
        reasons.append("The autopilot is in shadow. It would have published this as it stands.")
    elif would_publish and assessment.mode != Mode.ON:
        reasons.append("The autopilot is off for this bill.")
    return Route(
        lane=Lane.BLOCK if blocks else Lane.REVIEW if reasons else Lane.AUTO,
        risk=Risk.HIGH if blocks else _risk(inputs, assessment, policy),
        reasons=tuple(dict.fromkeys(reasons)),
        conditions=(legible, _complete(inputs, held), *assessment.conditions),
        blocks=blocks,
        would_publish=would_publish,
        spot_check=spot_check,
    )


def exceeds(amount: Decimal | None, limit: Decimal) -> bool:
    """An amount that is not known could be any size."""
    return amount is None or abs(amount) > limit


def _is_held(finding: Finding, inputs: Inputs, policy: Policy) -> bool:
    return policy.lane_for(finding.code) != Lane.AUTO or finding in inputs.released


def _legible(inputs: Inputs) -> Condition:
    if inputs.sure:
        return Condition("Legible", True, "The reading is sure, and its arithmetic holds.")
    return Condition("Legible", False, " ".join(inputs.doubts) or "The reading is not sure.")


def _complete(inputs: Inputs, held: list[Finding]) -> Condition:
    labels = ", ".join(dict.fromkeys(each.code.label.lower() for each in held))
    lacks = [*inputs.gaps, *([f"The policy holds back: {labels}."] if held else [])]
    whole = "The supplier is known, every line is coded, and nothing is held back."
    return Condition("Complete", not lacks, " ".join(lacks) or whole)


def _other_reasons(inputs: Inputs, policy: Policy) -> Iterator[str]:
    if inputs.rejected_twin:
        yield "It looks like a bill that was rejected."
    if inputs.handled:
        yield "A person has worked on this bill, so a person decides it."
    ceiling = min(policy.auto_ceiling, policy.high_risk_amount)
    ceiling = min(ceiling, policy.second_approver_above or ceiling)
    if inputs.amount is None:
        yield "Its amount in the business's own currency is not known."
    elif exceeds(inputs.amount, ceiling):
        yield f"It is over the {ceiling:,} that may be published unseen."
    age = (inputs.today - inputs.date).days if inputs.date else 0
    if age < -DAYS_AHEAD:
        yield "It is dated in the future."
    elif age > policy.oldest_unseen_days:
        yield f"It is dated more than {policy.oldest_unseen_days:,} days ago."
    scenario = inputs.scenario
    if scenario is None or scenario.probability < policy.scenario_floor:
        yield "The classifier is unsure what kind of bill this is."
    elif scenario.code not in _agreeable(inputs.findings):
        yield f"The classifier sees “{scenario.code.label}”, which the checks did not find."


def _agreeable(findings: tuple[Finding, ...]) -> set[Code]:
    """A regular bill is a bill with no order, so to call it either is no disagreement."""
    codes, alike = {each.code for each in findings}, {Code.NON_PO_BILL, Code.RECURRING_BILL}
    return codes | alike if codes & alike else codes


def _risk(inputs: Inputs, assessment: Assessment, policy: Policy) -> Risk:
    codes = {each.code for each in inputs.findings}
    is_large = inputs.amount and exceeds(inputs.amount, policy.high_risk_amount)
    if codes & DANGEROUS or is_large or inputs.rejected_twin:
        return Risk.HIGH
    clean = all(code.is_clean for code in codes) and not inputs.gaps and inputs.amount is not None
    if clean and inputs.sure and assessment.confidence >= policy.low_risk_confidence:
        return Risk.LOW
    return Risk.MEDIUM
