"""Keeps the database's tables in step with the code."""

from collections import Counter

from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Q

from config.belonging import leave_marks
from tenants.firms.current import across_firms, firm_schemas
from tenants.firms.founding import ensure_operator


def is_migrated() -> bool:
    latest = _latest()
    return _public_has(latest) and not _firms_behind(latest)


def migrate(*, new_secret_key: bool = False) -> None:
    """Passes over firms that are up to date, for each of which Django would take a second."""
    latest = _latest()
    if not _public_has(latest):
        call_command("migrate_schemas", shared=True, interactive=False, verbosity=0)
    for schema in _firms_behind(latest):
        call_command("migrate_schemas", schema_name=schema, interactive=False, verbosity=0)
    ensure_operator()
    leave_marks(new_secret_key=new_secret_key)


def _latest() -> set[tuple[str, str]]:
    return set(MigrationLoader(connection=None).graph.leaf_nodes())


def _public_has(latest: set[tuple[str, str]]) -> bool:
    return latest <= MigrationRecorder(connection).applied_migrations().keys()


def _firms_behind(latest: set[tuple[str, str]]) -> list[str]:
    wanted = Q(*(Q(app=app, name=name) for app, name in latest), _connector=Q.OR)
    applied = MigrationRecorder(connection).migration_qs.filter(wanted).values_list("app", "name")
    counts = Counter(schema for schema, *_ in across_firms(applied.distinct()))
    return [schema for schema in firm_schemas() if counts[schema] < len(latest)]
