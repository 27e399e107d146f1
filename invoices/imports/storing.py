"""What a kind's `store` function is, and what it can use."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from django.db import connection
from django.db.models import Model

from invoices.tables.kinds import Row
from tenants.models import Business, Member

# Among a stored row's values: a mark that is the same for files with the same headings.
LAYOUT = "layout"


@dataclass(frozen=True)
class Stored:
    rows: int  # How many added or changed something.
    summary: str
    # The places of rows that stood for something already here. A later file has them weighed anew.
    passed_over: frozenset[str] = frozenset()


class Store(Protocol):
    """Called inside a transaction with the new rows. Raising `Refused` undoes all of it."""

    def __call__(self, *, business: Business, rows: Sequence[Row], by: Member | None) -> Stored: ...


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def reserve_ids(model: type[Model], count: int) -> list[int]:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT nextval((SELECT pg_get_serial_sequence(%s, 'id')::regclass))"
            " FROM generate_series(1, %s)",
            [model._meta.db_table, count],
        )
        return [pk for (pk,) in cursor.fetchall()]


def copy_rows(
    model: type[Model], names: Sequence[str], rows: Iterable[Sequence[Any]], **same: Any
) -> None:
    """Inserts with COPY, many times faster than `bulk_create`. Other fields get their defaults."""
    blank = model(**same)
    fixed = {
        field.column: value
        for field in model._meta.concrete_fields
        if field.attname not in names
        and (value := field.get_db_prep_save(field.pre_save(blank, add=True), connection))
        is not None
    }
    quote = connection.ops.quote_name
    columns = ", ".join(quote(str(name)) for name in [*names, *fixed])
    rest = tuple(fixed.values())
    with (
        connection.cursor() as cursor,
        cursor.copy(f"COPY {quote(model._meta.db_table)} ({columns}) FROM STDIN") as copy,
    ):
        for row in rows:
            copy.write_row((*row, *rest))


def analyse(*models: type[Model]) -> None:
    """After rows are added in bulk, or queries would be planned as if they were not there."""
    with connection.cursor() as cursor:
        cursor.execute(f"ANALYZE {', '.join(each._meta.db_table for each in models)}")
