"""This process's Chromium: started when a run needs it, kept warm, and closed when idle."""

import asyncio
import logging
import os
import shutil
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from playwright.async_api import Browser, Error, Playwright, async_playwright

from automation.browser.desk import Desk, Tenancy
from automation.browser.stops import NoBrowser
from automation.browser.thread import spawn

logger = logging.getLogger(__name__)

IDLE_SECONDS = 120.0
MOST_IDLE_DESKS = 2
USUAL_PROGRAMS = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
]
FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    # These leave no way round a gate: no look-up of a name, and no UDP.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-quic",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
]
# The rest of a worker's environment holds the installation's secrets.
PASSED_ON = ("PATH", "HOME", "LANG", "LC_", "LD_", "TMPDIR", "TZ", "FONTCONFIG_", "XDG_")


class Chromium:
    def __init__(self) -> None:
        self._driver: Playwright | None = None
        self._browser: Browser | None = None
        # The desks that no run is using, the oldest first, and when each will be cleared away.
        self._idle: dict[Tenancy, tuple[Desk, asyncio.TimerHandle]] = {}
        self._in_use = 0
        self._closing: asyncio.TimerHandle | None = None
        self._lock = asyncio.Lock()

    @property
    def is_running(self) -> bool:
        return bool(self._browser and self._browser.is_connected())

    async def take(self, tenancy: Tenancy) -> Desk:
        async with self._lock:
            try:
                browser = await self._started()
                desk = self._unpark(tenancy) or await Desk.set_up(browser, tenancy)
            finally:
                self._close_later()
            self._in_use += 1
            return desk

    async def give_back(self, desk: Desk, *, keep: bool) -> None:
        async with self._lock:
            self._in_use -= 1
            self._close_later()
            await self._clear_away(desk.tenancy)
            if not keep or desk.context.browser is not self._browser:
                await desk.clear_away()
                return
            later = asyncio.get_running_loop().call_later
            timer = later(IDLE_SECONDS, lambda: spawn(self._clear_away(desk.tenancy)))
            self._idle[desk.tenancy] = desk, timer
            for oldest in list(self._idle)[:-MOST_IDLE_DESKS]:
                await self._clear_away(oldest)

    async def version(self) -> str:
        """Starts it, to see that it can be started."""
        try:
            async with self._lock:
                return (await self._started()).version
        finally:
            await self.close_if_idle()

    async def close_if_idle(self) -> None:
        async with self._lock:
            if not self._in_use:
                await self._close()

    def _close_later(self) -> None:
        if self._closing:
            self._closing.cancel()
        later = asyncio.get_running_loop().call_later
        self._closing = later(IDLE_SECONDS, lambda: spawn(self.close_if_idle()))

    def _unpark(self, tenancy: Tenancy) -> Desk | None:
        if tenancy not in self._idle:
            return None
        desk, timer = self._idle.pop(tenancy)
        timer.cancel()
        return desk

    async def _clear_away(self, tenancy: Tenancy) -> None:
        if desk := self._unpark(tenancy):
            await desk.clear_away()

    async def _started(self) -> Browser:
        if self._browser and self.is_running:
            return self._browser
        await self._close()
        self._driver = await async_playwright().start()
        try:
            self._browser = await self._driver.chromium.launch(
                executable_path=_program(self._driver),
                args=FLAGS,
                chromium_sandbox=is_sandboxed(),
                env={key: text for key, text in os.environ.items() if key.startswith(PASSED_ON)},
            )
        except Error as error:
            logger.exception("Chromium did not start")
            hint = "Its sandbox may need user namespaces. " if is_sandboxed() else ""
            raise NoBrowser(
                f"Chromium did not start on the machine that runs Ledgerlane. {hint}"
                "The worker's log has the cause."
            ) from error
        return self._browser

    async def _close(self) -> None:
        for tenancy in list(self._idle):
            await self._clear_away(tenancy)
        browser, driver, self._browser, self._driver = self._browser, self._driver, None, None
        if browser:
            with suppress(Error):
                await browser.close()
        if driver:
            await driver.stop()


def is_sandboxed() -> bool:
    """Chromium refuses to start as root with its sandbox."""
    return bool(settings.CHROMIUM_SANDBOX) and os.geteuid() != 0


def _program(driver: Playwright) -> str:
    usual = [*USUAL_PROGRAMS, driver.chromium.executable_path]
    for name in [settings.CHROMIUM] if settings.CHROMIUM else usual:
        if path := shutil.which(Path(name).expanduser()):
            return str(path)
    raise NoBrowser(
        "The machine that runs Ledgerlane has no Chromium. Whoever runs it can install Chromium or "
        "Google Chrome, run `ledgerlane chromium`, or give its path in LEDGERLANE_CHROMIUM."
    )


CHROMIUM = Chromium()
