"""The one thread on which Playwright runs, and a way to use it from a job's own thread.

Django's ORM refuses to work on a thread that runs Playwright, and Playwright's objects belong to
the thread that made them. So its async API has a thread of its own for the whole process, where
frames and a viewer's input keep flowing whatever the jobs are busy with.
"""

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Coroutine
from concurrent import futures
from functools import partial, wraps
from threading import Lock, Thread, current_thread
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from playwright import async_api

T = TypeVar("T")
# Playwright has no limit of its own on a script, which a page can keep from ever ending.
LONGEST_CALL = 150.0
_handlers: WeakValueDictionary[object, Callable[..., Any]] = WeakValueDictionary()


class BrowserThread(Thread):
    def __init__(self) -> None:
        super().__init__(name="browser", daemon=True)
        self._starting = Lock()
        self._tasks: set[asyncio.Task[Any]] = set()

    def run(self) -> None:
        self.loop.run_forever()

    def wait_for(self, work: Coroutine[Any, Any, T]) -> T:
        """Does the work on this thread, for a caller on another."""
        with self._starting:
            if not self.is_alive():
                self.loop = asyncio.new_event_loop()
                self.start()
        future = asyncio.run_coroutine_threadsafe(work, self.loop)
        try:
            # In short waits, between which a job's time limit can interrupt.
            while not futures.wait([future], 1).done:
                pass
            return future.result()
        finally:
            future.cancel()  # If the caller was interrupted.

    def spawn(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """For callers on this thread. The loop itself would not keep the task from collection."""
        task = self.loop.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task


THREAD = BrowserThread()
wait_for, spawn = THREAD.wait_for, THREAD.spawn


class Blocking:
    """An object of Playwright's async API that behaves as its twin in the sync API does.

    An event handler runs on the browser's thread, so what it asks for is begun and not awaited.
    """

    def __init__(self, target: Any) -> None:
        self._target = target

    def __getattr__(self, name: str) -> Any:
        if inspect.isfunction(getattr(type(self._target), name, None)):
            return partial(_call, getattr(self._target, name))
        return _call(getattr, self._target, name)

    def __enter__(self) -> Any:
        return _call(self._target.__aenter__)

    def __exit__(self, *exception: object) -> None:
        _call(partial(self._target.__aexit__, *exception))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Blocking) and self._target is other._target

    def __hash__(self) -> int:
        return id(self._target)


def _call(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    begin = partial(function, *_inward(args), **_inward(kwargs))
    if current_thread() is not THREAD:
        return _outward(wait_for(_finished(begin)))
    result = begin()
    if inspect.iscoroutine(result):
        spawn(result)
        return None
    return _outward(result)


async def _finished(begin: Callable[[], Any]) -> Any:
    result = begin()
    try:
        async with asyncio.timeout(LONGEST_CALL):
            return await result if isinstance(result, Awaitable) else result
    except TimeoutError:
        raise async_api.TimeoutError("The page stopped answering.") from None


def _outward(value: Any) -> Any:
    if type(value).__module__.startswith("playwright."):
        return Blocking(value)
    return [_outward(each) for each in value] if isinstance(value, list) else value


def _inward(value: Any) -> Any:
    if isinstance(value, Blocking):
        return value._target
    if isinstance(value, list | tuple):
        return [_inward(each) for each in value]
    if isinstance(value, dict):
        return {key: _inward(each) for key, each in value.items()}
    return _handler(value) if callable(value) else value


def _handler(handle: Callable[..., Any]) -> Callable[..., Any]:
    """The same one for as long as Playwright holds it, so that a listener can be removed."""

    @wraps(handle)  # Playwright reads the signature to see how many arguments to pass.
    def handler(*args: Any) -> Any:
        return handle(*map(_outward, args))

    return _handlers.setdefault(handle, handler)
