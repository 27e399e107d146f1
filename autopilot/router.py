"""Chooses a bill's lane."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from matching.findings import Code, Finding

BLOCKING = {Code.DUPLICATE, Code.NOT_A_BILL}


class Lane(StrEnum):
    AUTO = "auto"
    REVIEW = "review"
    BLOCK = "block"


@dataclass(frozen=True, slots=True)
class Route:
    lane: Lane
    reasons: tuple[str, ...]


def route(findings: Sequence[Finding]) -> Route:
    if blocks := [each.message for each in findings if each.code in BLOCKING]:
        return Route(Lane.BLOCK, tuple(blocks))
    return Route(Lane.REVIEW, tuple(each.message for each in findings))
