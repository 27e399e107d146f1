"""Gives a command a loaded Django and servers to talk to."""

import gc
import os
import signal
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import wraps
from itertools import count
from typing import NoReturn, ParamSpec

import click
import django
from django.core.exceptions import ImproperlyConfigured
from django.db import connections

from config.home import KEYS, Home
from config.servers import addresses
from config.servers.errors import CannotStart

P = ParamSpec("P")
WAITING = "Waiting for another ledgerlane command that is using the database"


def load_django() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    # Nothing that is imported is garbage, and looking for some takes a third of the time.
    gc.disable()
    try:
        django.setup()
    except ImproperlyConfigured as error:
        raise CannotStart(str(error)) from error
    gc.freeze()
    gc.enable()


def require_keys(home: Home) -> None:
    """Keys that each process invented for itself would open nothing that another had locked."""
    if missing := [x for x in KEYS if not (os.environ.get(x) or home.has_secret(KEYS[x]))]:
        raise CannotStart(
            f"Set {' and '.join(missing)}, the same for every process that uses this database. "
            "`openssl rand -hex 32` makes a good key."
        )


def require_installation() -> None:
    """For a command that has no business making a new one."""
    home = Home.current()
    if not os.environ.get("DATABASE_URL") and not (home.path / "postgres").exists():
        raise CannotStart(f"Ledgerlane has no data in {home.path}, and DATABASE_URL is not set.")


def require_answers() -> None:
    from config.servers import answers

    answers.require_postgres()
    answers.require_redis()


def service(command: Callable[P, None]) -> Callable[P, None]:
    """For a process that keeps running, and so cannot rely on servers started for one command."""

    @wraps(command)
    def run(*args: P.args, **kwargs: P.kwargs) -> None:
        if not _find_servers(Home.current()):
            raise CannotStart(
                "Set DATABASE_URL and REDIS_URL, or run `ledgerlane up`, which has its own servers."
            )
        interrupt_on_stop_signals()
        with suppress(KeyboardInterrupt):
            require_keys(Home.current())
            load_django()
            require_answers()
            from config.belonging import require_belonging

            require_belonging()
            connections.close_all()
            tempfile.gettempdir()  # Finding it takes a write, so it is found while there is room.
            command(*args, **kwargs)

    return run


@contextmanager
def on_servers() -> Iterator[bool]:
    """Load Django on the servers that the environment names, else on those of a running
    `ledgerlane up`, else on embedded ones that last as long as the block, when it gives True."""
    home = Home.current()
    interrupt_on_stop_signals()
    if os.environ.get("DATABASE_URL"):
        require_keys(home)
    with ExitStack() as stack:
        is_embedded = _reach_servers(home, stack)
        load_django()
        stack.callback(close_connections)
        yield is_embedded


@contextmanager
def installation(*, migrated: bool = True) -> Iterator[None]:
    """As `on_servers`, once they are known to answer."""
    with on_servers() as is_embedded:
        require_answers()
        if migrated:
            from config import belonging, database

            if is_embedded:
                database.migrate()
            elif not database.is_migrated():
                raise CannotStart("The database is not up to date. Run `ledgerlane migrate`.")
            belonging.require_belonging()
        yield


def close_connections() -> None:
    """Let go of the pool too, which would complain on finding its server gone."""
    for connection in connections.all(initialized_only=True):
        connection.close()
        connection.close_pool()  # type: ignore[attr-defined]


def interrupt_on_stop_signals() -> None:
    """Treat being told to stop, or a closed terminal, as Ctrl-C."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # As it is under nohup.
        signal.signal(signal.SIGHUP, signal.default_int_handler)


def _find_servers(home: Home) -> bool:
    if site := os.environ.get("LEDGERLANE_URL") or addresses.last_site(home):
        os.environ["LEDGERLANE_URL"] = site
    if missing := [name for name in addresses.SERVERS if not os.environ.get(name)]:
        running = addresses.running_servers(home)
        if not running:
            return False
        os.environ.update({name: running[name] for name in missing})
    return True


class _Taken(Exception):
    """Another command has the embedded servers, or `ledgerlane up` is starting or stopping."""


def _give_way() -> NoReturn:
    raise _Taken


def _reach_servers(home: Home, stack: ExitStack) -> bool:
    """Returns whether the database is an embedded one that was started for this command."""
    from config.servers.embedded import start_servers, supervising

    is_embedded = not os.environ.get("DATABASE_URL")
    attempts = count()
    while not _find_servers(home):
        try:
            supervisor = stack.enter_context(supervising(home, when_taken=_give_way))
        except _Taken:
            if next(attempts) == 10:
                click.echo(WAITING, err=True)
            time.sleep(0.1)
        else:
            start_servers(home, supervisor)
            return is_embedded
    return False
