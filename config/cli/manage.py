"""`ledgerlane manage`, which is also what manage.py runs."""

import click
from django.core.management import execute_from_command_line

from config.cli._django import installation


@click.command(add_help_option=False, context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def manage(arguments: tuple[str, ...]) -> None:
    """Run one of Django's management commands."""
    with installation(migrated=False):
        execute_from_command_line([click.get_current_context().command_path, *arguments])
