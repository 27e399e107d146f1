"""Deleting stored files: surely, and never from under a backup or an export."""

from contextlib import AbstractContextManager
from datetime import timedelta

from tenants.files.store import store
from tenants.jobs import Later, Queue, job
from tenants.locks import if_free, shared

LOCK = "deleting files"


def discard(name: str) -> None:
    """Call it in the transaction that deletes the file's row."""
    delete_file.enqueue(None, name)


def files_kept() -> AbstractContextManager[None]:
    """No file is deleted during the block, so rows that are read in it have all their files."""
    return shared(LOCK)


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
    with if_free(LOCK, for_all_firms=True) as is_free:
        if not is_free:
            raise Later(timedelta(seconds=10))
