"""`ledgerlane token`"""

import click

from config.cli._django import installation
from config.cli.firm import firm_option, name_of_at_most


@click.command()
@click.argument("email", required=False)
@firm_option
@click.option(
    "--name",
    default="Command line",
    type=name_of_at_most(100),
    help="What the list of tokens calls it.",
)
def token(email: str | None, slug: str | None, name: str) -> None:
    """Print a new API token, by default for the first firm's owner."""
    with installation():
        from config.cli._firms import find_member, in_firm
        from tenants.tokens import issue_token

        with in_firm(slug):
            click.echo(issue_token(find_member(email), name=name))
