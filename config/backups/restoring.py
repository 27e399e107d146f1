"""Restoring a backup, into an empty database and empty storage only."""

from pathlib import Path
from zipfile import ZipFile

import click
from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from config.backups import dumps
from config.backups.manifest import DATABASE, FILES, Manifest
from tenants.files.store import store

TABLES = """
SELECT format('%I.%I', schemaname, tablename) FROM pg_tables
WHERE schemaname = 'public' OR schemaname LIKE 'firm\\_%'
"""


def require_room_for(about: Manifest) -> None:
    if _tables():
        raise click.ClickException(
            "The database already has tables, and a restore overwrites nothing. Give it a new "
            "LEDGERLANE_HOME, or an empty database in DATABASE_URL."
        )
    if name := next(store.walk(), None):
        raise click.ClickException(
            f"There are already files in {settings.FILES_PLACE}, such as {name}, and a restore "
            "overwrites nothing."
        )
    if set(about.migrations) - MigrationLoader(connection=None).graph.nodes.keys():
        raise click.ClickException(
            f"The backup was made by a newer Ledgerlane ({about.ledgerlane}). Upgrade this one."
        )
    if about.postgres > dumps.server_version():
        raise click.ClickException(f"The backup needs PostgreSQL {about.postgres} or later.")


def restore(path: Path, about: Manifest) -> None:
    """If it fails or is interrupted, it empties what it had filled, so it can be run again."""
    with ZipFile(path) as archive, connection.cursor() as cursor:
        cursor.execute("CREATE EXTENSION IF NOT EXISTS vector SCHEMA public")
        names = archive.namelist()
        try:
            for name in (each for each in names if each.startswith(FILES)):
                with archive.open(name) as file:
                    store.put(name.removeprefix(FILES), file, size=archive.getinfo(name).file_size)
            for name in (each for each in names if each.startswith(DATABASE)):
                with archive.open(name) as file:
                    dumps.load(file)
        except BaseException:
            _undo(about, files=[x.removeprefix(FILES) for x in names if x.startswith(FILES)])
            raise


def _undo(about: Manifest, *, files: list[str]) -> None:
    for name in files:
        store.delete(name)
    with connection.cursor() as cursor:
        for schema in about.firms:
            cursor.execute(f"DROP SCHEMA IF EXISTS {connection.ops.quote_name(schema)} CASCADE")
        for table in _tables():
            cursor.execute(f"DROP TABLE {table} CASCADE")
        cursor.execute("DROP FUNCTION IF EXISTS public._pgtrigger_should_ignore")


def _tables() -> list[str]:
    with connection.cursor() as cursor:
        cursor.execute(TABLES)
        return [table for (table,) in cursor.fetchall()]
