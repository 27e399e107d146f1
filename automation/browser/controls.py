"""Who is in charge of a run: the agent, or a person. It lives on the browser's thread."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress

from playwright.async_api import Error

from automation.browser import wire
from automation.browser.stops import Aborted, Unanswered
from automation.browser.tabs import Tabs

# However busy a person is, a run must end well within its job's hour.
LONGEST_HOLD = 30 * 60


class Controls:
    def __init__(self, tabs: Tabs) -> None:
        self._tabs = tabs
        self.on_change: Callable[[], object] = lambda: None
        self.question = ""
        self.is_paused = False
        # The run is standing still. Until then, a pause or a take-over has only been asked for.
        self.is_held = False
        self.driver: wire.Control | None = None
        self.takeovers = 0
        # A person has had the page, and may have signed in as someone else.
        self.is_user_in_doubt = False
        self._was_driven = False
        self._steps_allowed = 0
        self.aborted_by = self._agents_tab = ""
        self._held_at = self._touched_at = self._held_before = 0.0
        self._changed = asyncio.Event()
        self._inputs: asyncio.Queue[wire.Input] = asyncio.Queue(1000)

    def status(self) -> dict[str, object]:
        return {
            "question": self.question,
            "paused": self.is_paused,
            "held": self.is_held,
            "driver": self.driver and {"member": self.driver.member, "name": self.driver.name},
        }

    def obey(self, message: wire.Control | wire.Input) -> None:
        self._touched_at = time.monotonic()
        if not isinstance(message, wire.Control):
            if self.is_held and self.driver and self.driver.member == message.member:
                with suppress(asyncio.QueueFull):
                    self._inputs.put_nowait(message)
            return
        match message.do:
            case "pause":
                self.is_paused = True
            case "step" if self.is_paused and not self.driver and not self.question:
                self._steps_allowed += 1
            case "take_over":
                self.driver, self._was_driven = message, True
                self.is_user_in_doubt = True
            case "resume" | "hand_back" if self.question in {"", message.question}:
                self.is_paused, self.driver, self.question = False, None, ""
                self._steps_allowed = 0
            case "abort":
                self.aborted_by = message.name
        self._changed.set()
        self.on_change()

    async def before_step(self, patience: float) -> None:
        await self._hold(patience)
        self._steps_allowed = max(0, self._steps_allowed - 1)

    async def ask(self, question: str, patience: float) -> None:
        self.question = question
        try:
            await self._hold(patience)
        finally:
            self.question = ""

    async def withdraw_question(self) -> None:
        if self.question:
            self.question, self.driver = "", None
            self._changed.set()

    async def pass_on_input(self) -> None:
        """Until cancelled. Apart from `obey`, so that a page that hangs cannot delay an abort."""
        while True:
            message = await self._inputs.get()
            try:
                with suppress(Error, KeyError):
                    await self._perform(message)
            finally:
                self._inputs.task_done()

    @property
    def _must_wait(self) -> bool:
        if self.aborted_by:
            raise Aborted(f"{self.aborted_by} stopped the browser.")
        return bool(self.question or self.driver or (self.is_paused and not self._steps_allowed))

    async def _hold(self, patience: float) -> None:
        if not self._must_wait:
            return
        self._held_at = self._touched_at = time.monotonic()
        self._agents_tab = self._tabs.current
        self.is_held = True
        self.on_change()
        try:
            while self._must_wait:
                await self._wait_for_change(patience)
        finally:
            self.is_held = False
            self._held_before += time.monotonic() - self._held_at
            self.on_change()
        if self._was_driven:
            self._was_driven = False
            self.takeovers += 1
            await self._take_back()

    async def _wait_for_change(self, patience: float) -> None:
        latest = self._held_at + LONGEST_HOLD - self._held_before
        left = min(self._touched_at + patience, latest) - time.monotonic()
        if left <= 0:
            asked = f" It had asked: {self.question}" if self.question else ""
            raise Unanswered(f"The browser waited for a person, and nobody went on in time.{asked}")
        self._changed.clear()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._changed.wait(), left)

    async def _take_back(self) -> None:
        with suppress(Error, KeyError, TimeoutError):
            async with asyncio.timeout(10):
                await self._inputs.join()
                if page := self._tabs.front:
                    await page.evaluate("dispatchEvent(new Event('ledgerlane:handed-back'))")
        with suppress(KeyError):
            await self._tabs.show(self._agents_tab)

    async def _perform(self, message: wire.Input) -> None:
        if (page := self._tabs.front) is None:
            return
        match message:
            case wire.Switch():
                await self._tabs.show(message.tab)
            case wire.Key():
                await page.keyboard.press(message.key)
            case wire.Text():
                await page.keyboard.insert_text(message.text)
            case wire.Mouse():
                await page.mouse.move(message.x, message.y)
                if message.do == "wheel":
                    await page.mouse.wheel(message.across, message.down)
                elif message.do != "move":
                    await getattr(page.mouse, message.do)(click_count=message.clicks)
