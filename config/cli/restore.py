"""`ledgerlane restore`"""

import os
from pathlib import Path

import click

from config.backups.manifest import read_manifest
from config.cli._django import installation
from config.home import KEYS, Home


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(file: Path) -> None:
    """Restore a backup into a new home, or into an empty database and bucket."""
    about, home = read_manifest(file), Home.current()
    unset = [name for name in KEYS if not os.environ.get(name)]
    for name, secret in KEYS.items():
        if name not in unset and os.environ[name] != about.keys[name]:
            raise click.ClickException(f"The backup has another {name}. Unset it, to use that one.")
        if name in unset and home.has_secret(secret) and home.secret(secret) != about.keys[name]:
            raise click.ClickException(
                f"{home.path} holds another installation, and a restore overwrites nothing. "
                "Give it a new LEDGERLANE_HOME."
            )
    os.environ.update({name: about.keys[name] for name in KEYS})
    with installation(migrated=False):
        from config import database
        from config.backups import restoring

        restoring.require_room_for(about)
        for name in unset:
            home.secret(KEYS[name], first=about.keys[name])
        restoring.restore(file, about)
        database.migrate()
    click.echo(f"Restored the backup of {about.made_at:%Y-%m-%d %H:%M} UTC.")
    if unset:
        click.echo(f"Its keys are in {home.path / 'secrets'}.")
