"""Locks that hold across transactions and machines, and that PostgreSQL frees if a holder dies."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import OperationalError, connection


@contextmanager
def alone(name: str) -> Iterator[bool]:
    """Yields whether the lock was free. If it is lost, so is every later query of the block."""
    if not _ask("pg_try_advisory_lock", name):
        yield False
        return
    session = connection.connection

    def while_held(execute: Callable[..., Any], *query: Any) -> Any:
        # Django reconnects by itself after a failed transaction, and another has the lock by then.
        if connection.connection is not session:
            raise OperationalError("The connection that held this work's lock was lost.")
        return execute(*query)

    try:
        with connection.execute_wrapper(while_held):
            yield True
    finally:
        if not session.closed:
            _ask("pg_advisory_unlock", name)


def _ask(function: str, name: str) -> bool:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {function}(hashtextextended(%s, 0))", [name])
        return bool(cursor.fetchone()[0])
