"""What Ledgerlane asks of its storage, beyond what Django does."""

import posixpath
import secrets
from collections.abc import Iterator
from typing import IO, Any, cast

from django.core.files import File
from django.core.files.storage import Storage, default_storage


class Store(Storage):
    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        """A bucket would let two writers share a name, and then one delete the other's file."""
        stem, suffix = posixpath.splitext(name)
        return f"{stem}-{secrets.token_hex(8)}{suffix}"

    def put(self, name: str, content: IO[bytes], *, size: int) -> None:
        """Stores a file under this very name, as a restore must."""
        file = File(content)
        file.size = size
        self._save(name, file)

    def walk(self, folder: str = "") -> Iterator[str]:
        """The name of every file under a folder, however deep."""
        raise NotImplementedError

    def delete_folder(self, folder: str) -> None:
        raise NotImplementedError

    def _save(self, name: str, content: File[Any]) -> str:
        """Returns only once the file would outlast a power cut."""
        raise NotImplementedError


store = cast(Store, default_storage)
