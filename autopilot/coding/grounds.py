"""All that the gate goes by, kept with a decision so that it can be made again."""

import datetime as dt
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from invoices.content import CodedBy

# Days with unseen bills. Earlier ones would only push a prior that is already at its bound.
UNSEEN_DAYS = 30


class Mode(StrEnum):
    OFF = "off"
    SHADOW = "shadow"
    ON = "on"


class Origin(StrEnum):
    """Who answers for a past coding."""

    PERSON = "person"
    IMPORT = "import"
    AUTOPILOT = "autopilot"


class Alternative(NamedTuple):
    account_id: int
    chance: float


class Citation(NamedTuple):
    """A past line that speaks for a coding."""

    bill_id: int
    position: int
    account_id: int
    origin: Origin


class SimilarBill(NamedTuple):
    """How a past bill compares. None is for what either of the two lacks."""

    bill_id: int
    age_days: int
    same_supplier: bool
    same_accounts: bool
    same_tax: bool | None
    same_line_count: bool
    # The smaller over the larger.
    amount_ratio: float
    quantity_ratio: float | None
    description_likeness: float | None


class Unseen(NamedTuple):
    """A supplier's bills that were published unseen on one day, and any corrected on that day."""

    age_days: int
    uncorrected: int
    corrected: int


class Band(NamedTuple):
    """So many of the business's recent bills had this chance of a wrong coding."""

    chance: float
    bills: float


@dataclass(frozen=True, slots=True)
class LineGrounds:
    position: int
    coded_by: CodedBy | None
    account_id: int | None
    alternatives: tuple[Alternative, ...] = ()
    precedents: tuple[Citation, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Grounds:
    today: dt.date
    model_version: str = ""
    mode: Mode = Mode.SHADOW
    paused: bool = False
    # The bill's hash, from 0 to 1. Below the share of spot checks, it is one.
    draw: float = 0.0
    spot_checks: int = 0
    lines: tuple[LineGrounds, ...] = ()
    # Sentences on what no history can make up for.
    doubts: tuple[str, ...] = ()

    similar: tuple[SimilarBill, ...] = ()
    unseen: tuple[Unseen, ...] = ()

    # The calibrated chance that something on the bill is miscoded.
    chance: float = 1.0
    bands: tuple[Band, ...] = ()
    # The bills that calibrated it.
    trials: int = 0
    # Of the latest bills that the gate passed, those that a person saw, and found wrong.
    passed_and_seen: int = 0
    passed_and_wrong: int = 0

    @property
    def follows_orders(self) -> bool:
        return bool(self.lines) and all(line.coded_by == CodedBy.ORDER for line in self.lines)
