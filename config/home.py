"""The folder that holds an installation's database, files and secrets."""

import os
import secrets
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Self

import platformdirs


@dataclass(frozen=True)
class Home:
    path: Path

    @classmethod
    def current(cls) -> Self:
        path = os.environ.get("LEDGERLANE_HOME") or platformdirs.user_data_path("ledgerlane")
        return cls(Path(path).expanduser().absolute())

    def folder(self, name: str) -> Path:
        """A folder in the home that only this user can enter, made on first use."""
        for path in (self.path, self.path / name):
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
        return self.path / name

    def secret(self, name: str) -> str:
        """A random value, generated on first use and the same ever after."""
        path = self.folder("secrets") / name
        if not path.exists():
            with NamedTemporaryFile("w", dir=path.parent) as draft:
                draft.write(secrets.token_hex(32))
                draft.flush()
                os.fsync(draft.fileno())
                # A link appears whole or not at all, and the first of several racers wins.
                with suppress(FileExistsError):
                    path.hardlink_to(draft.name)
        return path.read_text()
