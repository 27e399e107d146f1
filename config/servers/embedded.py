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
def embedded_servers(home: Home, *, when_taken: Callable[[], object]) -> Iterator[Supervisor]:
    """Start the servers, and put their addresses in the environment for Django and for children.

    `when_taken` is called before waiting for another process's servers on this home to stop.
    """
    servers: dict[str, Postgres | Redis] = {
        "DATABASE_URL": Postgres(home),
        "REDIS_URL": Redis(home),
    }
    wanted = {name: server for name, server in servers.items() if not os.environ.get(name)}
    with (
        locked(home.folder("run") / "servers.lock", when_taken=when_taken) as lock,
        Supervisor(lock=lock) as supervisor,
    ):
        supervisor.start(*(server.service() for server in wanted.values()))
        os.environ.update({name: server.url for name, server in wanted.items()})
        yield supervisor
