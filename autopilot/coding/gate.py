"""Whether a bill's coding is safe to publish unseen."""

from dataclasses import dataclass, replace

from autopilot.coding.consistency import Consistency, consistency
from autopilot.coding.grounds import Grounds, Mode
from autopilot.coding.settings import AutopilotSettings


@dataclass(frozen=True, slots=True)
class Condition:
    name: str
    holds: bool
    detail: str


@dataclass(frozen=True, slots=True)
class Assessment:
    conditions: tuple[Condition, ...]
    mode: Mode
    # Whether the hash picks this bill, should it pass.
    spot_check: bool
    # That the whole bill is coded right.
    confidence: float
    consistency: Consistency

    @property
    def passes(self) -> bool:
        return all(each.holds for each in self.conditions)


def assess(grounds: Grounds, settings: AutopilotSettings) -> Assessment:
    update = consistency(grounds.similar, grounds.unseen, settings)
    conditions = [_consistent(grounds, update, settings), _within_budget(grounds, settings)]
    if grounds.paused:
        detail = "This supplier's last coding was corrected. Confirming a bill lifts the pause."
        conditions.append(Condition("Supplier not paused", False, detail))
    if grounds.doubts:
        conditions.append(Condition("Nothing in doubt", False, " ".join(grounds.doubts)))
    picked = grounds.draw < spot_check_share(grounds.spot_checks, settings)
    return Assessment(tuple(conditions), grounds.mode, picked, 1 - grounds.chance, update)


def spot_check_share(checks_so_far: int, settings: AutopilotSettings) -> float:
    share = settings.spot_check_start * 0.5 ** (checks_so_far / settings.spot_check_halving)
    return float(max(share, settings.spot_check_floor))


def working_budget(grounds: Grounds, settings: AutopilotSettings) -> float:
    """The owner's budget, tightened by as much as the checked bills have overrun it."""
    budget = settings.error_budget
    allowed = budget * grounds.passed_and_seen
    # With one more of each, a single slip among a few bills tightens it without closing it.
    return budget * min(1.0, (allowed + 1) / (grounds.passed_and_wrong + 1))


def passes_untightened(grounds: Grounds, settings: AutopilotSettings) -> bool:
    """These are the bills to keep watching, or a tightened gate would never learn to ease."""
    return assess(replace(grounds, passed_and_wrong=0), settings).passes


def highest_chance(grounds: Grounds, settings: AutopilotSettings) -> float:
    """A bill may run over the budget only as far as the safer ones leave room."""
    limit = budget = working_budget(grounds, settings)
    room = 0.0
    for chance, bills in grounds.bands:
        room += (budget - chance) * bills
        if room < 0:
            break
        limit = max(limit, chance)
    return min(limit, budget * settings.single_bill_multiple)


def _consistent(grounds: Grounds, update: Consistency, settings: AutopilotSettings) -> Condition:
    name = "Consistent with history"
    if grounds.follows_orders:
        return Condition(name, True, "Every line takes its order's coding, and needs no precedent.")
    if not grounds.similar:
        return Condition(name, False, "No confirmed bill is like this one yet.")
    holds = update.posterior >= settings.posterior_threshold
    detail = (
        f"Beside similar bills it scores {update.posterior:.2f}, "
        f"and needs {settings.posterior_threshold:.2f}."
    )
    return Condition(name, holds, detail)


def _within_budget(grounds: Grounds, settings: AutopilotSettings) -> Condition:
    limit = highest_chance(grounds, settings)
    detail = (
        f"The chance of a wrong coding is {grounds.chance:.1%}. "
        f"A budget of {settings.error_budget:.1%} allows this bill {limit:.1%}."
    )
    if working_budget(grounds, settings) < settings.error_budget:
        detail += (
            f" It is tightened, as {grounds.passed_and_wrong} of the last "
            f"{grounds.passed_and_seen} checked bills were wrong."
        )
    return Condition("Within the error budget", grounds.chance <= limit and limit > 0, detail)
