"""Checks that the values in a form are really what its screenshot shows."""

import re
import time
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import cv2
import numpy as np
from playwright.sync_api import ElementHandle, Error, Page
from rapidfuzz.distance import Levenshtein

from automation.browser.perception.observing import script
from automation.browser.perception.values import Box
from invoices.reading.ocr.lines import TextLine, strip
from invoices.reading.ocr.networks import Grey, letters

# Letters that a screen font draws as it does a digit. No digit is folded into another.
LOOK_ALIKES = str.maketrans("oil|−–—", "0111---")
NUMBER = re.compile(r"-?\d(?:[.,]?\d)*")
LEAST_CONTRAST = 40
MOST_REFUSALS = 50
# A second reading at another width mends a doubled or dropped letter.
STRETCHES = (1.0, 1.4)


@dataclass(frozen=True, slots=True)
class Sighting:
    wanted: str
    read: str
    agrees: bool


def seen(page: Page, values: Sequence[tuple[ElementHandle, str]]) -> list[Sighting]:
    """Whether each element shows its text, spelt as the page spells it. It may scroll."""
    sightings: dict[int, Sighting] = {}
    scrolled_to = None
    while waiting := [index for index in range(len(values)) if index not in sightings]:
        places = page.evaluate(script("showing"), [values[index][0] for index in waiting])
        ready = {
            index: place
            for index, place in zip(waiting, places, strict=True)
            if place["inView"] or index == scrolled_to
        }
        if ready:
            picture = screenshot(page)
            for index, place in ready.items():
                sightings[index] = _sighting(picture, place, values[index][1])
        scrolled_to = next((index for index in waiting if index not in ready), None)
        if scrolled_to is not None:
            values[scrolled_to][0].evaluate(
                "node => node.scrollIntoView({block: 'center', behavior: 'instant'})"
            )
    return [sightings[index] for index in range(len(values))]


def jpeg_of(page: Page, *, quality: int = 80) -> bytes:
    """Chromium refuses while it has not drawn the page."""
    picture = partial(page.screenshot, type="jpeg", quality=quality, scale="css")
    for _ in range(MOST_REFUSALS):
        try:
            return picture()
        except Error as error:
            if "Unable to capture" not in error.message:
                raise
            time.sleep(0.1)
    return picture()


def screenshot(page: Page) -> Grey:
    data = np.frombuffer(jpeg_of(page, quality=95), np.uint8)
    return np.asarray(cv2.imdecode(data, cv2.IMREAD_GRAYSCALE))


def _sighting(picture: Grey, place: dict[str, Any], wanted: str) -> Sighting:
    for stretch in STRETCHES:
        read = " ".join(read_line(picture, Box(*line), stretch) for line in place["lines"]).strip()
        if agrees(wanted, read, cut=place["cut"]):
            return Sighting(wanted, read, agrees=True)
    return Sighting(wanted, read, agrees=False)


def read_line(picture: Grey, box: Box, stretch: float = 1.0) -> str:
    """The DOM says where the line is, which saves the detector's seconds."""
    left, top, right, bottom = (max(round(at), 0) for at in (box.x, box.y, box.right, box.bottom))
    crop = picture[top:bottom, left:right].astype(np.float32)
    if not crop.size:
        return ""
    ink = np.abs(crop - np.median(crop))
    if ink.max() < LEAST_CONTRAST:
        return ""
    rows, columns = np.nonzero(ink > ink.max() / 4)
    ink = ink[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
    margin = max(len(ink) // 3, 3)
    dark = np.pad(255 - ink * (255 / ink.max()), margin, constant_values=255).astype(np.uint8)
    height, width = dark.shape
    line = TextLine((width - 1) / 2, (height - 1) / 2, width, height, 0)
    return "".join(each.text for each in letters(strip(dark, line, stretch=stretch))).strip()


def agrees(wanted: str, read: str, *, cut: bool = False) -> bool:
    """Every digit, sign and decimal mark must be there. One letter in twelve may be misread."""
    expected, shown = _folded(wanted), _folded(read)
    # Words that overflow their box are checked as far as they show. A number has to show whole.
    if cut and sum(map(str.isalpha, wanted)) > 3:
        shown = shown.rstrip(".")[:-1]
        expected = expected[: max(len(shown), 4)]
    return (
        NUMBER.findall(expected) == NUMBER.findall(shown)
        and Levenshtein.distance(expected, shown) <= len(expected) // 12
    )


def _folded(text: str) -> str:
    bare = unicodedata.normalize("NFKD", text.casefold())
    kept = (each for each in bare if not each.isspace() and not unicodedata.combining(each))
    return "".join(kept).translate(LOOK_ALIKES)
