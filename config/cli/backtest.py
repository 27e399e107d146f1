import csv
import datetime as dt
import gc
import os
import sys
from bisect import bisect
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, BinaryIO, TextIO

import click

from automation.exports.files import as_text
from autopilot.backtest.files import Ledger
from autopilot.backtest.summary import Summary, summarise
from autopilot.coding.settings import AutopilotSettings
from invoices.reading.limits import FILE_BYTES
from invoices.tables.history import HISTORY
from invoices.tables.refusals import Refused
from invoices.tables.table import Table, open_file, read_mapped

if TYPE_CHECKING:
    from autopilot.backtest.replay import Answer


@click.command()
@click.argument("history", type=click.File("rb"))
@click.option(
    "--from",
    "start",
    type=click.DateTime(["%Y-%m-%d"]),
    metavar="DATE",
    help="Report on bills from this day. Earlier ones only teach.",
)
@click.option(
    "--out",
    type=click.File("w", encoding="utf-8"),
    help="Write each row's account, confidence and lane as CSV.",
)
@click.option(
    "--budget",
    type=click.FloatRange(0, 20),
    default=AutopilotSettings().error_budget * 100,
    show_default=True,
    help="The error budget, in percent.",
)
@click.option("--strict", is_flag=True, help="Learn only from bills that a person would have seen.")
@click.option("--country", metavar="CC", help="Settles 03/04/2026 and 1,234 if the file does not.")
def backtest(
    history: BinaryIO,
    start: dt.datetime | None,
    out: TextIO | None,
    budget: float,
    strict: bool,
    country: str | None,
) -> None:
    """Replay a purchase history through the autopilot."""
    # The sums are small, and more threads would only wait on each other.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from autopilot.backtest.replay import Replay
    from invoices.embeddings import NoEmbeddings

    try:
        source = open_file(HISTORY, history.read(FILE_BYTES + 1))
        table = read_mapped(
            source, source.recognised(), country=country and country.upper(), to_store=True
        )
        ledger = Ledger.of([row.values for row in table.rows])
        if not ledger.account_names:
            raise Refused("No row has an account, so there is nothing to learn from or to test.")
        first = start.date() if start else ledger.bills[0].entry.date
        if first > (last := ledger.bills[-1].entry.date):
            raise Refused(f"No bill is dated {first} or later. The last is dated {last}.")
        settings = AutopilotSettings(error_budget=budget / 100)
        played = Replay(ledger.account_names, settings, strict=strict).play(ledger.bills)
        gc.set_threshold(100_000)  # It makes many small objects, and few cycles.
        with click.progressbar(
            played, len(ledger.bills), file=sys.stderr, hidden=not sys.stderr.isatty()
        ) as progress:
            answers = list(progress)
    except (Refused, NoEmbeddings) as refusal:
        raise click.ClickException(str(refusal)) from refusal
    for place, why in table.skipped:
        click.echo(f"{place} is left out: {why}.", err=True)
    if out:
        reported = [each for each in answers if each.bill.entry.date >= first]
        writer = csv.writer(out, lineterminator="\n")
        writer.writerow(["row", "account", "confidence", "auto"])
        writer.writerows(sorted(_rows(reported, ledger, _row_numbers(table), strict)))
    summary = _in_words(summarise(answers, start=first, strict=strict))
    click.echo(summary, err=bool(out and out.name == "<stdout>"))


def _row_numbers(table: Table) -> list[int]:
    """A row that is left out still has its number."""
    left_out = sorted(int(place[4:]) for place, _ in table.skipped if place.startswith("Row "))
    return [
        number + bisect(left_out, int(row.place.rpartition(" ")[2]))
        for number, row in enumerate(table.rows, 1)
    ]


def _rows(
    answers: Sequence["Answer"], ledger: Ledger, numbers: list[int], strict: bool
) -> Iterator[tuple[int, str | None, str, int]]:
    for answer in answers:
        auto = answer.auto and not (strict and answer.spot_check)
        for index, coding in zip(ledger.rows[answer.bill.entry.id], answer.codings, strict=True):
            account = ledger.account_names[coding.account_id] if coding else ""
            yield numbers[index], as_text(account), f"{1 - answer.chance:.5f}", int(auto)


def _in_words(summary: Summary) -> str:
    lines = [
        f"{summary.ours.bills:,} bills from {summary.start}, {summary.accuracy:.1%} coded right."
    ]
    for name, tally in (("The autopilot", summary.ours), ("A supplier rule", summary.rule)):
        lines.append(
            f"{name} publishes {tally.auto:,} ({tally.auto_share:.1%}), "
            f"and {tally.wrong:,} of them are wrong ({tally.wrong_share:.1%})."
        )
    return "\n".join(lines)
