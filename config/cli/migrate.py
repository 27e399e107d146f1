"""`ledgerlane migrate`"""

import click

from config.cli._django import installation


@click.command()
@click.option(
    "--new-keys",
    is_flag=True,
    help="Make this process's keys the installation's. A new SECRET_KEY signs everyone out. With "
    "a new ENCRYPTION_KEY, the stored sign-ins of ledgers, mailboxes and models cannot be read.",
)
def migrate(new_keys: bool) -> None:
    """Bring the database up to date, for every firm."""
    with installation(migrated=False):
        from config import belonging, database

        database.migrate(new_keys=new_keys)
        belonging.require_belonging()
    click.echo("The database is up to date.")
