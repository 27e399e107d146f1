"""What a plan wants, what a page has, and how the one was matched to the other."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple, Self


class Role(StrEnum):
    """What can be done with an element. A redesign swaps a link for a button, so both are one."""

    FIELD = "field"
    BUTTON = "button"
    CHECKBOX = "checkbox"
    FILE = "file"
    OPTION = "option"
    TEXT = "text"


class Way(StrEnum):
    SELECTOR = "selector"
    LABEL = "label"
    ACCESSIBILITY = "accessibility"
    RANKER = "ranker"
    OCR = "ocr"
    VISION = "vision"


class Box(NamedTuple):
    """In CSS pixels from the viewport's top left."""

    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height


class Phrase(NamedTuple):
    text: str
    box: Box


@dataclass(frozen=True, slots=True, kw_only=True)
class Target:
    role: Role
    # What people call it, the usual wording first. In a table, its column's heading.
    labels: tuple[str, ...]
    # A hint in CSS. It is tried first, and may stop matching.
    selector: str = ""
    # A limit in CSS: nothing outside it is ever chosen.
    scope: str = ""
    # Among its table's data rows, from 0, or from -1 for the last.
    row: int | None = None
    # The labels of other things on the page, which it must not be taken for.
    unlike: tuple[str, ...] = ()
    # Its label is data, such as a supplier's name, so a similar one will not do.
    literal: bool = False

    def __str__(self) -> str:
        place = {None: "", -1: " in the last row"}.get(self.row, f" in row {(self.row or 0) + 1}")
        return f'{self.role} "{self.labels[0]}"{place}'

    @classmethod
    def restored(cls, stored: Mapping[str, Any]) -> Self:
        """From `dataclasses.asdict`, by way of JSON."""
        lists: dict[str, Any] = {name: tuple(stored[name]) for name in ("labels", "unlike")}
        return cls(**{**stored, **lists, "role": Role(stored["role"])})


@dataclass(frozen=True, slots=True, kw_only=True)
class Element:
    """It never holds what was typed into it, so it is safe to store."""

    # Its place in the observation that it came from.
    number: int
    role: Role
    box: Box
    # What the markup calls it.
    name: str = ""
    # The words that stand beside or above it, where the markup gives no name.
    caption: str = ""
    column: str = ""
    row: int | None = None
    placeholder: str = ""
    # Such as "date", "number", "password", "choice", "link" or "tab".
    kind: str = ""
    # Its id and name, and the name of what wraps it.
    attributes: str = ""
    # Whether the target's selector matches it.
    selected: bool = False

    @property
    def label(self) -> str:
        if self.column and self.role == Role.FIELD:
            return self.column
        return self.name or self.caption or self.placeholder

    def __str__(self) -> str:
        place = "" if self.row is None else f" in row {self.row + 1}"
        return f'{self.role} "{self.label}"{place}' if self.label else f"unnamed {self.role}{place}"

    @classmethod
    def restored(cls, stored: Mapping[str, Any]) -> Self:
        """From `dataclasses.asdict`, by way of JSON."""
        return cls(**{**stored, "role": Role(stored["role"]), "box": Box(*stored["box"])})


@dataclass(frozen=True, slots=True, kw_only=True)
class Found:
    element: Element
    way: Way
    confidence: float
    # All that it was chosen from, itself included.
    candidates: tuple[Element, ...]

    @property
    def box(self) -> Box:
        return self.element.box


class Unsure(Exception):
    """The page was not understood. Its message is a sentence for a bookkeeper."""

    def __init__(self, sentence: str, candidates: tuple[Element, ...] = ()) -> None:
        super().__init__(sentence)
        self.candidates = candidates
