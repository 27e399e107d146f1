"""The check before anything is saved: what was meant, what the page holds, and what it shows."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from automation.browser.engine.hands import Hands
from automation.browser.perception.checking import seen
from automation.browser.perception.observing import handle_of
from automation.browser.perception.values import Target
from automation.browser.plans.notation import Notation

BESIDE = "node => [...node.closest('td').querySelectorAll('*')].findLast((each) => each.innerText)"


@dataclass(frozen=True)
class Expected:
    target: Target
    value: object
    sighted: bool = True


@dataclass(frozen=True)
class Slip:
    target: Target
    sentence: str
    # The page holds the right value, and only the screenshot disagrees.
    is_sight_alone: bool


def slips(hands: Hands, notation: Notation, expected: Iterable[Expected]) -> Iterator[Slip]:
    hands.page.mouse.move(0, 0)  # Or a tooltip may cover a value.
    to_see = []
    for each in expected:
        holding = hands.held(found := hands.find(each.target))
        if not notation.says(holding.value, each.value):
            meant = notation.spelt(each.value)
            sentence = f"{_named(each.target)} holds “{holding.value.strip()}”, not “{meant}”."
            yield Slip(each.target, sentence, is_sight_alone=False)
        elif each.sighted and holding.shown.strip():
            handle = handle_of(hands.page, found.element)
            if holding.is_beside:
                handle = handle.evaluate_handle(BESIDE).as_element() or handle
            to_see.append((each.target, handle, holding.shown.strip()))
    sightings = seen(hands.page, [(handle, text) for _, handle, text in to_see])
    for (target, _, text), sighting in zip(to_see, sightings, strict=True):
        if not sighting.agrees:
            sentence = f"{_named(target)} holds “{text}”, but on screen reads “{sighting.read}”."
            yield Slip(target, sentence, is_sight_alone=True)


def _named(target: Target) -> str:
    return target.labels[0] + ("" if target.row is None else f" on line {target.row + 1}")
