"""The policy as a value."""

from collections.abc import Mapping
from decimal import Decimal
from enum import StrEnum
from typing import Any, Self

from pydantic import Field, field_validator

from autopilot.coding.settings import AutopilotSettings
from matching.findings import Code

# Settings are stored flat, so that a business can override one lane. These keys name a scenario.
LANE_PREFIX = "lane_"


class Lane(StrEnum):
    AUTO = "auto"
    REVIEW = "review"
    BLOCK = "block"


BLOCKED = {Code.DUPLICATE, Code.BANK_DETAILS_CHANGED, Code.NOT_A_BILL, Code.OVERBILLING}
NEVER_AUTO = {Code.DUPLICATE, Code.POSSIBLE_DUPLICATE, Code.NOT_A_BILL}


def default_lane(code: Code) -> Lane:
    return Lane.AUTO if code.is_clean else Lane.BLOCK if code in BLOCKED else Lane.REVIEW


def allowed_lanes(code: Code) -> list[Lane]:
    if code == Code.BANK_DETAILS_CHANGED:
        return [Lane.BLOCK]
    return [Lane.REVIEW, Lane.BLOCK] if code in NEVER_AUTO else list(Lane)


class Policy(AutopilotSettings):
    """Amounts are in the business's own currency."""

    auto_ceiling: Decimal = Field(
        Decimal(10_000),
        ge=0,
        title="Ceiling for publishing unseen",
        description="A bill for more than this always goes before a person.",
    )
    high_risk_amount: Decimal = Field(
        Decimal(25_000),
        ge=0,
        title="High-risk amount",
        description="A bill for more than this is high risk, however clean it is.",
    )
    reviewer_limit: Decimal = Field(
        Decimal(0),
        ge=0,
        title="Reviewers' limit",
        description="The most that a reviewer may approve, unless given their own. 0 is no limit.",
    )
    second_approver_above: Decimal = Field(
        Decimal(0),
        ge=0,
        title="Second approver above",
        description="A bill for more than this needs two people's approval. 0 is never.",
    )
    oldest_unseen_days: int = Field(
        365,
        ge=0,
        title="Oldest bill to publish unseen",
        description="In days. An older date may be misread, or belong to a closed year.",
    )
    scenario_floor: float = Field(
        0.6,
        ge=0,
        le=1,
        title="Least certainty of the scenario",
        description="When the classifier is less sure than this, the bill goes to review.",
    )
    low_risk_confidence: float = Field(
        0.8,
        ge=0,
        le=1,
        title="Least confidence for low risk",
        description="A bill whose coding is less likely than this cannot be approved in bulk.",
    )
    lanes: dict[Code, Lane] = Field(default_factory=dict)

    @field_validator("lanes")
    @classmethod
    def _lanes_are_allowed(cls, lanes: dict[Code, Lane]) -> dict[Code, Lane]:
        for code, lane in lanes.items():
            if lane not in allowed_lanes(code):
                raise ValueError(f"{code.label} cannot take the {lane} lane.")
        return lanes

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> Self:
        """The defaults, changed by flat settings. Raises pydantic's ValidationError."""
        lanes = {code: settings[key] for code in Code if (key := LANE_PREFIX + code) in settings}
        plain = {name: value for name, value in settings.items() if name in cls.model_fields}
        return cls.model_validate(plain | {"lanes": lanes})

    def settings(self) -> dict[str, Any]:
        """Every setting, flat and fit for JSON."""
        lanes = {LANE_PREFIX + code: self.lane_for(code).value for code in Code}
        return self.model_dump(mode="json", exclude={"lanes"}) | lanes

    def lane_for(self, code: Code) -> Lane:
        return self.lanes.get(code) or default_lane(code)


def label_of(setting: str) -> str:
    if setting.startswith(LANE_PREFIX):
        return f"Lane for {Code(setting.removeprefix(LANE_PREFIX)).label.lower()}"
    field = Policy.model_fields.get(setting)
    return (field and field.title) or setting
