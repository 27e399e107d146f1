"""Starts child processes, restarts those that crash, and leaves none behind."""

import os
import signal
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any, Self

import click

from config.servers.errors import CannotStart

PATIENCE_TO_START = 120
PATIENCE_TO_STOP = 15
LONGEST_PAUSE = 30

# A killed supervisor can stop nothing, so it tells this script who its children are. The script's
# input ends when the supervisor does, however that happens, and it stops those that were left.
WATCHDOG = """
while read -r line; do stages=$line; done
for stage in $stages; do
    children=$(echo $stage | tr , ' ')
    kill -INT $children
    for tenth in $(seq 30); do
        left=
        for child in $children; do kill -0 -$child && left="$left -$child"; done
        [ -z "$left" ] && break
        sleep 0.1
    done
    [ -z "$left" ] || kill -KILL $left
done
"""


@dataclass(frozen=True)
class Service:
    name: str
    command: Sequence[str]
    is_ready: Callable[[], bool] = lambda: True
    log: Path | None = None
    """Where its output goes, if not to the terminal."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """Further arguments for `subprocess.Popen`."""


class Child:
    def __init__(self, service: Service, *, lock: int) -> None:
        self.service = service
        self.lock = lock
        self.pause = 0.0
        self.start()

    def start(self) -> None:
        with ExitStack() as files:
            log = files.enter_context(self.service.log.open("ab")) if self.service.log else None
            # In a session of its own, so that Ctrl-C reaches only the supervisor, which then
            # stops the workers before the database that they are writing to.
            self.process = subprocess.Popen(
                self.service.command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                pass_fds=[self.lock],
                **self.service.options,
            )
        self.started = time.monotonic()
        self.is_started = True

    def schedule_restart(self) -> None:
        """At once after a long run; ever later for a child that keeps crashing."""
        now = time.monotonic()
        if now - self.started > LONGEST_PAUSE:
            self.pause = 0
        self.is_started = False
        self.restart_at = now + self.pause
        self.pause = min(max(2 * self.pause, 0.5), LONGEST_PAUSE)

    def last_words(self) -> str:
        if self.service.log is None:
            return ""
        lines = self.service.log.read_text(errors="replace").splitlines()
        return "\n".join([f" The end of {self.service.log}:", *lines[-5:]])


class Supervisor:
    """On leaving the block, its children are stopped, the last started first.

    They all inherit `lock`, so whoever takes it next knows that none of them is left.
    """

    def __init__(self, *, lock: int) -> None:
        self._lock = lock
        self._stages: list[list[Child]] = []

    def __enter__(self) -> Self:
        self._watchdog = subprocess.Popen(
            ["/bin/sh", "-c", WATCHDOG],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,
        )
        return self

    def __exit__(self, *exception: object) -> None:
        with self._watchdog:
            while self._stages:
                _stop([child for child in self._stages[-1] if child.is_started])
                self._stages.pop()
                self._tell_watchdog()

    def start(self, *services: Service) -> None:
        """Start them side by side, and return when all are ready."""
        stage: list[Child] = []
        self._stages.append(stage)
        for service in services:
            stage.append(Child(service, lock=self._lock))
            self._tell_watchdog()
        deadline = time.monotonic() + PATIENCE_TO_START
        for child in stage:
            while not child.service.is_ready():
                if child.process.poll() is not None or time.monotonic() > deadline:
                    raise CannotStart(f"{child.service.name} did not start.{child.last_words()}")
                time.sleep(0.02)

    def watch_until_interrupted(self) -> None:
        with suppress(KeyboardInterrupt):
            while True:
                time.sleep(0.2)
                self._restart_crashed()

    def _restart_crashed(self) -> None:
        for child in chain.from_iterable(self._stages):
            if child.is_started and child.process.poll() is not None:
                news = f"{child.service.name} stopped unexpectedly. Restarting it."
                with suppress(OSError):  # Our output may go to the disk whose filling stopped it.
                    click.echo(news, err=True)
                _stop([child])
                child.schedule_restart()
                self._tell_watchdog()
            if not child.is_started and child.restart_at <= time.monotonic():
                child.start()
                self._tell_watchdog()

    def _tell_watchdog(self) -> None:
        stages = [
            ",".join(str(child.process.pid) for child in stage if child.is_started)
            for stage in reversed(self._stages)
        ]
        if self._watchdog.stdin is not None:
            with suppress(BrokenPipeError):
                self._watchdog.stdin.write(f"{' '.join(stages)}\n".encode())


def _stop(children: Sequence[Child]) -> None:
    """Ask them to stop, then end whatever is left of them and of what they started."""
    for child in children:
        # SIGINT is PostgreSQL's fast shutdown, and the others take it as they do SIGTERM.
        child.process.send_signal(signal.SIGINT)
    deadline = time.monotonic() + PATIENCE_TO_STOP
    for child in children:
        with suppress(subprocess.TimeoutExpired):
            child.process.wait(max(deadline - time.monotonic(), 0))
        with suppress(ProcessLookupError, PermissionError):  # macOS raises the second.
            os.killpg(child.process.pid, signal.SIGKILL)
        child.process.wait()
