"""Runs whichever of PostgreSQL and Redis the environment does not name."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from config.home import Home
from config.servers.locks import locked
from config.servers.postgres import Postgres
from config.servers.redis import Redis
from config.servers.supervisor import Supervisor


@contextmanager
def supervising(home: Home, *, when_taken: Callable[[], object]) -> Iterator[Supervisor]:
    """The home's one supervisor. `when_taken` is called before waiting for another's end."""
    with (
        locked(home.folder("run") / "servers.lock", when_taken=when_taken) as lock,
        Supervisor(lock=lock) as supervisor,
    ):
        yield supervisor


def start_servers(home: Home, supervisor: Supervisor) -> None:
    """Their addresses go in the environment, where Django and later children find them."""
    kinds: dict[str, type[Postgres | Redis]] = {"DATABASE_URL": Postgres, "REDIS_URL": Redis}
    servers = {name: kind(home) for name, kind in kinds.items() if not os.environ.get(name)}
    supervisor.start(*(server.service() for server in servers.values()))
    os.environ.update({name: server.url for name, server in servers.items()})
