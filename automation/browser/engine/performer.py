"""Takes a plan's steps, one after another."""

import re
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from decimal import Decimal
from urllib.parse import quote, urlsplit

from playwright.sync_api import ElementHandle, Error

from automation.browser.engine.hands import ACTING, LOADING, Hands, held, was_redrawn
from automation.browser.engine.proofreading import Expected, slips
from automation.browser.perception.finding import present
from automation.browser.perception.observing import handle_of
from automation.browser.perception.values import Found, Target, Unsure
from automation.browser.plans import language as plans
from automation.browser.plans.describing import reason, title
from automation.browser.plans.facts import Choice, Facts, holds
from automation.browser.plans.notation import Notation
from automation.browser.steps import Attempt

MOST_TRIES = 4
Task = tuple[plans.Step, Facts]


def address_of(address: str, path: str, facts: Facts) -> str:
    names = re.findall(r"{(\w+)}", path)
    return address + path.format_map({name: quote(str(facts[name]), safe="") for name in names})


def _tasks(steps: plans.Steps, facts: Facts) -> Iterator[Task]:
    for step in steps:
        if not holds(step.when, facts):
            continue
        if isinstance(step, plans.Each):
            for item in facts[step.fact]:
                yield from _tasks(step.steps, {**facts, **item})
        elif not (isinstance(step, plans.Fill) and facts[step.fact] is None):
            yield step, facts


class Performer:
    """For one go through one list of steps."""

    def __init__(self, hands: Hands, notation: Notation, steps: plans.Steps, facts: Facts) -> None:
        self.hands, self.session, self.notation = hands, hands.session, notation
        self.tasks = deque(_tasks(steps, facts))
        self.targets = [x.target for x in plans.flattened(steps) if hasattr(x, "target")]
        self.filled: dict[Target, tuple[plans.Fill, Facts]] = {}
        self.expected: dict[Target, Expected] = {}
        self.takeovers_before = self.session.takeovers
        self.takeovers_checked: int | None = None
        self.url = hands.page.url
        # From here on, the ledger may have been changed whatever happens.
        self.has_committed = False

    def perform(self) -> None:
        while self.tasks:
            step, facts = self.tasks.popleft()
            self.session.foresee({self.session.tabs.current: len(self.tasks) + 1})
            match step:
                case plans.Open():
                    self._open(step, facts)
                case plans.Fill():
                    self._fill(step, facts)
                case plans.Press():
                    self._press(step, facts)
                case plans.Upload():
                    self._upload(step, facts)
                case plans.MakeUp():
                    self._make_up(step, facts)
                case plans.Check():
                    for target, fact in step.also.items():
                        self.expected[target] = Expected(target, facts[fact])
                    self._check()
            self.url = self.hands.page.url

    def _open(self, step: plans.Open, facts: Facts) -> None:
        page, url = self.hands.page, address_of(self.session.connection.address, step.path, facts)
        # A record's page is as the last steps left it. A form to be filled in has to be fresh.
        if page.url == url and "{ref}" in step.path and self.hands.has_opened:
            return
        self.hands.has_opened = True
        near = step.shortcut and re.fullmatch(step.near, urlsplit(page.url).path)
        with self._step(step, facts) as attempt:
            if step.shortcut and near and (found := present(page, step.shortcut)):
                attempt.chose(found)
                handle_of(page, found.element).click(timeout=ACTING)
                page.wait_for_url(url, timeout=LOADING)
            else:
                self.hands.go(url)
            self.hands.settle()

    def _fill(self, step: plans.Fill, facts: Facts) -> None:
        target, value = self._bound(step.target, facts), facts[step.fact]
        if not step.fleeting:
            self.filled[target] = step, facts
            self.expected[target] = Expected(target, value, step.sighted)
        found = present(self.hands.page, target)
        if found and self.notation.says(self.hands.held(found).value, value):
            return

        def enter(handle: ElementHandle) -> None:
            now = held(handle)
            choice = value if isinstance(value, Choice) else Choice(self.notation.spelt(value))
            if now.options is not None:
                return self.hands.select(handle, now.options, choice)
            if not now.editable:
                handle = self.hands.opened(target, handle)
            if not isinstance(step, plans.Choose):
                return self.hands.type(handle, choice.shown, step.then)
            if step.remove:
                self.hands.take_off(handle, step.remove)
            return (
                self.hands.pick(handle, choice, unasked=step.is_offered) if choice.shown else None
            )

        with self._step(step, facts, target) as attempt:
            self._use(target, attempt, enter, found)
            self.hands.settle()

    def _press(self, step: plans.Press, facts: Facts) -> None:
        target = self._bound(step.target, facts)

        def click(handle: ElementHandle) -> None:
            if isinstance(step, plans.Commit):
                self.hands.before_commit()
                self.has_committed = True
            handle.click(timeout=LOADING if self.has_committed else ACTING)

        with self._step(step, facts, target) as attempt:
            if self.expected and not self.filled and self._was_taken_over:
                raise Unsure("Someone has used it since its values were read back.")
            if self.takeovers_checked not in (None, self.session.takeovers):
                self._check()
            self._use(target, attempt, click)
            self.hands.expect(step.until, title(step, facts))

    def _upload(self, step: plans.Upload, facts: Facts) -> None:
        original = facts[step.fact]

        def give(handle: ElementHandle) -> None:
            handle.set_input_files(
                {
                    "name": original.distinct_name,
                    "mimeType": original.media_type,
                    "buffer": original.data,
                }
            )

        with self._step(step, facts, step.target) as attempt:
            self._use(step.target, attempt, give)
            self.hands.expect(step.until, title(step, facts))

    def _make_up(self, step: plans.MakeUp, facts: Facts) -> None:
        shown = self.notation.number(self.hands.held(self.hands.find(step.target)).value)
        short = Decimal(0) if shown is None else facts[step.fact] - shown
        if 0 < abs(short) <= facts["leeway"]:
            line = {**facts, **facts["rounding"], "price": short}
            self.tasks.extendleft(reversed(list(_tasks(step.steps, line))))

    def _check(self) -> None:
        """A value that the page has lost is put back once. Anything else is for a person."""
        with self._step(plans.Check(), {}):
            found = list(slips(self.hands, self.notation, self.expected.values()))
        if lost := [x.target for x in found if x.target in self.filled and not x.is_sight_alone]:
            for target in lost:
                self._fill(*self.filled[target])
            found = list(slips(self.hands, self.notation, self.expected.values()))
        if found:
            self.session.ask(
                f"{_told([x.sentence for x in found])} Put it right, or go on if it is."
            )
            self._require_same_page()
            after = slips(self.hands, self.notation, self.expected.values())
            # A person can vouch for what is on the screen, but not for an unapproved value.
            if wrong := [each.sentence for each in after if not each.is_sight_alone]:
                raise Unsure(_told(wrong))
        self.takeovers_checked = self.session.takeovers

    def _use(
        self,
        target: Target,
        attempt: Attempt,
        act: Callable[[ElementHandle], None],
        found: Found | None = None,
    ) -> None:
        for tries in range(1, MOST_TRIES + 1):
            found = found or self.hands.find(target)
            attempt.chose(found)
            try:
                return act(handle_of(self.hands.page, found.element))
            except Error as error:
                if not was_redrawn(error) or tries == MOST_TRIES:
                    raise
            found = None
            self.hands.settle()
        return None

    @property
    def _was_taken_over(self) -> bool:
        return self.session.takeovers > self.takeovers_before

    def _require_same_page(self) -> None:
        """Or the steps that are left would fill in, and save, whichever record is showing."""
        if self._was_taken_over and self.hands.page.url != self.url:
            raise Unsure("It was handed back at another page than it was taken over at.")

    @contextmanager
    def _step(
        self, step: plans.Step, facts: Facts, target: Target | None = None
    ) -> Iterator[Attempt]:
        with self.session.step(
            title(step, facts),
            action=type(step).__name__.lower(),
            reason=reason(step),
            following=title(*self.tasks[0]) if self.tasks else "",
            target=target,
        ) as attempt:
            if not isinstance(step, plans.Open):
                self._require_same_page()
            yield attempt

    def _bound(self, target: Target, facts: Facts) -> Target:
        others = (x for x in self.targets if x.role == target.role and x.labels != target.labels)
        return replace(
            target,
            selector=target.selector.format_map(facts),
            row=None if target.row is None else facts["row"],
            unlike=tuple(dict.fromkeys(label for x in others for label in x.labels)),
        )


def _told(sentences: list[str]) -> str:
    more = f" There are {len(sentences) - 3} more." if len(sentences) > 3 else ""
    return " ".join(sentences[:3]) + more
