"""Ledgerlane as several machines would run it: processes that share servers, and no folder."""

import secrets
from contextlib import ExitStack, contextmanager
from itertools import count

import psycopg
import pytest

from config.home import Home
from config.servers.embedded import supervising
from config.servers.postgres import Postgres
from config.servers.redis import Redis
from tests.installation import Installation, wait_until
from tests.seaweed import Seaweed


@contextmanager
def a_cluster(folder):
    home = Home(folder / "servers")
    servers = Postgres(home), Redis(home), Seaweed(folder / "s3")
    with supervising(home, when_taken=pytest.fail) as supervisor, ExitStack() as processes:
        supervisor.start(*(each.service() for each in servers))
        yield Cluster(folder, processes, *servers)


class Cluster:
    def __init__(self, folder, processes, postgres, redis, s3):
        self.folder, self.processes, self.s3, self.serial = folder, processes, s3, count()
        self.postgres = postgres
        self.settings = {
            "DATABASE_URL": postgres.url,
            "REDIS_URL": redis.url,
            "SECRET_KEY": secrets.token_hex(32),
            "ENCRYPTION_KEY": secrets.token_hex(32),
            "METRICS_TOKEN": secrets.token_hex(),
            "LOG_FORMAT": "json",
            "LOG_LEVEL": "INFO",
            **s3.new_bucket("books"),
        }

    def machine(self, **changes):
        """With a home and a temporary folder of its own."""
        (folder := self.folder / f"machine-{next(self.serial)}").mkdir()
        return Installation(folder, **self.settings | {"TMPDIR": str(folder)} | changes)

    def start(self, *command, **changes):
        machine = self.machine(**changes)
        port = [f"--port={machine.port}"] if command == ("web",) else []
        with (machine.folder / "up.log").open("w") as log:
            machine.process = machine.spawn(*command, *port, stdout=log, stderr=log)
        self.processes.enter_context(machine)
        return machine

    def start_two_of_each(self):
        """Returns the web machines and the workers'."""
        webs, workers = ([self.start(kind) for _ in range(2)] for kind in ("web", "worker"))
        self.start("scheduler")
        for web in webs:
            wait_until(web.is_healthy, seconds=300)
        return webs, workers

    def add_firm(self, slug):
        """Returns its owner's token."""
        machine = self.machine()
        machine.run("firm", "add", slug, f"--name={slug}", f"--owner=ann@{slug}.example")
        return machine.token(f"--firm={slug}")

    def new_database(self, name):
        """Belongs to a role that is no superuser, as at a cloud provider."""
        with psycopg.connect(self.postgres.url, autocommit=True) as server:
            server.execute(f"CREATE ROLE {name} LOGIN PASSWORD 'p@ss word'")
            server.execute(f"CREATE DATABASE {name} OWNER {name}")
        with psycopg.connect(self.postgres.url, dbname=name) as database:
            database.execute("CREATE EXTENSION vector")
        return f"postgresql://{name}:p%40ss%20word@127.0.0.1:{self.postgres.port}/{name}"
