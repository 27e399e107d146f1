"""A pytest plugin that provides real servers."""

import time
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from config.home import Home
from config.servers.locks import locked
from config.servers.postgres import Postgres
from config.servers.redis import Redis
from config.servers.supervisor import Supervisor


def wait_until(condition, *, seconds=90):
    """Return what `condition` returns, once that is true."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Still not so after {seconds} s"
        time.sleep(0.05)
    return result


@dataclass(frozen=True)
class Servers:
    database_url: str
    redis_url: str


@pytest.fixture(scope="session")
def servers():
    """A PostgreSQL and a Redis for this run alone."""
    with TemporaryDirectory(prefix="ledgerlane-") as folder:
        home = Home(Path(folder))
        postgres, redis = Postgres(home, durable=False), Redis(home)
        with locked(home.path / "lock") as lock, Supervisor(lock=lock) as supervisor:
            supervisor.start(postgres.service(), redis.service())
            yield Servers(postgres.url, redis.url)
