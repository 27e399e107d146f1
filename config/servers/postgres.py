"""The embedded PostgreSQL, with its data in the home."""

import os
import pwd
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from psycopg import pq

from config.home import Home
from config.servers.errors import CannotStart
from config.servers.ports import LOOPBACK, free_port
from config.servers.programs import program
from config.servers.supervisor import Service

NAME = "ledgerlane"


@dataclass(frozen=True)
class Postgres:
    home: Home
    durable: bool = True
    port: int = field(default_factory=free_port)

    @property
    def url(self) -> str:
        return f"postgresql://{NAME}:{self.home.secret('postgres')}@{LOOPBACK}:{self.port}/{NAME}"

    def service(self) -> Service:
        data = self.home.path / "postgres"
        if not data.exists():
            self._create(data)
        # The supervisor's lock proves that the last server is gone. Its number may be reused.
        (data / "postmaster.pid").unlink(missing_ok=True)
        settings = {
            "listen_addresses": LOOPBACK,
            "port": self.port,
            "unix_socket_directories": "",
            "fsync": "on" if self.durable else "off",
            # Three helper processes fewer, and no compiling of queries that take a millisecond.
            "io_method": "sync",
            "jit": "off",
            "max_logical_replication_workers": 0,
            # A migration or an erasure locks every table of a firm.
            "max_locks_per_transaction": 256,
            "log_checkpoints": "off",
            # A failed statement would put a client's books in the log.
            "log_min_error_statement": "panic",
        }
        return Service(
            name="PostgreSQL",
            command=[program("postgres"), *(f"--{key}={value}" for key, value in settings.items())],
            is_ready=lambda: pq.PGconn.ping(self.url.encode()) == pq.Ping.OK,
            log=self.home.folder("logs") / "postgres.log",
            options=_inside(data),
        )

    def _create(self, data: Path) -> None:
        """Made beside its place and then moved, so that an interrupted first run leaves nothing."""
        draft = self.home.folder("postgres.new")
        shutil.rmtree(draft)
        draft.mkdir(mode=0o700)
        initdb = [program("initdb"), f"--username={NAME}", "--pwfile=/dev/stdin"]
        initdb += ["--auth=scram-sha-256", "--encoding=UTF8", "--locale=C"]
        # Names sort as people expect, whatever locales the machine has.
        initdb += ["--locale-provider=icu", "--icu-locale=und"]
        if not self.durable:
            initdb.append("--no-sync")
        _run(initdb, data=draft, text=self.home.secret("postgres"))
        single = [program("postgres"), "--single", "postgres"]
        _run(single, data=draft, text=f"CREATE DATABASE {NAME}\n")
        draft.rename(data)


def _run(command: list[str], *, data: Path, text: str) -> None:
    options = _inside(data)
    with TemporaryFile("w+") as stdin:
        stdin.write(text)
        stdin.seek(0)
        os.fchown(stdin.fileno(), options.get("user", -1), -1)
        result = subprocess.run(command, stdin=stdin, capture_output=True, text=True, **options)
    if result.returncode:
        raise CannotStart(f"The database could not be created in {data.parent}.\n{result.stderr}")


def _inside(data: Path) -> dict[str, Any]:
    """The arguments for `subprocess` that run one of PostgreSQL's programs on this data."""
    environment = {"PGDATA": str(data), "PATH": os.defpath, "LC_ALL": "C", "TZ": "UTC"}
    if os.geteuid() != 0:
        return {"cwd": data, "env": environment}
    # PostgreSQL refuses to run as root.
    nobody = pwd.getpwnam("nobody")
    if data.stat().st_uid != nobody.pw_uid:
        for path in (*data.rglob("*"), data):
            os.lchown(path, nobody.pw_uid, nobody.pw_gid)
    if sys.platform == "linux":
        # That user may not pass through the folders above, but is put inside before root is left.
        environment["PGDATA"] = "/proc/self/cwd"
    account = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
    return {"cwd": data, "env": environment} | account
