"""The folder that holds an installation's database, files and secrets."""

import os
import secrets
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Self

import platformdirs

# Each key's variable, and the secret that stands in for it when that is not set.
KEYS = {"SECRET_KEY": "django", "ENCRYPTION_KEY": "encryption"}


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

    def has_secret(self, name: str) -> bool:
        return (self.path / "secrets" / name).exists()

    def secret(self, name: str, *, first: str = "") -> str:
        """The same ever after its first use, when it is `first` or else random."""
        path = self.folder("secrets") / name
        if not path.exists():
            with NamedTemporaryFile("w", dir=path.parent) as draft:
                draft.write(first or secrets.token_hex(32))
                draft.flush()
                os.fsync(draft.fileno())
                # A link appears whole or not at all, and the first of several racers wins.
                with suppress(FileExistsError):
                    path.hardlink_to(draft.name)
        return path.read_text()
