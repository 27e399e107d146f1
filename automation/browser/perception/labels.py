"""Which words on a page belong to which element, and which element the plan's own words name."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

from automation.browser.perception.values import Box, Element, Found, Phrase, Role, Target, Way

# How far a caption can stand from its field, in pixels.
BESIDE, ABOVE = 260, 28


def plain(label: str) -> str:
    """Without letter case, or the colon, star or question mark that forms put after a label."""
    return re.sub(r"[\s:*?…]+$", "", " ".join(label.casefold().split()))


def captioned(elements: Sequence[Element], phrases: Sequence[Phrase]) -> tuple[Element, ...]:
    """A phrase goes to the element nearest to it, so a field never borrows its neighbour's."""
    pairs = sorted(
        (gap, index, place)
        for index, element in enumerate(elements)
        if not element.column
        for place, phrase in enumerate(phrases)
        if (gap := distance(phrase.box, element.box, element.role)) < math.inf
    )
    captions: dict[int, str] = {}
    taken = set()
    for _, index, place in pairs:
        if index not in captions and place not in taken:
            captions[index] = phrases[place].text
            taken.add(place)
    return tuple(
        replace(element, caption=captions[index])
        if index in captions and not element.name
        else element
        for index, element in enumerate(elements)
    )


def distance(words: Box, field: Box, role: Role) -> float:
    if field.y - 4 <= words.y + words.height / 2 <= field.y + min(field.height, 40) + 4:
        gap = field.x - words.right
        if role == Role.CHECKBOX and 0 <= words.x - field.right <= ABOVE:
            return 0
        # Labels beside their fields line up on the left, so a short one stands far off.
        return gap / 20 if -2 <= gap <= BESIDE else math.inf
    gap = field.y - words.bottom
    return gap + 4 if -2 <= gap <= ABOVE and abs(words.x - field.x) <= 24 else math.inf


def is_another(element: Element, target: Target) -> bool:
    """Whether it bears the label of something that the target is known not to be."""
    return plain(element.label) in set(map(plain, target.unlike)) - set(map(plain, target.labels))


def eligible(target: Target, candidates: Sequence[Element]) -> list[Element]:
    """Those that a mere likeness of labels could justify choosing."""
    # A password typed into any other field would be on show.
    is_secret = any("password" in plain(label) for label in target.labels)
    if target.literal or is_secret or target.role in (Role.OPTION, Role.CHECKBOX):
        return []
    return [
        each
        for each in candidates
        if each.label and (each.row is None) == (target.row is None) and each.kind != "password"
    ]


def located(target: Target, candidates: tuple[Element, ...]) -> Found | None:
    """The one element that the plan's selector or label names. Two are as bad as none."""
    wanted = set(map(plain, target.labels))
    named = [each for each in candidates if wanted & {plain(each.label), plain(each.name)}]
    # A selector that has come to point at some other known field is not believed.
    selected = [each for each in candidates if each.selected and not is_another(each, target)]
    agreed = [each for each in selected if each in named]
    for elements, way, confidence in (
        (agreed, Way.SELECTOR, 1.0),
        ([] if target.literal else selected, Way.SELECTOR, 0.95),
        (named, Way.LABEL, 0.95),
    ):
        if len(elements) == 1:
            return Found(element=elements[0], way=way, confidence=confidence, candidates=candidates)
    return None
