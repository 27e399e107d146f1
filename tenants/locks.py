"""Locks that last across transactions, and that PostgreSQL lets go of if their holder dies."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

from tenants.firms.current import current_schema


@contextmanager
def if_free(name: str) -> Iterator[bool]:
    """Holds this firm's lock of that name, and gives False at once if another has it."""

    def ask(function: str) -> bool:
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT {function}(hashtextextended(%s, 0))", [key])
            return bool(cursor.fetchone()[0])

    key = f"{current_schema()} {name}"
    held = ask("pg_try_advisory_lock")
    try:
        yield held
    finally:
        if held:
            ask("pg_advisory_unlock")
