"""Keeps the database's tables in step with the code."""

from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from tenants.firms.current import each_firm
from tenants.firms.founding import ensure_operator


def is_migrated() -> bool:
    """Takes milliseconds a firm, where a `migrate_schemas` with nothing to do takes a second."""
    latest = set(MigrationLoader(connection=None).graph.leaf_nodes())
    if not _has_applied(latest):
        return False
    behind = [firm for firm in each_firm() if not _has_applied(latest)]
    return not behind


def migrate() -> None:
    if not is_migrated():
        call_command("migrate_schemas", interactive=False, verbosity=0)
    ensure_operator()


def _has_applied(migrations: set[tuple[str, str]]) -> bool:
    return migrations <= MigrationRecorder(connection).applied_migrations().keys()
