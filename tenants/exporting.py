"""A whole business in one ZIP. Its tables are found from the models, so none is forgotten."""

import base64
from collections.abc import Iterator
from tempfile import TemporaryFile
from typing import Any

from django.apps import apps
from django.db import models
from django.http import HttpResponseBase
from django.utils import timezone
from django_scopes import scope

from tenants import audit
from tenants.archives import Entry, json_line, one_moment, plain_name, stored, write_zip
from tenants.files.discarding import files_kept
from tenants.files.store import store
from tenants.models import Business, Member
from tenants.pages import attachment

README = """\
All that Ledgerlane held about {business} at {now:%Y-%m-%d %H:%M %Z}.

tables/        A file for each table, with a JSON object for each row. A column that ends in _id
               names a row of another table. Amounts are strings, and binary values are Base64
files/         Original documents, imports and pictures. A row gives the path of its file
people.jsonl   The firm's members, whom rows name by id

Passwords, keys and tokens are left out.

To check the files: sha256sum --check SHA256SUMS
"""


def export_business(business: Business, *, by: Member) -> HttpResponseBase:
    file = TemporaryFile()  # noqa: SIM115
    with scope(business=business), files_kept(), one_moment():
        write_zip(file, _entries(business))
    audit.record("exported", business, by=by)
    return attachment(file, f"{business.slug}-{timezone.localdate()}.zip")


def tables_of(business: Business) -> Iterator[models.QuerySet[Any]]:
    for model in apps.get_models(include_auto_created=True):
        if path := _path_to_business(model):
            yield model._base_manager.filter(**{path: business.pk}).order_by("pk")


def _path_to_business(model: type[models.Model], *passed: type[models.Model]) -> str | None:
    """The shortest way along foreign keys, such as `codingrule__business`."""
    if model is Business:
        return "pk"
    parents = [x for x in model._meta.concrete_fields if x.is_relation]
    if own := [x for x in parents if x.related_model is Business]:
        return own[0].name
    paths = [
        f"{field.name}__{rest}"
        for field in parents
        if isinstance(parent := field.related_model, type) and parent not in (model, *passed)
        if (rest := _path_to_business(parent, model, *passed))
    ]
    return min(paths, key=lambda path: path.count("__"), default=None)


def _entries(business: Business) -> Iterator[Entry]:
    yield "README.txt", [README.format(business=business, now=timezone.localtime()).encode()]
    people = Member.objects.values("id", "role", email=models.F("user__email")).order_by("pk")
    yield "people.jsonl", map(json_line, people)
    missing = []
    for rows in tables_of(business):
        files: dict[str, str] = {}
        yield f"tables/{rows.model._meta.label_lower}.jsonl", _lines(rows, files)
        for path, name in files.items():
            if store.exists(name):
                yield path, stored(name)
            else:
                missing.append(f"{path}\n".encode())
    if missing:
        yield "MISSING.txt", [b"These files were not in Ledgerlane's storage:\n", *missing]


def _lines(rows: models.QuerySet[Any], files: dict[str, str]) -> Iterator[bytes]:
    """Notes in `files` the stored name of each file that a row has, by its path in the ZIP."""
    table = rows.model._meta
    fields = [x for x in table.concrete_fields if not getattr(x, "secret", False)]
    for row in rows.values(*(field.attname for field in fields)).iterator():
        for field in fields:
            value = row[field.attname]
            if isinstance(field, models.FileField) and value:
                name = plain_name(row.get("name") or value.rpartition("/")[2])
                path = f"files/{table.model_name}-{field.name}/{row[table.pk.attname]}-{name}"
                files[path], row[field.attname] = value, path
            elif isinstance(value, bytes | memoryview):
                row[field.attname] = base64.b64encode(value).decode()
            elif hasattr(value, "to_list"):  # A vector.
                row[field.attname] = value.to_list()
        yield json_line(row)
