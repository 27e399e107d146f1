"""The firm on whose behalf this code is running."""

from collections.abc import Iterator
from typing import Any, cast
from urllib.parse import urlsplit

from django.conf import settings
from django.db import connection
from django.db.models import QuerySet
from django_tenants.utils import schema_context

from tenants.firms.models import Domain, Firm

# A query locks each table and index that it reads, and PostgreSQL has room for only so many.
FIRMS_A_QUERY = 50


def current_schema() -> str:
    return str(cast(Any, connection).schema_name)


def in_public() -> bool:
    return current_schema() == "public"


def current_firm() -> Firm:
    firm: Firm = Firm.objects.get(schema_name=current_schema())
    return firm


def firm_schemas() -> list[str]:
    firms = Firm.objects.exclude(schema_name="public").order_by("pk")
    return list(firms.values_list("schema_name", flat=True))


def each_firm() -> Iterator[str]:
    """Enters every firm's schema in turn. For work that recurs often, use `firms_with`."""
    return _entered(firm_schemas())


def firms_with(rows: QuerySet[Any]) -> Iterator[str]:
    """Enters each firm that has any of these rows."""
    return _entered([schema for schema, _ in across_firms(rows.order_by().values_list("pk")[:1])])


def across_firms(rows: QuerySet[Any, Any]) -> list[tuple[Any, ...]]:
    """Runs a query of one table for many firms at once. Each row begins with its firm's schema."""
    sql, parameters = rows.query.sql_with_params()
    table, schemas, found = rows.model._meta.db_table, firm_schemas(), []
    with connection.cursor() as cursor:
        for start in range(0, len(schemas), FIRMS_A_QUERY):
            some = schemas[start : start + FIRMS_A_QUERY]
            # Django names no schema, so the table's name is made to stand for this firm's table.
            each = (
                f"(WITH {table} AS NOT MATERIALIZED (SELECT * FROM {schema}.{table}) "
                f"SELECT '{schema}', * FROM ({sql}) AS found)"
                for schema in some
            )
            cursor.execute(" UNION ALL ".join(each), parameters * len(some))
            found += cursor.fetchall()
    return found


def _entered(schemas: list[str]) -> Iterator[str]:
    for schema in schemas:
        with schema_context(schema):
            yield schema


def absolute_url(path: str) -> str:
    """A path on this firm's main host, with the installation's scheme and port."""
    base = urlsplit(settings.LEDGERLANE_URL)
    host = Domain.objects.get(tenant__schema_name=current_schema(), is_primary=True).domain
    return f"{base.scheme}://{host}{f':{base.port}' if base.port else ''}{path}"
