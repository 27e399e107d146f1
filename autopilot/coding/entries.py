"""A bill as the coder sees it, whether it is new, booked or a row in a history file."""

import datetime as dt
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from autopilot.coding.grounds import Origin

LONGEST_WORDING = 200
WORD = re.compile(r"[^\W\d_]{2,}")


class Coding(NamedTuple):
    account_id: int
    tax_code_id: int | None = None
    tracking_ids: tuple[int, ...] = ()


class EntryLine(NamedTuple):
    description: str
    # Negative for a credit. It is only ever compared, never booked.
    net: float
    quantity: float | None = None
    # Those that the printed rate allows. None allows any.
    tax_codes: tuple[int, ...] | None = None
    # What a person, a rule or an order has already settled.
    given: Coding | None = None


@dataclass(frozen=True)
class Entry:
    """How it was booked is kept apart, so that nothing which predicts can see the answer."""

    id: int
    date: dt.date
    supplier_id: int | None
    supplier_name: str
    reference: str
    lines: tuple[EntryLine, ...]

    @cached_property
    def phrases(self) -> tuple[str, ...]:
        """What is embedded for each line: what was bought or, if that is not said, from whom."""
        return tuple(words(line.description) or words(self.supplier_name) for line in self.lines)

    @cached_property
    def net(self) -> float:
        return sum(line.net for line in self.lines)


@dataclass(frozen=True, slots=True)
class Booked:
    entry: Entry
    # Empty if any line has no account.
    codings: tuple[Coding, ...]
    origin: Origin = Origin.IMPORT


def stands(proposed: Sequence[Coding | None], booked: Sequence[Coding]) -> bool:
    """Whether a bill was booked as proposed. Splitting a line within its coding changes nothing."""
    if len(proposed) != len(booked):
        return set(proposed) == set(booked)
    return all(
        ours is not None
        and (ours.account_id, ours.tracking_ids) == (theirs.account_id, theirs.tracking_ids)
        # History often comes without tax codes.
        and (
            ours.tax_code_id == theirs.tax_code_id or not (ours.tax_code_id and theirs.tax_code_id)
        )
        for ours, theirs in zip(proposed, booked, strict=True)
    )


def plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text[:LONGEST_WORDING]).casefold().split())


def words(text: str) -> str:
    """Without its figures, so that one month's rent reads much like the next."""
    return " ".join(WORD.findall(plain(text)))[:LONGEST_WORDING]
