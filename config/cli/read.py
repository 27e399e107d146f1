"""`ledgerlane read`: reads documents with no server."""

import gc
import json
import os
import re
from collections.abc import Iterator
from decimal import Decimal

import click

from invoices.reading.values import Reading, Recipient

FIELDS = {
    "supplier": "Supplier",
    "number": "Number",
    "date": "Date",
    "due_date": "Due",
    "currency": "Currency",
    "net": "Net",
    "tax": "Tax",
    "total": "Total",
    "po_number": "Order",
    "iban": "IBAN",
}


def _country(context: click.Context, option: click.Parameter, value: str | None) -> str | None:
    if value and not re.fullmatch(r"[A-Za-z]{2}", value):
        raise click.BadParameter("give a two-letter country code, such as GB or DE.")
    return value and value.upper().replace("UK", "GB")


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each bill.")
@click.option("--quick", is_flag=True, help="Skip the second reading, so that nothing is sure.")
@click.option(
    "--country",
    metavar="CC",
    callback=_country,
    help="The receiving business's country, such as GB.",
)
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
def read(files: tuple[str, ...], as_json: bool, quick: bool, country: str | None) -> None:
    """Read supplier documents and print their bills."""
    # Read on NumPy's import. Its own threads only compete with reading files side by side.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # Reading makes many small objects and few cycles, so looking for cycles often is waste.
    gc.set_threshold(100_000)
    from invoices.reading.batch import read_files

    gc.freeze()

    failed = False
    for file in read_files(files, Recipient(country=country), quick=quick):
        origin = {"file": file.name} | ({"part": file.part} if file.part else {})
        name = ": ".join(origin.values())
        if file.error:
            failed = True
            problem = json.dumps(origin | {"error": file.error})
            click.echo(problem if as_json else _harmless(f"{name}: {file.error}"), err=not as_json)
        for bill in file.bills:
            table = map(_harmless, _table(name, bill))
            click.echo(_json(origin, bill) if as_json else "\n".join(table))
    raise SystemExit(int(failed))


def _harmless(text: str) -> str:
    """A document's text must not steer the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def _json(origin: dict[str, str], bill: Reading) -> str:
    lines = [
        {key: getattr(line, key) for key in ("description", "quantity", "unit_price", "net")}
        for line in bill.lines
    ]
    charges = [{"description": charge.description, "net": charge.net} for charge in bill.charges]
    values = {key: getattr(bill, key) for key in FIELDS}
    rest = {"lines": lines, "charges": charges, "sure": bill.sure, "doubts": bill.doubts}
    return json.dumps({**origin, "kind": bill.kind, **values, **rest}, default=_plain)


def _table(name: str, bill: Reading) -> Iterator[str]:
    kind = bill.other_kind or bill.kind.replace("_", " ")
    yield f"{name}: {kind}, {'sure' if bill.sure else 'not sure'}"
    for key, label in FIELDS.items():
        if (value := getattr(bill, key)) is not None:
            yield f"  {label:<9} {_plain(value)}"
    rows = [(line.description, line.quantity, line.unit_price, line.net) for line in bill.lines]
    rows += [(charge.description, None, None, charge.net) for charge in bill.charges]
    if rows:
        yield ""
        for description, *figures in [("Description", "Quantity", "Price", "Net"), *rows]:
            yield f"  {description!s:<40.40}" + "".join(f" {_plain(f):>12}" for f in figures)
    yield from (f"  ! {doubt}" for doubt in bill.doubts)
    yield ""


def _plain(value: object) -> str:
    return f"{value:f}" if isinstance(value, Decimal) else "" if value is None else str(value)
