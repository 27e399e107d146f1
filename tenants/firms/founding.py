"""Adding firms, and the operator who looks after them."""

import re
from collections.abc import Sequence
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.core.validators import validate_email
from django.db import connection, transaction
from django_tenants.utils import schema_context

from tenants.firms.models import Domain, Firm
from tenants.members import add_member
from tenants.models import Role
from tenants.users.models import User

SLUG = re.compile(r"[a-z][a-z0-9-]{0,39}")
HOST = re.compile(r"(?!www\.)[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?")


def schema_of(slug: str) -> str:
    return f"firm_{slug.replace('-', '_')}"


def check_firm(*, slug: str, hosts: Sequence[str]) -> None:
    if not SLUG.fullmatch(slug):
        raise ValidationError(
            "A short name starts with a letter, and has up to 40 small letters, digits and hyphens."
        )
    if Firm.objects.filter(schema_name=schema_of(slug)).exists():
        raise ValidationError(f"There is already a firm called {slug}.")
    for host in hosts:
        if not HOST.fullmatch(host):
            raise ValidationError(f"Give {host} as a host name in small letters, without www.")
        if Domain.objects.filter(domain=host).exists():
            raise ValidationError(f"{host} is already in use.")


def create_firm(*, name: str, slug: str, hosts: Sequence[str], owner_email: str) -> Firm:
    """The first host is the one used in links. Raises ValidationError with the reason."""
    check_firm(slug=slug, hosts=hosts)
    validate_email(owner_email)
    firm = Firm(name=name, schema_name=schema_of(slug))
    # The schema comes first: an interruption then leaves no firm, and the next try finishes it.
    with connection.cursor() as cursor:
        cursor.execute(f"CREATE SCHEMA IF NOT EXISTS {firm.schema_name}")
    call_command("migrate_schemas", schema_name=firm.schema_name, interactive=False, verbosity=0)
    with transaction.atomic(), schema_context("public"):
        firm.save()
        for host in hosts:
            Domain.objects.create(tenant=firm, domain=host, is_primary=host == hosts[0])
        with schema_context(firm.schema_name):
            add_member(email=owner_email, role=Role.OWNER, by=None)
    return firm


@transaction.atomic
def ensure_operator() -> User:
    """The user of the operator's admin, which is at `operator.` and the installation's host."""
    public, _ = Firm.objects.get_or_create(schema_name="public", defaults={"name": "Operator"})
    host = f"operator.{urlsplit(settings.LEDGERLANE_URL).hostname}"
    Domain.objects.get_or_create(tenant=public, domain=host)
    return User.objects.order_by("pk").first() or User.objects.create_user("operator@localhost")
