"""`ledgerlane migrate`"""

import click

from config.cli._django import installation


@click.command()
@click.option(
    "--new-secret-key",
    is_flag=True,
    help="Make this process's SECRET_KEY the installation's, which signs everyone out.",
)
def migrate(new_secret_key: bool) -> None:
    """Bring the database up to date, for every firm."""
    with installation(migrated=False):
        from config import belonging, database

        database.migrate(new_secret_key=new_secret_key)
        belonging.require_belonging()
    click.echo("The database is up to date.")
