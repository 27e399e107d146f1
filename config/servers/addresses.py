"""How other commands find the servers of a running `ledgerlane up`."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from config.home import Home
from config.servers.locks import is_locked, locked

SERVERS = ("DATABASE_URL", "REDIS_URL")


@contextmanager
def published(home: Home) -> Iterator[None]:
    """The addresses hold only while their file is locked, so a killed copy misleads no one."""
    _file(home).write_text(json.dumps({name: os.environ[name] for name in SERVERS}))
    with locked(_file(home)):
        try:
            yield
        finally:
            _file(home).unlink()


def running_servers(home: Home) -> dict[str, str]:
    return json.loads(_file(home).read_text()) if is_locked(_file(home)) else {}


def remember_site(home: Home, url: str) -> None:
    """Kept after stopping, so that a link made meanwhile has the port that its user knows."""
    (home.folder("run") / "site").write_text(url)


def last_site(home: Home) -> str | None:
    site = home.path / "run" / "site"
    return site.read_text() if site.exists() else None


def _file(home: Home) -> Path:
    return home.folder("run") / "addresses.json"
