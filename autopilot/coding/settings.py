"""Every number that the gate goes by."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

FIELDS = ("supplier", "account", "tax_rate", "line_count", "amount", "quantity", "description")


def _number(default: float, title: str, description: str, low: float = 0, high: float = 1) -> Any:
    return Field(default, title=title, description=description, ge=low, le=high)


def _weight(default: float, field: str) -> Any:
    return _number(
        default, f"Weight of {field}", "Its part of the evidence. The weights add up to 1."
    )


class AutopilotSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    error_budget: float = _number(
        0.02, "Error budget", "The share of unseen bills that may be miscoded. 0.02 is 2%.", 0, 0.2
    )
    single_bill_multiple: float = _number(
        3.0, "Most for one bill", "No bill goes through at over this many times the budget.", 1, 10
    )
    spot_check_start: float = _number(
        0.5, "Spot checks at first", "The share of safe bills that a person sees anyway, at first."
    )
    spot_check_floor: float = _number(
        0.05, "Spot checks in the end", "The share never falls below this.", 0.01
    )
    spot_check_halving: int = _number(
        10, "Spot checks to halve the share", "It halves after each so many checks.", 1, 1000
    )

    posterior_threshold: float = _number(
        0.8, "Consistency needed", "The posterior that a bill must reach.", 0.5, 0.999
    )
    prior_start: float = _number(0.7, "Starting prior", "A supplier's trust at first.", 0.01, 0.99)
    prior_lowest: float = _number(0.5, "Lowest prior", "Corrections stop here.", 0.01, 0.99)
    prior_highest: float = _number(0.9, "Highest prior", "Trust stops growing here.", 0.01, 0.99)
    prior_gain: float = _number(
        0.03, "Gain for an uncorrected bill", "Added to the prior, times recency.", 0, 0.5
    )
    prior_loss: float = _number(
        0.05, "Loss for a corrected bill", "Taken from the prior at once, times recency.", 0, 0.5
    )
    settling_days: int = _number(
        7, "Days to settle", "An unseen bill adds to the prior after so long uncorrected.", 0, 365
    )
    grace_months: float = _number(
        3.0, "Grace in months", "A past bill counts in full for this long.", 0, 120
    )
    half_life_months: float = _number(
        12.0, "Half-life in months", "After the grace, its weight halves each so often.", 1, 240
    )
    gamma: float = _number(
        1.0, "Stress on recent bills", "0 weighs past bills alike. More favours the newest.", 0, 10
    )

    top_tier_from: float = _number(0.85, "Top tier from", "The match rate for the top score.")
    top_tier_score: float = _number(1.0, "Top tier's score", "What such a field scores.")
    middle_tier_from: float = _number(
        0.7, "Middle tier from", "The match rate for the middle score."
    )
    middle_tier_score: float = _number(0.8, "Middle tier's score", "What such a field scores.")
    low_tier_from: float = _number(0.55, "Low tier from", "Below this match rate a field scores 0.")
    low_tier_score: float = _number(0.4, "Low tier's score", "What such a field scores.")

    supplier_weight: float = _weight(0.2, "the supplier")
    account_weight: float = _weight(0.25, "the account")
    tax_rate_weight: float = _weight(0.25, "the tax rate")
    line_count_weight: float = _weight(0.15, "the line count")
    amount_weight: float = _weight(0.05, "the amount range")
    quantity_weight: float = _weight(0.05, "the quantity")
    description_weight: float = _weight(0.05, "the description")
    size_range: float = _number(
        2.0, "Range of amounts", "Amounts or quantities within this factor match.", 1, 100
    )
    description_likeness: float = _number(
        0.6, "Likeness of descriptions", "Descriptions this alike match. 1 is the same wording."
    )

    @property
    def weights(self) -> dict[str, float]:
        return {field: getattr(self, f"{field}_weight") for field in FIELDS}

    @model_validator(mode="after")
    def _hang_together(self) -> Self:
        if abs((total := sum(self.weights.values())) - 1) > 0.001:
            raise ValueError(f"The weights must add up to 1. These add up to {total:.3g}.")
        if not self.prior_lowest <= self.prior_start <= self.prior_highest:
            raise ValueError("The starting prior must lie between the lowest and the highest.")
        if not self.low_tier_from < self.middle_tier_from < self.top_tier_from:
            raise ValueError("Each tier must start above the one below it.")
        if not self.low_tier_score <= self.middle_tier_score <= self.top_tier_score:
            raise ValueError("A tier cannot score less than the one below it.")
        if self.spot_check_floor > self.spot_check_start:
            raise ValueError("Spot checks cannot start below the share that they end at.")
        return self
