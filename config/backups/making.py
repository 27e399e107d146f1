"""Backing up an installation, which may be running."""

from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from config.backups import dumps, manifest
from config.home import KEYS
from tenants.archives import Entry, one_moment, write_zip
from tenants.files.discarding import files_kept
from tenants.files.folder import flush_to_disk
from tenants.files.store import store
from tenants.firms.current import FIRMS_A_QUERY, firm_schemas
from tenants.firms.founding import schema_of


def back_up(path: Path) -> None:
    """The file appears whole or not at all, and only its owner can read it."""
    with TemporaryDirectory(dir=path.parent, prefix=f".{path.name}.") as folder, files_kept():
        (draft := Path(folder, path.name)).touch(0o600)
        with draft.open("wb") as file:
            write_zip(file, _entries(), compressed=False)
        flush_to_disk(draft)
        connection.cursor().execute("SELECT")  # Fails if the files were not kept to the end.
        draft.rename(path)
    flush_to_disk(path.parent)


def _entries() -> Iterator[Entry]:
    yield from _database()
    # A file is stored before its row and never changed, so these include all that the rows name.
    for name in store.walk():
        # One that is gone was an upload that failed, and has no row.
        with suppress(FileNotFoundError), store.open(name) as file:
            yield manifest.FILES + name, file.chunks()


def _database() -> Iterator[Entry]:
    with one_moment(), connection.cursor() as cursor:
        cursor.execute("SELECT pg_export_snapshot()")
        (snapshot,), firms = cursor.fetchone(), firm_schemas()
        about = manifest.Manifest(
            format=manifest.FORMAT,
            made_at=timezone.now(),
            ledgerlane=version("ledgerlane"),
            postgres=dumps.server_version(),
            migrations=list(MigrationRecorder(connection).applied_migrations()),
            firms=firms,
            keys={name: getattr(settings, name) for name in KEYS},
        )
        yield manifest.NAME, [about.model_dump_json(indent=2).encode()]
        # One pg_dump would lock every table of every firm, which is more than PostgreSQL allows.
        for start in range(0, len(firms), FIRMS_A_QUERY):
            chosen = [f"--schema={each}" for each in firms[start : start + FIRMS_A_QUERY]]
            yield f"{manifest.DATABASE}firms-{start}.dump", dumps.dump(snapshot, *chosen)
        # Last, so that the list of firms is not there until the firms are.
        rest = dumps.dump(snapshot, f"--exclude-schema={schema_of('')}*")
        yield f"{manifest.DATABASE}public.dump", rest
