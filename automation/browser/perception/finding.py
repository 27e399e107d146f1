"""Finds a plan's target by the cheapest means that is sure of it."""

import time
from collections.abc import Callable
from dataclasses import replace

from playwright.sync_api import Error, Page

from automation.browser.learning.ranker import shipped
from automation.browser.perception.labels import located
from automation.browser.perception.observing import accessibly_named, observe, script
from automation.browser.perception.sight import labelled_by_sight
from automation.browser.perception.values import Element, Found, Target, Unsure, Way
from invoices.embeddings import NoEmbeddings

Look = Callable[[Page, Target, tuple[Element, ...]], Found | None]
POLL_MILLISECONDS = 25
# What a label read from pixels is worth, beside one from the markup.
SIGHT = 0.9


def rendered(page: Page, *, busy: str = "", timeout: float = 30) -> None:
    """Waits until the page shows words and is still. `busy` selects the ledger's own spinners."""
    deadline = time.monotonic() + timeout
    while time.monotonic() < deadline:
        try:
            if page.evaluate(script("rendering"), busy):
                return
        except Error as error:
            if "context was destroyed" not in error.message:
                raise
    raise Unsure("The page did not finish drawing.")


def present(page: Page, target: Target) -> Found | None:
    """One look, by the plan's own locator alone. For things that may rightly be absent."""
    return located(target, observe(page, target))


def find(page: Page, target: Target, *, patience: float = 2, look: Look | None = None) -> Found:
    """Raises Unsure. The plan's locator has `patience` seconds before anything else is tried.

    `look` is the last resort: `vision.look`, where there is a firm to ask.
    """
    deadline = time.monotonic() + patience
    while time.monotonic() < deadline:
        if found := present(page, target):
            return found
        page.wait_for_timeout(POLL_MILLISECONDS)
    rendered(page)
    candidates = observe(page, target)
    if found := (
        located(target, candidates)
        or _by_accessible_name(page, target, candidates)
        or _ranked(target, candidates)
    ):
        return found
    if (sighted := labelled_by_sight(page, target, candidates)) != candidates and (
        found := located(target, sighted) or _ranked(target, sighted)
    ):
        return replace(found, way=Way.OCR, confidence=found.confidence * SIGHT)
    if look and (found := look(page, target, sighted)):
        return found
    raise Unsure(f"Nothing on the page is surely the {target}.", sighted)


def _ranked(target: Target, candidates: tuple[Element, ...]) -> Found | None:
    try:
        choice = shipped().choose(target, candidates)
    except NoEmbeddings:
        return None
    if choice is None:
        return None
    return Found(element=choice[0], way=Way.RANKER, confidence=choice[1], candidates=candidates)


def _by_accessible_name(
    page: Page, target: Target, candidates: tuple[Element, ...]
) -> Found | None:
    numbers = accessibly_named(page, target.labels) if candidates else set()
    if len(numbers) != 1:
        return None
    element = candidates[numbers.pop()]
    return Found(element=element, way=Way.ACCESSIBILITY, confidence=0.95, candidates=candidates)
