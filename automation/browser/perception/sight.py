"""Reads labels from the screenshot, for elements to which the markup gives none."""

import math
from collections.abc import Iterator
from dataclasses import replace

from playwright.sync_api import Page

from automation.browser.perception.checking import read_line, screenshot
from automation.browser.perception.labels import captioned, distance
from automation.browser.perception.values import Box, Element, Phrase, Role, Target
from invoices.reading.ocr.lines import find_lines
from invoices.reading.ocr.networks import Grey

# How far around the unlabelled elements words are looked for, in pixels.
LEFT, UP, MARGIN = 420, 52, 8
MOST_PIXELS = 500_000
# Of a button, the edge that its border and round corners take.
BORDER = 3


def labelled_by_sight(
    page: Page, target: Target, candidates: tuple[Element, ...]
) -> tuple[Element, ...]:
    """The same elements. Only what is in view can be read."""
    boxes = [each.box for each in candidates if not each.label and each.box.width]
    if not boxes or target.row is not None:
        return candidates
    picture = screenshot(page)
    if target.role in (Role.BUTTON, Role.OPTION):
        return tuple(each if each.label else _with_face(picture, each) for each in candidates)
    # What has been typed into a field is no label, and may not be stored.
    for box in (each.box for each in candidates):
        picture[
            max(int(box.y), 0) : max(int(box.bottom), 0),
            max(int(box.x), 0) : max(int(box.right), 0),
        ] = 255
    read = captioned(candidates, list(_phrases(picture, boxes)))
    return tuple(old if old.label else new for old, new in zip(candidates, read, strict=True))


def _with_face(picture: Grey, element: Element) -> Element:
    x, y, width, height = element.box
    edge = BORDER if element.kind == "button" else 0
    words = read_line(picture, Box(x + edge, y + edge, width - 2 * edge, height - 2 * edge))
    # An icon reads as a letter or two.
    return replace(element, caption=words) if len(words) > 2 else element


def _phrases(picture: Grey, around: list[Box]) -> Iterator[Phrase]:
    left = max(int(min(box.x for box in around)) - LEFT, 0)
    top = max(int(min(box.y for box in around)) - UP, 0)
    right = max(int(max(box.right for box in around)) + MARGIN, 0)
    bottom = max(int(max(box.bottom for box in around)) + MARGIN, 0)
    area = picture[top:bottom, left:right]
    if min(area.shape) < MARGIN:
        return
    for found in find_lines(area, pixels=min(area.size, MOST_PIXELS), least_height=0):
        line = found.facing(0)
        x, y = left + line.x - line.length / 2, top + line.y - line.height / 2
        box = Box(x, y, line.length, line.height)
        # Recognition is the dear part, so words that could label nothing are left unread.
        is_near = any(distance(box, each, Role.FIELD) < math.inf for each in around)
        if is_near and (words := read_line(picture, box)):
            yield Phrase(words, box)
