"""Deleting stored files: surely, and never from under a backup or an export."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import connection

from tenants.files.store import store
from tenants.jobs import Later, Queue, job
from tenants.jobs.locks import alone

LOCK = "deleting files"


def discard(name: str) -> None:
    """Call it in the transaction that deletes the file's row."""
    delete_file.enqueue(None, name)


@contextmanager
def files_kept() -> Iterator[None]:
    """No file is deleted during the block, so rows that are read in it have all their files."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock_shared(hashtextextended(%s, 0))", [LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock_shared(hashtextextended(%s, 0))", [LOCK])


@job(Queue.LEDGER)
def delete_file(name: str) -> None:
    _wait_for_keepers()
    store.delete(name)


@job(Queue.LEDGER)
def delete_folder(folder: str) -> None:
    _wait_for_keepers()
    store.delete_folder(folder)


def _wait_for_keepers() -> None:
    """One who comes after this moment sees the rows gone, and has no need of their files."""
    with alone(LOCK) as is_free:
        if not is_free:
            raise Later(timedelta(seconds=10))
