"""`ledgerlane migrate`"""

import click

from config.cli._django import installation


@click.command()
def migrate() -> None:
    """Bring the database up to date, for every firm."""
    with installation(migrated=False):
        from config import database

        database.migrate()
    click.echo("The database is up to date.")
