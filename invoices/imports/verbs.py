"""An import's life: uploaded, perhaps previewed and confirmed, then run whole or not at all."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any
from uuid import UUID

from django.core.files import File
from django.db import transaction
from django.utils.module_loading import import_string

from invoices import topics
from invoices.bills import check_again
from invoices.imports.storing import LAYOUT, Store, Stored, copy_rows, counted
from invoices.jobs import run_import
from invoices.models import Bill, Import, ImportedRow
from invoices.tables.fingerprints import fingerprints
from invoices.tables.kinds import Kind, Row
from invoices.tables.refusals import SHOWN, Refused
from invoices.tables.sheets import check_size
from invoices.tables.table import Mapping, Source, Table, open_file, read_mapped
from tenants import audit, live
from tenants.businesses import take_turn
from tenants.files import discarding
from tenants.models import Business, Member
from tenants.refusals import Conflict


@transaction.atomic
def upload(
    *, business: Business, kind: Kind, file: File[Any], by: Member | None, preview: bool = False
) -> Import:
    """Stores the file. Unless it is to be previewed first, it is imported as it is recognised."""
    name = (file.name or "Untitled").replace("\0", "")[-255:]
    state = Import.State.PREVIEW if preview else Import.State.IMPORTING
    table = Import(business=business, kind=kind.name, name=name, sender=by, state=state)
    try:
        check_size(file.size)
    except Refused as refusal:
        _fail(table, str(refusal))
        return table
    table.sha256 = hashlib.file_digest(file, "sha256").hexdigest()
    table.original.save(name, file)
    if not preview:
        run_import.enqueue(business, table.pk)
    live.announce("imports", business.pk)
    return table


@transaction.atomic
def confirm(*, import_id: int, mapping: Mapping, by: Member) -> None:
    table = _lock(import_id)
    if not table.can_confirm:
        raise Conflict(f"{table} has already been confirmed.")
    table.state, table.reason = Import.State.IMPORTING, ""
    table.mapping, table.sender = asdict(mapping), by
    table.save()
    run_import.enqueue(table.business, table.pk)
    live.announce("imports", table.business_id)


@transaction.atomic
def discard(*, import_id: int) -> None:
    table = _lock(import_id)
    if table.state != Import.State.PREVIEW:
        raise Conflict(f"{table} has already been confirmed.")
    table.delete()
    discarding.discard(str(table.original))
    live.announce("imports", table.business_id)


def source_of(table: Import) -> Source:
    with table.original.open() as file:
        return open_file(table.declared, file.read())


def mapping_for(table: Import, source: Source) -> Mapping:
    """The one confirmed for this file, or the last used with its headings, or the recognised."""
    earlier = Import.objects.filter(
        business=table.business_id,
        kind=table.kind,
        signature=source.signature,
        state=Import.State.DONE,
    )
    known = table.mapping or earlier.order_by("pk").values_list("mapping", flat=True).last()
    return Mapping(**known) if known else source.recognised()


def read(table: Import, source: Source, mapping: Mapping) -> Table:
    return read_mapped(source, mapping, country=table.business.country, to_store=True)


def warning(kind: Kind, found: Table) -> str:
    warnings = kind.warnings(found.rows) if kind.warnings else []
    more = [f"And {len(warnings) - SHOWN:,} more."] if len(warnings) > SHOWN else []
    return " ".join(warnings[:SHOWN] + more)


def new_rows(table: Import, rows: Sequence[Row]) -> dict[UUID, Row]:
    """The rows that no earlier import has stored, by fingerprint."""
    kind = table.declared
    if kind.new_rows and rows:
        rows = import_string(kind.new_rows)(table.business, rows)
    found = dict(zip(fingerprints(kind, rows), rows, strict=True))
    if not (kind.identity or kind.new_rows):
        return found
    same_file = Import.objects.filter(
        business=table.business_id, kind=table.kind, sha256=table.sha256, state=Import.State.DONE
    )
    if same_file.exists():  # Even if its columns are now mapped another way.
        return {}
    if not kind.identity:
        return found
    stored = ImportedRow.objects.filter(business=table.business_id)
    for fingerprint in stored.values_list("fingerprint", flat=True).iterator(20_000):
        found.pop(fingerprint, None)
    return found


@transaction.atomic
def run(import_id: int) -> None:
    take_turn(Import.objects.get(pk=import_id).business)
    table = _lock(import_id)
    if table.state != Import.State.IMPORTING:
        return
    try:
        source = source_of(table)
        mapping = mapping_for(table, source)
        found = read(table, source, mapping)
        stored = _store(table, found.rows, source.signature)
    except Refused as refusal:
        _fail(table, str(refusal))
        return
    table.state, table.summary = Import.State.DONE, _summary(found, stored)
    table.rows, table.added = len(found.rows), stored.rows
    table.mapping, table.signature = asdict(mapping), source.signature
    table.warning = warning(source.kind, found)
    table.save()
    note = f"{table.declared.title}. {table.summary} {table.warning}".strip()
    audit.record("imported", table, by=table.sender, note=note)
    if stored.rows:
        topics.table_imported.post(table.business, table.kind)
        if table.declared.adds_bills:
            check_again(Bill.objects.filter(business=table.business))
    live.announce("imports", table.business_id)


@transaction.atomic
def give_up(import_id: int) -> None:
    table = _lock(import_id)
    if table.state == Import.State.IMPORTING:
        _fail(table, str(Refused("The import broke off several times. Try it in smaller parts.")))


@transaction.atomic
def _store(table: Import, rows: Sequence[Row], signature: str) -> Stored:
    fresh = new_rows(table, rows)
    if not fresh:
        return Stored(0, "Nothing new.")
    for row in fresh.values():
        row.values[LAYOUT] = signature
    store: Store = import_string(table.declared.store)
    stored = store(business=table.business, rows=list(fresh.values()), by=table.sender)
    if table.declared.identity:
        marks = ((mark,) for mark, row in fresh.items() if row.place not in stored.passed_over)
        copy_rows(ImportedRow, ["fingerprint"], marks, business_id=table.business_id)
    return stored


def _summary(found: Table, stored: Stored) -> str:
    notes = [stored.summary]
    if repeated := len(found.rows) - stored.rows:
        notes.append(f"{counted(repeated, 'row')} already here.")
    if reasons := Counter(why for _, why in found.skipped).most_common(5):
        notes.append(f"Left out: {'; '.join(f'{count:,} × {why}' for why, count in reasons)}.")
    return " ".join(notes)


def _lock(import_id: int) -> Import:
    return (
        Import.objects.select_for_update(of=["self"]).select_related("business").get(pk=import_id)
    )


def _fail(table: Import, reason: str) -> None:
    table.state, table.reason = Import.State.FAILED, reason
    table.save()
    audit.record("could not import", table, by=table.sender, note=reason)
    live.announce("imports", table.business_id)
