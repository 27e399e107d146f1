"""`ledgerlane doctor`"""

import sys

import click

from config.cli._django import on_servers, require_installation


@click.command()
@click.option("--quick", is_flag=True, help="Do not read the stored files.")
def doctor(quick: bool) -> None:
    """Check the servers, the models, Chromium and every stored file. Exits with 1 on a fault."""
    require_installation()
    with on_servers():
        from config.checkup import Result, examine

        colours = {Result.OK: "green", Result.SKIPPED: "yellow", Result.FAULT: "red"}
        results = set()
        for result, subject, detail in examine(with_files=not quick):
            mark = click.style(f"{result:8}", fg=colours[result])
            click.echo(f"{mark} {subject:16} {detail}".replace("\n", "\n" + " " * 26))
            results.add(result)
    sys.exit(int(Result.FAULT in results))
