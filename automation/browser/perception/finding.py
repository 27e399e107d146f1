"""Finds a plan's target by the cheapest means that is sure of it."""

import time

from playwright.sync_api import Error, Page

from automation.browser.perception.labels import located
from automation.browser.perception.observing import accessibly_named, observe, script
from automation.browser.perception.values import Element, Found, Target, Unsure, Way

POLL_MILLISECONDS = 25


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


def find(page: Page, target: Target, *, patience: float = 2) -> Found:
    """Raises Unsure. The plan's locator has `patience` seconds before anything else is tried."""
    deadline = time.monotonic() + patience
    while time.monotonic() < deadline:
        if found := present(page, target):
            return found
        page.wait_for_timeout(POLL_MILLISECONDS)
    rendered(page)
    candidates = observe(page, target)
    if found := located(target, candidates) or _by_accessible_name(page, target, candidates):
        return found
    raise Unsure(f"Nothing on the page is surely the {target}.", candidates)


def _by_accessible_name(
    page: Page, target: Target, candidates: tuple[Element, ...]
) -> Found | None:
    numbers = accessibly_named(page, target.labels) if candidates else set()
    if len(numbers) != 1:
        return None
    element = candidates[numbers.pop()]
    return Found(element=element, way=Way.ACCESSIBILITY, confidence=0.95, candidates=candidates)
