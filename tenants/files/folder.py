"""Files in a folder of this machine."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.files.storage import FileSystemStorage

from tenants.files.store import Store

# Left for the database, which may share the disk and stops altogether when its log cannot grow.
RESERVE_BYTES = 100 * 1024 * 1024


class FolderStore(FileSystemStorage, Store):
    def free_bytes(self) -> int:
        root = Path(self.location)
        return shutil.disk_usage(next(x for x in (root, *root.parents) if x.exists())).free

    def walk(self, folder: str = "") -> Iterator[str]:
        for parent, _, names in os.walk(self.path(folder), onerror=_raise, followlinks=True):
            yield from (Path(parent, name).relative_to(self.location).as_posix() for name in names)

    def delete_folder(self, folder: str) -> None:
        with suppress(FileNotFoundError):
            shutil.rmtree(self.path(folder))

    def _save(self, name: str, content: File[Any]) -> str:
        if self.free_bytes() - content.size < RESERVE_BYTES:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(self.location))
        try:
            name = super()._save(name, content)
            # A new file, or a new folder, is on the disk only once the folder above says so.
            for each in (Path(name), *Path(name).parents):
                flush_to_disk(Path(self.location, each))
        except OSError:
            self.delete(name)
            raise
        return name


def _raise(error: OSError) -> None:
    """A folder that cannot be read must not pass for an empty one, least of all in a backup."""
    if not isinstance(error, FileNotFoundError):
        raise error


def flush_to_disk(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
