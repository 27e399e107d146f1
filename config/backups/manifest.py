"""What a backup says of itself. This is read before Django is loaded, which needs its keys."""

from pathlib import Path
from zipfile import BadZipFile, ZipFile

import click
from pydantic import AwareDatetime, BaseModel, ValidationError

FORMAT = 1
NAME = "manifest.json"
DATABASE, FILES = "database/", "files/"


class Versioned(BaseModel):
    format: int


class Manifest(Versioned):
    made_at: AwareDatetime
    ledgerlane: str
    postgres: int
    migrations: list[tuple[str, str]]
    firms: list[str]
    keys: dict[str, str]


def read_manifest(path: Path) -> Manifest:
    """Reads the whole backup too, so that damage is found before anything is restored."""
    try:
        with ZipFile(path) as archive:
            text = archive.read(NAME)
            if (found := Versioned.model_validate_json(text).format) != FORMAT:
                raise click.ClickException(
                    f"{path} is a backup of format {found}, and this Ledgerlane reads {FORMAT}."
                )
            if damaged := archive.testzip():
                raise click.ClickException(f"{path} is damaged at {damaged}.")
            return Manifest.model_validate_json(text)
    except (BadZipFile, KeyError, ValidationError) as error:
        raise click.ClickException(f"{path} is not a whole Ledgerlane backup.") from error
