"""Sends a run's screen and status to its viewers, and hears their controls.

Redis says how many heard each message. While that is nobody, Chromium makes no frames.
"""

import asyncio
import base64
import json
from contextlib import suppress
from typing import Any

from playwright.async_api import CDPSession, Error, Page
from redis import RedisError

from automation.browser import wire
from automation.browser.controls import Controls
from automation.browser.desk import Desk
from automation.browser.tabs import JPEG
from automation.browser.thread import spawn

MOST_FRAMES_A_SECOND = 20
# With `sendLastFrame`, the frame in which the page came to rest is never among those skipped.
SCREENCAST = JPEG | {"maxFramesInFlight": 2, "sendLastFrame": True}


class Broadcast:
    def __init__(self, desk: Desk, controls: Controls, *, screen: str, orders: str) -> None:
        self._desk, self._controls, self._screen, self._orders = desk, controls, screen, orders
        self._scene: dict[str, Any] = {}
        self._is_watched = False
        self._filming: tuple[Page, CDPSession] | None = None
        # A still page sends no frames, so this is all that a late viewer can be shown.
        self._last_frame = b""
        self._frames: asyncio.Queue[tuple[CDPSession, dict[str, Any]]] = asyncio.Queue()
        # Set when the viewers' status is out of date, and when the camera may be on the wrong tab.
        self._stale, self._misaimed = asyncio.Event(), asyncio.Event()
        self._listening = asyncio.Event()

    @property
    def is_filming(self) -> bool:
        return self._filming is not None

    async def start(self) -> None:
        self._redis = wire.redis()
        self._desk.tabs.on_change = self._controls.on_change = self._stale.set
        duties = self._listen, self._send_status, self._aim_camera, self._send_frames
        self._tasks = [spawn(duty()) for duty in (*duties, self._controls.pass_on_input)]
        await self._listening.wait()

    async def show(self, scene: dict[str, Any]) -> None:
        self._scene = scene
        self._stale.set()

    async def end(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.wait(self._tasks)
        await self._stop_filming()
        await self._publish(json.dumps({"ended": True}))
        await self._redis.aclose()

    async def _listen(self) -> None:
        while True:
            with suppress(RedisError):
                async with self._redis.pubsub(ignore_subscribe_messages=True) as orders:
                    await orders.subscribe(self._orders)
                    self._listening.set()
                    while True:
                        if heard := await orders.get_message(timeout=None):
                            await self._hear(wire.MESSAGE.validate_json(heard["data"]))
            # Without Redis nobody can watch, but the run goes on.
            self._listening.set()
            await asyncio.sleep(1)

    async def _hear(self, message: wire.Message) -> None:
        if not isinstance(message, wire.Hello):
            self._controls.obey(message)
            return
        self._stale.set()
        if self._last_frame:
            await self._publish(self._last_frame)

    async def _send_status(self) -> None:
        while await self._stale.wait():
            self._stale.clear()
            tabs = self._desk.passwords.scrubbed(self._desk.tabs.listed())
            await self._publish(json.dumps(self._scene | self._controls.status() | {"tabs": tabs}))
            self._misaimed.set()

    async def _send_frames(self) -> None:
        while True:
            camera, frame = await self._frames.get()
            if not self._filming or camera is not self._filming[1]:
                continue
            pace = spawn(asyncio.sleep(1 / MOST_FRAMES_A_SECOND))
            self._last_frame = base64.b64decode(frame["data"])
            await self._publish(self._last_frame)
            if not self._is_watched:
                self._misaimed.set()
            with suppress(Error):
                await camera.send("Page.screencastFrameAck", {"sessionId": frame["sessionId"]})
            await pace

    async def _aim_camera(self) -> None:
        while await self._misaimed.wait():
            self._misaimed.clear()
            page = self._desk.tabs.front if self._is_watched else None
            if page is (self._filming and self._filming[0]):
                continue
            await self._stop_filming()
            try:
                if page:
                    await self._film(page)
            except Error:  # Chromium refuses while a tab is between two pages.
                await self._stop_filming()
                await asyncio.sleep(0.05)
                self._misaimed.set()

    async def _film(self, page: Page) -> None:
        camera = await self._desk.context.new_cdp_session(page)
        self._filming = page, camera
        camera.on("Page.screencastFrame", lambda frame: self._frames.put_nowait((camera, frame)))
        await camera.send("Page.startScreencast", SCREENCAST)

    async def _stop_filming(self) -> None:
        was, self._filming, self._last_frame = self._filming, None, b""
        with suppress(Error, TimeoutError):
            if was:
                await asyncio.wait_for(was[1].detach(), 2)

    async def _publish(self, message: bytes | str) -> None:
        heard = 0
        with suppress(RedisError):
            heard = await self._redis.publish(self._screen, message)
        self._is_watched = heard > 0
