"""`ledgerlane backup`"""

from pathlib import Path

import click

from config.cli._django import installation, require_installation


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
def backup(file: Path) -> None:
    """Write the database, the files and the keys to FILE. Ledgerlane may be running."""
    if file.exists():
        raise click.ClickException(f"{file} is already there. Name a new file.")
    if not file.parent.is_dir():
        raise click.ClickException(f"There is no folder {file.parent}.")
    require_installation()
    # It is not migrated first, since a backup is what to take before that.
    with installation(migrated=False):
        from django.conf import settings
        from django.template.defaultfilters import filesizeformat

        from config.backups.making import back_up
        from config.belonging import require_belonging

        if file.resolve().is_relative_to(Path(settings.MEDIA_ROOT).resolve()):
            raise click.ClickException("A backup cannot be kept among the files that it copies.")
        require_belonging()
        try:
            back_up(file)
        except PermissionError as error:
            raise click.ClickException(f"No backup was made. {error}") from error
        size = filesizeformat(file.stat().st_size)
    click.echo(f"Wrote {file}, {size}. It is not encrypted and holds the keys, so keep it private.")
