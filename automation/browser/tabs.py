"""The tabs of one browser context. Each keeps its page as it was left while another is in front."""

import asyncio
import base64
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import cast
from urllib.parse import urlsplit

from playwright import sync_api
from playwright.async_api import BrowserContext, CDPSession, Error, Page

from automation.browser.gate import Site
from automation.browser.thread import Blocking, spawn, wait_for

MOST_TABS = 8
SCREENSHOT_SECONDS = 20
JPEG = {"format": "jpeg", "quality": 70}


class Tabs:
    """The plain methods are for a job's thread, and the coroutines for the browser's."""

    def __init__(self, context: BrowserContext) -> None:
        self._context = context
        # Replaced and never changed, because both threads read it.
        self._pages: dict[str, Page] = {}
        self._cameras: dict[Page, CDPSession] = {}
        self.current = ""
        self.on_change: Callable[[], object] = lambda: None

    @property
    def names(self) -> list[str]:
        return list(self._pages)

    @property
    def front(self) -> Page | None:
        return self._pages.get(self.current)

    @property
    def page(self) -> sync_api.Page:
        if self.front is None:
            raise LookupError("No tab is open.")
        return cast(sync_api.Page, Blocking(self.front))

    def open(self, name: str, url: str = "") -> sync_api.Page:
        """Brings the tab of this name to the front, new if need be, and goes to `url` if given."""
        wait_for(self._open(name))
        if url:
            Site.of(url)  # Refuses a file, or one of Chromium's own pages.
            self.page.goto(url, wait_until="domcontentloaded")
        return self.page

    def switch(self, name: str) -> sync_api.Page:
        wait_for(self.show(name))
        return self.page

    def close(self, name: str) -> None:
        wait_for(self._pages[name].close())

    def listed(self) -> list[dict[str, object]]:
        return [
            {"name": name, "address": _plain(page.url), "current": name == self.current}
            for name, page in self._pages.items()
        ]

    async def show(self, name: str) -> None:
        page = self._pages[name]
        if name != self.current:
            self.current = name
            await page.bring_to_front()
            self.on_change()

    async def screenshot(self) -> bytes:
        """Empty if the tab cannot be pictured, which is no reason to fail a step."""
        with suppress(TimeoutError):
            async with asyncio.timeout(SCREENSHOT_SECONDS):
                while page := self.front:
                    # Chromium refuses while a tab is between two pages, or has not drawn the new.
                    with suppress(Error):
                        return await self._capture(page)
                    await asyncio.sleep(0.05)
        return b""

    async def _capture(self, page: Page) -> bytes:
        if page not in self._cameras:
            self._cameras[page] = await self._context.new_cdp_session(page)
        shot = await self._cameras[page].send("Page.captureScreenshot", JPEG)
        return base64.b64decode(shot["data"])

    async def _open(self, name: str) -> None:
        if name not in self._pages:
            self._adopt(name, await self._context.new_page())
        await self.show(name)

    def _adopt(self, name: str, page: Page) -> None:
        self._pages = self._pages | {name: page}
        page.on("popup", self._adopt_popup)
        page.on("close", self._forget)
        page.on("crash", lambda _: page.close())

    def _adopt_popup(self, page: Page) -> None:
        if len(self._pages) >= MOST_TABS:
            spawn(page.close())
            return
        names = (f"Pop-up {number}" for number in count(1))
        self._adopt(next(name for name in names if name not in self._pages), page)
        self.on_change()

    def _forget(self, page: Page) -> None:
        self._pages = {name: each for name, each in self._pages.items() if each is not page}
        self._cameras.pop(page, None)
        if self.current not in self._pages:
            self.current = next(iter(self._pages), "")
        self.on_change()


def _plain(url: str) -> str:
    """A query or a fragment may hold a token."""
    parts = urlsplit(url)
    host = parts.netloc.rpartition("@")[2]
    return f"{host}{parts.path}"[:300] if parts.scheme in {"http", "https"} else ""
