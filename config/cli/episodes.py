"""`ledgerlane episodes`"""

from pathlib import Path

import click

from config.cli._django import installation
from config.cli.firm import firm_option


@click.command()
@click.argument("client", metavar="BUSINESS")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@firm_option
def episodes(client: str, folder: Path, slug: str | None) -> None:
    """Export one business's browser episodes as SFT and DPO data."""
    with installation():
        from django_scopes import scope

        from automation.browser.learning.episodes import write
        from automation.browser.learning.stored import episodes_of
        from config.cli._firms import in_firm
        from tenants.models import Business

        with in_firm(slug):
            business = Business.objects.filter(slug=client).first()
            if business is None:
                raise click.ClickException(f"This firm has no business {client}.")
            try:
                with scope(business=business):
                    examples, pairs = write(episodes_of(business), folder)
            except OSError as error:
                raise click.ClickException(
                    f"{folder} cannot be written: {error.strerror}."
                ) from error
    click.echo(f"Examples in sft.jsonl: {examples:,}. Pairs in dpo.jsonl: {pairs:,}.")
