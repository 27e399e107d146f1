"""A firm on servers of its own, for benchmarks that run the product's verbs in one process."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory

from config.cli._django import installation


@contextmanager
def scratch_business(name: str) -> Iterator[object]:
    """Django is loaded on entry, so import what needs it inside the block."""
    with TemporaryDirectory(prefix="ledgerlane-") as home:
        os.environ["LEDGERLANE_HOME"] = home
        for server in ("DATABASE_URL", "REDIS_URL"):
            os.environ.pop(server, None)
        with installation():
            from django_scopes import scope

            from config.cli._firms import add_firm, in_firm
            from invoices.onboarding import onboard
            from tenants.models import Business

            add_firm(name="Bench", slug="bench", hosts=["localhost"], owner_email="o@example.com")
            with in_firm(None):
                details = {"slug": "bench", "country": "GB", "currency": "GBP"}
                with scope(business=(business := onboard(Business(name=name, **details), by=None))):
                    yield business
