"""Looking at a ledger's page, and using one element of it."""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from playwright.sync_api import ElementHandle, Error, Frame, Page

from automation.browser.perception import vision
from automation.browser.perception.finding import find, present, rendered
from automation.browser.perception.observing import handle_of, script
from automation.browser.perception.values import Found, Role, Target, Unsure
from automation.browser.plans.facts import Choice
from automation.browser.plans.language import Plan
from automation.browser.session import Session
from automation.ledgers.interface import Declined, Unavailable

T = TypeVar("T")
# How often to look for something that is yet to appear, and the seconds between looks.
MOST_LOOKS, POLL = 120, 0.025
# In milliseconds, as Playwright counts. A ledger's first page can take very long.
ACTING, LOADING = 20_000, 90_000
_script = partial(script, beside=__file__)


class Refused(Declined):
    """In the ledger's own words."""


@dataclass(frozen=True)
class Held:
    value: str
    shown: str
    editable: bool = False
    is_beside: bool = False
    options: list[str] | None = None


def cells(page: Page | Frame, selector: str) -> list[list[str | None]]:
    rows: list[list[str | None]] = json.loads(page.evaluate(_script("tables"), selector))
    return rows


def held(handle: ElementHandle) -> Held:
    return Held(**handle.evaluate(_script("holding")))


def was_redrawn(error: Exception) -> bool:
    """Playwright says so before it acts, so nothing has been done."""
    return "not attached to the DOM" in str(error)


class Hands:
    def __init__(self, session: Session, plan: Plan, *, signed_in: bool = True) -> None:
        self.session, self.plan, self.signed_in = session, plan, signed_in
        # Until then, the page is as an earlier run left it, and may be out of date.
        self.has_opened = False
        self.before_commit: Callable[[], None] = lambda: None

    @property
    def page(self) -> Page:
        return self.session.page

    def go(self, address: str) -> None:
        if (answer := self.page.goto(address, timeout=LOADING)) and answer.status >= 500:
            ledger = self.session.connection
            raise Unavailable(f"{ledger} is out of service (HTTP {answer.status}).")

    def settle(self) -> None:
        """Waits for the page to be drawn and still, and closes any dialog that only informs."""
        for _ in range(5):
            rendered(self.page, busy=", ".join(filter(None, ["[data-waiting]", self.plan.busy])))
            if not self._is_interrupted():
                return
            target = Target(role=Role.BUTTON, labels=("Close",), selector=self.plan.dismiss)
            with self.session.step("Close a dialog", action="dismiss", target=target) as step:
                step.chose(found := find(self.page, target))
                handle_of(self.page, found.element).click(timeout=ACTING)
        raise Unsure("One dialog keeps following another.")

    def find(self, target: Target) -> Found:
        return self.eventually(lambda: present(self.page, target)) or find(
            self.page, target, patience=0, look=vision.look
        )

    def held(self, found: Found) -> Held:
        return Held(**self.page.evaluate(_script("holding"), found.element.number))

    def shows(self, selector: str) -> bool:
        with suppress(Error):  # It is between two pages.
            return bool(selector and self.page.query_selector(selector))
        return False

    def expect(self, selector: str, after: str) -> None:
        self.settle()
        if selector and not self.eventually(lambda: self.shows(selector)):
            raise Unsure(f"The page did not do what was expected after “{after}”.")

    def opened(self, target: Target, handle: ElementHandle) -> ElementHandle:
        handle.click(timeout=ACTING)

        def field() -> Found | None:
            found = present(self.page, target)
            return found if found and self.held(found).editable else None

        self.settle()
        if self.held(opened := self.eventually(field) or self.find(target)).editable:
            return handle_of(self.page, opened.element)
        raise Unsure(f"The {target} cannot be typed into.")

    def type(self, handle: ElementHandle, text: str, then: str) -> None:
        handle.fill(text, timeout=ACTING)
        # A field that is left before it has answered to its focus may open a calendar afterwards.
        self.settle()
        if then:
            self.page.keyboard.press(then)
        else:
            handle.evaluate("node => node.blur()")

    def select(self, handle: ElementHandle, options: list[str], choice: Choice) -> None:
        places = [at for at, text in enumerate(options) if text.split() == choice.shown.split()]
        if len(places) != 1:
            raise Unsure(f"The list has {len(places) or 'no'} entries called “{choice}”.")
        handle.select_option(index=places[0], timeout=ACTING)

    def pick(self, handle: ElementHandle, choice: Choice, *, unasked: bool) -> None:
        option = Target(role=Role.OPTION, labels=(choice.shown, *choice.listed), literal=True)
        found = None
        if unasked:
            handle.evaluate("node => (node.focus(), node.click())")
            self.settle()
            found = present(self.page, option)
        if found is None:
            handle.fill(choice.typed or choice.shown, timeout=ACTING)
        handle_of(self.page, (found or self.find(option)).element).click(timeout=ACTING)

    def take_off(self, handle: ElementHandle, remove: str) -> None:
        click = "(node, css) => (node.closest('td').querySelector(css)?.click(), 0)"
        while (before := held(handle).value).strip():
            handle.evaluate(click, remove)
            self.settle()
            if not self.eventually(lambda: held(handle).value != before):
                raise Unsure(f"“{before}” could not be taken off.")

    def eventually(self, look: Callable[[], T]) -> T:
        """Looks are counted, and not seconds, so that a slow ledger or machine uses none up."""
        for looks in range(1, MOST_LOOKS):
            if seen := look():
                return seen
            time.sleep(POLL)
            if looks % 10 == 0:
                self.settle()
        return look()

    def _is_interrupted(self) -> bool:
        signs = {"refusal": self.plan.refusal, "dismiss": self.plan.dismiss}
        signs["inside"] = self.plan.sign_in.inside
        trouble: dict[str, Any] = self.page.evaluate(_script("trouble"), signs)
        if self.signed_in and trouble["refusal"]:
            words = self.session.scrubbed(" ".join(trouble["refusal"].split()))
            if trouble["failed"]:  # A time-out is no refusal: the ledger may still be at work.
                raise Unsure(f"A request went unanswered: {words[:500]}")
            raise Refused(f"{self.session.connection} declined: {words[:500]}")
        if self.signed_in and trouble["outside"]:
            raise Unsure(f"{self.session.connection} showed a page that is not one of its own.")
        return bool(trouble["dialog"])
