"""Reads files from disk side by side, each in a child process."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import NamedTuple

from invoices.reading import limits
from invoices.reading.fields import load_reference_data
from invoices.reading.formats import format_of
from invoices.reading.isolation import Interrupted, fork_children, isolated
from invoices.reading.reader import read
from invoices.reading.values import Reading, Recipient, Unreadable

MOST_CHILDREN = 4


class File(NamedTuple):
    name: str
    path: Path | None = None
    # Its name inside the archive or email that `name` is.
    part: str = ""
    bills: tuple[Reading, ...] = ()
    error: str = ""


def read_files(names: Sequence[str], recipient: Recipient, *, quick: bool) -> Iterator[File]:
    """In the order given."""
    children = min(os.cpu_count() or 1, MOST_CHILDREN)
    load_reference_data()
    fork_children(min(children, len(names)))
    with TemporaryDirectory() as folder:
        pool = ThreadPoolExecutor(children)
        try:
            files = (file for name in names for file in _unpacked(name, folder))
            yield from pool.map(partial(_with_bills, recipient=recipient, quick=quick), files)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)


def _unpacked(name: str, folder: str) -> list[File]:
    path = Path(name)
    try:
        if path.exists() and not path.is_file():
            raise Unreadable("This is a folder or a stream. Name the files themselves.")
        limits.check_size(path.stat().st_size)
        data = path.read_bytes()
        if not format_of(data).holds_files:
            return [File(name, path)]
        from invoices.reading.unpacking import unpack

        parts = isolated(unpack, data, Path(mkdtemp(dir=folder)))
    except OSError as error:
        return [File(name, error=f"The file cannot be opened: {error.strerror}.")]
    except (Unreadable, Interrupted) as refusal:
        return [File(name, error=str(refusal))]
    return [File(name, part.path, part.name, error=part.refusal) for part in parts]


def _with_bills(file: File, *, recipient: Recipient, quick: bool) -> File:
    try:
        return (
            file._replace(bills=isolated(_bills, file.path, recipient, quick))
            if file.path
            else file
        )
    except (Unreadable, Interrupted) as refusal:
        return file._replace(error=str(refusal))


def _bills(path: Path, recipient: Recipient, quick: bool) -> tuple[Reading, ...]:
    return read(path.read_bytes(), recipient, quick=quick).readings
