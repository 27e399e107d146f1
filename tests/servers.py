"""A pytest plugin that provides real servers."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from config.home import Home
from config.servers.locks import locked
from config.servers.postgres import Postgres
from config.servers.redis import Redis
from config.servers.supervisor import Supervisor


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
        with locked(home.path / "lock", when_taken=pytest.fail) as lock, Supervisor() as supervisor:
            supervisor.start(postgres.service(lock=lock), redis.service(lock=lock))
            yield Servers(postgres.url, redis.url)
