"""Holds the web server and the workers back until all have loaded, so that ready means ready."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from config.home import Home
from config.servers.locks import locked
from config.servers.supervisor import Service

ARRIVAL = "LEDGERLANE_ARRIVAL_FILE"


@dataclass(frozen=True)
class Gate:
    folder: Path

    def service(self, name: str, *arguments: str) -> Service:
        """A `ledgerlane` command that calls `wait_at_gate` once it has loaded."""
        arrival = self.folder / name
        return Service(
            name=name,
            # -P keeps the current folder, which may have a `config` of its own, off the path.
            command=[sys.executable, "-P", "-m", "config.cli", *arguments],
            is_ready=arrival.exists,
            options={"env": os.environ | {ARRIVAL: str(arrival)}},
        )


@contextmanager
def closed_gate(home: Home) -> Iterator[Gate]:
    shutil.rmtree(home.folder("run/gate"))
    folder = home.folder("run/gate")
    with locked(folder / "lock"):
        yield Gate(folder)


def wait_at_gate() -> None:
    """Returns at once in a process that `ledgerlane up` did not start, or that it restarted."""
    if arrival := os.environ.pop(ARRIVAL, None):
        Path(arrival).touch()
        with locked(Path(arrival).with_name("lock")):
            pass
