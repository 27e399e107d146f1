"""`ledgerlane read`: reads documents with no server."""

import json
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

import click

from invoices.reading import limits
from invoices.reading.reader import read as read_file
from invoices.reading.values import Reading, Recipient, Unreadable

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


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each bill.")
@click.option("--quick", is_flag=True, help="Skip the second reading, so that nothing is sure.")
@click.option("--country", metavar="CC", help="The receiving business's country, such as GB.")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
def read(files: tuple[str, ...], as_json: bool, quick: bool, country: str | None) -> None:
    """Read supplier documents and print their bills."""
    recipient = Recipient(country=country and country.upper())
    failed = False
    for name in files:
        try:
            limits.check_size(Path(name).stat().st_size)
            bills = read_file(Path(name).read_bytes(), recipient, quick=quick).readings
        except (Unreadable, OSError) as error:
            failed = True
            click.echo(json.dumps({"file": name, "error": str(error)}))
            continue
        for bill in bills:
            click.echo(_json(name, bill) if as_json else "\n".join(_table(name, bill)))
    raise SystemExit(int(failed))


def _json(name: str, bill: Reading) -> str:
    lines = [
        {key: getattr(line, key) for key in ("description", "quantity", "unit_price", "net")}
        for line in bill.lines
    ]
    charges = [{"description": charge.description, "net": charge.net} for charge in bill.charges]
    values = {key: getattr(bill, key) for key in FIELDS}
    rest = {"lines": lines, "charges": charges, "sure": bill.sure, "doubts": bill.doubts}
    return json.dumps({"file": name, "kind": bill.kind, **values, **rest}, default=_plain)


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
