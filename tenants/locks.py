"""Locks that last across transactions, and that PostgreSQL lets go of if their holder dies."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import OperationalError, connection

from tenants.firms.current import current_schema


@contextmanager
def if_free(name: str, *, for_all_firms: bool = False) -> Iterator[bool]:
    """Holds this firm's lock of that name, and gives False at once if another has it."""
    key = name if for_all_firms else f"{current_schema()} {name}"
    if _ask("pg_try_advisory_lock", key):
        with _held(key, release="pg_advisory_unlock"):
            yield True
    else:
        yield False


@contextmanager
def shared(name: str) -> Iterator[None]:
    """Many can hold this lock, which is for all firms. While any does, it is not free."""
    _ask("pg_advisory_lock_shared", name)
    with _held(name, release="pg_advisory_unlock_shared"):
        yield


@contextmanager
def _held(key: str, *, release: str) -> Iterator[None]:
    """If the lock is lost, every later query of the block fails."""
    session = connection.connection

    def while_held(execute: Callable[..., Any], *query: Any) -> Any:
        # Django reconnects by itself after a failed transaction, when another may have the lock.
        if connection.connection is not session:
            raise OperationalError("The connection that held this work's lock was lost.")
        return execute(*query)

    try:
        with connection.execute_wrapper(while_held):
            yield
    finally:
        if not session.closed:
            _ask(release, key)


def _ask(function: str, key: str) -> bool:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {function}(hashtextextended(%s, 0))", [key])
        return bool(cursor.fetchone()[0])
