import json
import sys
from datetime import date
from decimal import Decimal
from typing import BinaryIO

import click

from config.import_kinds import KINDS
from invoices.reading.limits import FILE_BYTES
from invoices.tables.refusals import Refused
from invoices.tables.table import read


@click.command()
@click.argument("kind", type=click.Choice(list(KINDS)))
@click.argument("file", type=click.File("rb"))
@click.option("--country", metavar="CC", help="Settles 03/04/2026 and 1,234 if the file does not.")
def preview(kind: str, file: BinaryIO, country: str | None) -> None:
    """Print the rows that an import would store, as JSON lines."""
    try:
        table = read(KINDS[kind], file.read(FILE_BYTES + 1), country=country and country.upper())
    except Refused as refusal:
        raise click.ClickException(str(refusal)) from refusal
    encode = json.JSONEncoder(default=_as_text).encode
    sys.stdout.writelines(encode(row.values) + "\n" for row in table.rows)
    for place, why in table.skipped:
        click.echo(f"{place} is left out: {why}.", err=True)
    if warnings := KINDS[kind].warnings:
        for warning in warnings(table.rows):
            click.echo(warning, err=True)


def _as_text(value: date | Decimal) -> str:
    if isinstance(value, date):
        return value.isoformat()
    whole, _, places = f"{value + 0:f}".partition(".")
    return f"{whole}.{places.rstrip('0'):0<2}"
