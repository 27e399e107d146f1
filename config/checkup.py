"""What `ledgerlane doctor` checks. A check says what it found, or raises."""

import hashlib
from collections.abc import Callable, Iterator
from enum import StrEnum
from itertools import islice

from django.apps import apps
from django.conf import settings
from django.core.files.base import ContentFile
from django.db import connection, models
from django.template.defaultfilters import filesizeformat
from django_scopes import scopes_disabled

from automation.models import Run
from config import belonging, database
from config.servers.answers import require_postgres, require_redis
from tenants.files.discarding import files_kept
from tenants.files.folder import FolderStore
from tenants.files.store import store
from tenants.firms.current import across_firms, each_firm, firm_schemas
from tenants.jobs.running import due_jobs, stuck_jobs

MOST_LISTED = 50


class Result(StrEnum):
    OK = "ok"
    SKIPPED = "skipped"
    FAULT = "FAULT"


class Fault(Exception):
    pass


class NotNeeded(Exception):
    pass


def examine(*, with_files: bool) -> Iterator[tuple[Result, str, str]]:
    yield (first := _try("PostgreSQL", _postgres))
    yield _try("Redis", _redis)
    yield _try("Field reader", _field_reader)
    yield _try("OCR", _ocr)
    yield _try("Classifier", _classifier)
    yield _try("Embeddings", _embeddings)
    on_database = {"Chromium": _chromium, "Keys": _keys, "Storage": _storage, "Jobs": _jobs}
    for subject, check in (on_database | ({"Stored files": _files} if with_files else {})).items():
        needs_it = Result.SKIPPED, subject, "It needs the database."
        yield _try(subject, check) if first[0] == Result.OK else needs_it


def _try(subject: str, check: Callable[[], str]) -> tuple[Result, str, str]:
    try:
        return Result.OK, subject, check()
    except NotNeeded as reason:
        return Result.SKIPPED, subject, str(reason)
    except Exception as error:
        return Result.FAULT, subject, str(error) or repr(error)


def _postgres() -> str:
    require_postgres()
    if not database.is_migrated():
        raise Fault("The database is not up to date. Run `ledgerlane migrate`.")
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT current_setting('server_version'), extversion, current_setting('fsync'), "
            "current_setting('synchronous_commit') FROM pg_extension WHERE extname = 'vector'"
        )
        version, vector, *durability = cursor.fetchone()
    if "off" in durability:
        raise Fault("fsync or synchronous_commit is off, so a power cut would lose accepted files.")
    return f"{version}, with pgvector {vector}. Firms, all up to date: {len(firm_schemas())}."


def _redis() -> str:
    require_redis()
    return "It answers."


def _field_reader() -> str:
    from invoices.reading.fields.ranker import shipped_ranker

    shipped_ranker()
    return "It loads."


def _ocr() -> str:
    import cv2
    import numpy as np

    from invoices.reading.ocr import networks

    strip = np.full((64, 224), 255, np.uint8)
    cv2.putText(strip, "Total 42", (8, 36), cv2.FONT_HERSHEY_SIMPLEX, 1.2, (0,), 2, cv2.LINE_AA)
    line = strip[: networks.STRIP_HEIGHT]
    read = "".join(letter.text for letter in networks.letters(line))
    is_seen = networks.text_map(strip).max() > 0.5 > networks.chance_upside_down([line])
    if not is_seen or "42" not in read:
        raise Fault(f"It read “Total 42” as “{read}”. Install Ledgerlane again.")
    return "It reads a test line."


def _classifier() -> str:
    from matching.classifier.model import loaded

    return f"Version {loaded()[1]} loads."


def _embeddings() -> str:
    from invoices.embeddings import MODEL, embed

    embed("Office rent")
    return f"{MODEL} runs."


def _chromium() -> str:
    from automation.browser.chromium import CHROMIUM
    from automation.browser.stops import NoBrowser
    from automation.browser.thread import wait_for

    try:
        return f"Version {wait_for(CHROMIUM.version())} starts."
    except NoBrowser as error:
        with scopes_disabled():
            if across_firms(Run.objects.order_by().values_list("pk")[:1]):
                raise
        raise NotNeeded(f"No firm has used the browser agent. {error}") from error


def _keys() -> str:
    belonging.require_same_keys()
    return "They are the ones that the database was set up with."


def _storage() -> str:
    belonging.require_same_files()
    store.delete(store.save("doctor", ContentFile(b"A trial of writing.")))
    free = f" {filesizeformat(store.free_bytes())} free." if isinstance(store, FolderStore) else ""
    return f"Files can be stored in {settings.FILES_PLACE}.{free}"


def _jobs() -> str:
    if found := across_firms(stuck_jobs().values_list("name", "last_error")[:MOST_LISTED]):
        raise _listing("jobs keep failing", ["{}: {}: {}".format(*each) for each in found])
    due = due_jobs().order_by().values_list("queue").annotate(models.Count("pk"))
    return f"None keeps failing. Due: {sum(count for *_, count in across_firms(due)):,}."


def _files() -> str:
    count, faults = 0, []
    with files_kept():
        for _firm in each_firm():
            for name, sha256 in _stored_names():
                count += 1
                if fault := _fault_of(name, sha256):
                    faults.append(f"{name} {fault}")
    if faults:
        raise _listing("files need restoring from a backup", faults)
    return f"All {count:,} are there, and every original has the checksum that it came with."


def _stored_names() -> Iterator[tuple[str, str]]:
    for model in apps.get_models():
        fields = model._meta.concrete_fields
        sha256 = models.F("sha256") if hasattr(model, "sha256") else models.Value("")
        for name in (each.name for each in fields if isinstance(each, models.FileField)):
            yield from model._base_manager.exclude(**{name: ""}).values_list(name, sha256)


def _fault_of(name: str, sha256: str) -> str | None:
    if not store.exists(name):
        return "is missing."
    if sha256:
        with store.open(name) as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != sha256:
                return "has changed since it was received."
    return None


def _listing(trouble: str, lines: list[str]) -> Fault:
    return Fault("\n".join([f"These {trouble} ({len(lines):,}):", *islice(lines, MOST_LISTED)]))
