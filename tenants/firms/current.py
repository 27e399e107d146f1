"""The firm on whose behalf this code is running."""

from collections.abc import Iterator
from typing import Any, cast
from urllib.parse import urlsplit

from django.conf import settings
from django.db import connection
from django_tenants.utils import schema_context

from tenants.firms.models import Domain, Firm


def current_schema() -> str:
    return str(cast(Any, connection).schema_name)


def in_public() -> bool:
    return current_schema() == "public"


def current_firm() -> Firm:
    firm: Firm = Firm.objects.get(schema_name=current_schema())
    return firm


def each_firm() -> Iterator[Firm]:
    """Enters every firm's schema in turn."""
    for firm in Firm.objects.exclude(schema_name="public").order_by("pk"):
        with schema_context(firm.schema_name):
            yield firm


def absolute_url(path: str) -> str:
    """A path on this firm's main host, with the installation's scheme and port."""
    base = urlsplit(settings.LEDGERLANE_URL)
    host = Domain.objects.get(tenant__schema_name=current_schema(), is_primary=True).domain
    return f"{base.scheme}://{host}{f':{base.port}' if base.port else ''}{path}"
