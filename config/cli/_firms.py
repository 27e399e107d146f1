"""Firms and their members, as the command line names and shows them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from urllib.parse import urlsplit

import click
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django_tenants.utils import schema_context

from tenants import two_factor
from tenants.firms.current import absolute_url
from tenants.firms.founding import create_firm, ensure_operator, schema_of
from tenants.firms.models import Firm
from tenants.models import Member, Role
from tenants.refusals import Refusal
from tenants.signin import sign_in_path


def site_host() -> str:
    return str(urlsplit(settings.LEDGERLANE_URL).hostname)


def all_firms() -> QuerySet[Firm]:
    firms: QuerySet[Firm] = Firm.objects.exclude(schema_name="public").order_by("pk")
    return firms


def slug_of(firm: Firm) -> str:
    return str(firm.schema_name).removeprefix(schema_of("")).replace("_", "-")


def add_firm(*, name: str, slug: str, hosts: Sequence[str], owner_email: str) -> None:
    try:
        create_firm(name=name, slug=slug, hosts=list(dict.fromkeys(hosts)), owner_email=owner_email)
    except ValidationError as error:
        raise click.ClickException(" ".join(error.messages)) from error


@contextmanager
def in_firm(slug: str | None) -> Iterator[None]:
    """The first firm, if none is named."""
    firms = all_firms() if slug is None else all_firms().filter(schema_name=schema_of(slug))
    firm = firms.first()
    if firm is None:
        raise click.ClickException(
            "There is no firm yet. Run `ledgerlane up` or `ledgerlane firm add`."
            if slug is None
            else f"There is no firm {slug}. `ledgerlane firm list` shows them all."
        )
    with schema_context(firm.schema_name):
        yield


def find_member(email: str | None) -> Member:
    """In the current firm. Its first owner, if no one is named."""
    members = Member.objects.filter(user__is_active=True).order_by("pk")
    wanted = members.filter(user__email__iexact=email) if email else members.filter(role=Role.OWNER)
    member = wanted.first()
    if member is None:
        raise click.ClickException(f"This firm has no active member {email or 'who is an owner'}.")
    return member


def member_link(*, firm: str | None = None, email: str | None = None) -> str:
    with in_firm(firm):
        return absolute_url(sign_in_path(find_member(email).user))


def reset_two_factor(*, firm: str | None, email: str | None) -> None:
    with in_firm(firm):
        try:
            two_factor.reset_two_factor(find_member(email), by=None)
        except Refusal as refusal:
            raise click.ClickException(str(refusal)) from refusal


def operator_link() -> str:
    return absolute_url(sign_in_path(ensure_operator()))
