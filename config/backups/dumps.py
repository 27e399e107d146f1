"""Runs PostgreSQL's own programs to copy the database out and in."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from tempfile import TemporaryFile
from typing import IO, Any, cast

import click
from django.db import connection
from psycopg.conninfo import make_conninfo

from config.servers.programs import postgres_tools, program


def server_version() -> int:
    return int(cast(Any, connection).pg_version // 10_000)


def dump(snapshot: str, *selection: str) -> Iterator[bytes]:
    options = ["--format=custom", f"--snapshot={snapshot}", *selection]
    with _running("pg_dump", *options, stdout=subprocess.PIPE) as process:
        yield from iter(partial(process.stdout.read, 1024 * 1024), b"")


def load(file: IO[bytes]) -> None:
    # Whoever restores will own it, and may not own the vector extension to comment on it.
    options = ["--exit-on-error", "--no-owner", "--no-acl", "--no-comments", "--no-tablespaces"]
    with (
        _running("pg_restore", *options, stdin=subprocess.PIPE) as process,
        suppress(BrokenPipeError),  # It has stopped, and will say why.
        process.stdin,
    ):
        shutil.copyfileobj(file, process.stdin)


@contextmanager
def _running(name: str, *options: str, **pipes: Any) -> Iterator[Any]:
    given = connection.get_connection_params()
    address = {key: value for key, value in given.items() if isinstance(value, str | int)}
    # Any user can read a command line.
    environment = os.environ | {"PGPASSWORD": str(address.pop("password", ""))}
    command = [program(name, postgres_tools(server_version())), *options]
    command += ["--no-password", f"--dbname={make_conninfo('', **address)}"]
    with TemporaryFile("w+") as errors:
        with subprocess.Popen(command, env=environment, stderr=errors, **pipes) as process:
            yield process
        if process.returncode:
            errors.seek(0)
            raise click.ClickException(f"{name} failed.\n{errors.read().strip()}")
