"""Runs native code in warm child processes, so that a file that hangs or crashes it fails alone."""

import errno
import logging
import multiprocessing
import os
import resource
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from pathlib import Path
from threading import Condition, Lock
from typing import Any, Literal, ParamSpec, TypeVar, cast

from invoices.reading.values import Unreadable

P = ParamSpec("P")
T = TypeVar("T")

STEP_SECONDS = 60
FILE_SECONDS = 30 * 60
# Address space, which is well above what is resident. It stops a file that inflates without end.
MOST_BYTES = 1536 * 1024 * 1024
# Native allocators keep what they once needed, so a child that grew this far is replaced.
RETIRING_BYTES = 500 * 1024 * 1024

TOO_SLOW = "Reading the file took too long. Print it to a new PDF, or send it in parts."
BROKE = "The file could not be read, and may be damaged. Print it to a new PDF and send that."

logger = logging.getLogger(__name__)
_idle: list["_Child"] = []
_is_child = False
_is_alone = False
# Starting one child reaps any that have ended, which would take the exit status from `stop`.
_reaping = Lock()


class Interrupted(Exception):
    """A shutdown or the like, which says nothing about the file."""


class _NeedsRoom(Exception):
    pass


class _Floor:
    """Any number of calls share it, or one has it alone and the rest wait."""

    def __init__(self) -> None:
        self.changed, self.sharing, self.entrance = Condition(), 0, Lock()

    @contextmanager
    def shared(self) -> Iterator[None]:
        with self.entrance, self.changed:
            self.sharing += 1
        try:
            yield
        finally:
            with self.changed:
                self.sharing -= 1
                self.changed.notify_all()

    @contextmanager
    def alone(self) -> Iterator[None]:
        with self.entrance:
            with self.changed:
                self.changed.wait_for(lambda: not self.sharing)
            yield


_floor = _Floor()


def isolated(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Call a function in a child. Threads that call at once get a child each."""
    with _floor.shared(), suppress(_NeedsRoom):
        return cast(T, _call(function, args, kwargs, alone=False))
    with _floor.alone():
        while _idle:
            _idle.pop().stop()
        return cast(T, _call(function, args, kwargs, alone=True))


def make_room() -> None:
    """Before taking hundreds of megabytes. The call starts again, in the only child there is."""
    if _is_child and not _is_alone:
        raise _NeedsRoom


def _call(function: Callable[..., object], args: Any, kwargs: Any, *, alone: bool) -> object:
    child = _free_child()
    try:
        child.pipe.send((function, args, kwargs, alone))
        if not child.pipe.poll(FILE_SECONDS):
            raise Unreadable(TOO_SLOW)
        answer, is_spent = child.pipe.recv()
    except (EOFError, OSError) as error:
        ended_by = -child.stop()
        if ended_by in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
            raise Interrupted("Reading the file was stopped from outside. Try again.") from error
        raise Unreadable(TOO_SLOW if ended_by == signal.SIGALRM else BROKE) from error
    except BaseException:
        child.stop()
        raise
    if is_spent:
        child.stop()
    else:
        _idle.append(child)
    if isinstance(answer, Unreadable | OSError | _NeedsRoom):
        raise answer
    return answer


def fork_children(count: int) -> None:
    """Start children that share this process's imports. Call it before any thread starts."""
    _idle.extend(_Child("fork" if sys.platform == "linux" else "spawn") for _ in range(count))


def begin_step(seconds: int = STEP_SECONDS) -> None:
    """Give the next step its time. The kernel ends a child that overruns, wherever it is stuck."""
    if _is_child:
        signal.alarm(seconds)


def lift_memory_limit() -> None:
    _, hard = resource.getrlimit(resource.RLIMIT_DATA)
    resource.setrlimit(resource.RLIMIT_DATA, (hard, hard))


class _Child:
    def __init__(self, method: Literal["fork", "spawn"]) -> None:
        context: Any = multiprocessing.get_context(method)
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs, self.pipe), daemon=True)
        with _reaping:
            self.process.start()
        theirs.close()

    def stop(self) -> int:
        with _reaping:
            self.process.kill()
            self.process.join()
        self.pipe.close()
        return int(self.process.exitcode)


def _free_child() -> _Child:
    while True:
        try:
            child = _idle.pop()
        except IndexError:
            return _Child("spawn")
        if not child.pipe.poll():
            return child
        child.stop()  # It died while idle, which is no fault of the next file.


def _serve(pipe: Connection, parents_end: Connection) -> None:
    global _is_child
    _is_child = True
    parents_end.close()  # So that the pipe ends when the parent does.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    _, hard = resource.getrlimit(resource.RLIMIT_DATA)
    if sys.platform == "linux" and hard == resource.RLIM_INFINITY:
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, hard))
    while True:
        try:
            pipe.send(_answer(*pipe.recv()))
        except (EOFError, OSError):
            return


def _answer(
    function: Callable[..., object], args: Any, kwargs: Any, alone: bool
) -> tuple[object, bool]:
    """The result or the refusal, and whether this child should be replaced."""
    global _is_alone
    _is_alone = alone
    begin_step()
    try:
        return function(*args, **kwargs), _is_bloated()
    except (Unreadable, _NeedsRoom) as refusal:
        return refusal, _is_bloated()
    except Exception as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            return error, False  # A full disk says nothing about the file.
        logger.exception("A file could not be read")
        return Unreadable(BROKE), True
    finally:
        signal.alarm(0)


def _is_bloated() -> bool:
    if sys.platform != "linux":
        return False
    resident_pages = int(Path("/proc/self/statm").read_text().split()[1])
    return resident_pages * resource.getpagesize() > RETIRING_BYTES
