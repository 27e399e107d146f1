"""`ledgerlane firm`"""

from collections.abc import Callable

import click

from config.cli._django import installation

firm_option = click.option("--firm", "slug", metavar="SLUG", help="By default, the first firm.")


def name_of_at_most(length: int) -> Callable[[str], str]:
    def name(text: str) -> str:
        if not 0 < len(text.strip()) <= length:
            raise ValueError(f"A name has from 1 to {length} characters.")
        return text.strip()

    return name


@click.group()
def firm() -> None:
    """Add and list firms, and make sign-in links."""


@firm.command()
@click.argument("slug")
@click.option(
    "--name",
    required=True,
    type=name_of_at_most(200),
    help="The firm's name, as its members see it.",
)
@click.option("--owner", required=True, metavar="EMAIL", help="Its first owner.")
@click.option(
    "--host",
    "hosts",
    multiple=True,
    help="A host name to serve it at; may be repeated. By default SLUG.localhost, or SLUG under "
    "the host of LEDGERLANE_URL.",
)
def add(slug: str, name: str, owner: str, hosts: tuple[str, ...]) -> None:
    """Add a firm, and print a one-time sign-in link for its owner."""
    with installation():
        from config.cli import _firms

        hosts = hosts or (f"{slug}.{_firms.site_host()}",)
        _firms.add_firm(name=name, slug=slug, hosts=hosts, owner_email=owner)
        click.echo(_firms.member_link(firm=slug))


@firm.command("list")
def list_firms() -> None:
    """Print each firm's slug, name and host names, separated by tabs."""
    with installation():
        from config.cli import _firms

        for each in _firms.all_firms().prefetch_related("domains"):
            hosts = ",".join(domain.domain for domain in each.domains.all())
            click.echo(f"{_firms.slug_of(each)}\t{each.name}\t{hosts}")


@firm.command()
@click.argument("email", required=False)
@firm_option
@click.option("--operator", is_flag=True, help="For the operator's admin, where firms are managed.")
@click.option(
    "--reset-two-factor",
    is_flag=True,
    help="For a member who has lost their device and recovery codes. It signs them out everywhere.",
)
def link(email: str | None, slug: str | None, operator: bool, reset_two_factor: bool) -> None:
    """Print a one-time sign-in link, by default for the first firm's owner."""
    if operator and (email or slug or reset_two_factor):
        raise click.UsageError("The operator belongs to no firm. Give --operator alone.")
    with installation():
        from config.cli import _firms

        if reset_two_factor:
            _firms.reset_two_factor(firm=slug, email=email)
        click.echo(
            _firms.operator_link() if operator else _firms.member_link(firm=slug, email=email)
        )
