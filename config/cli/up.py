"""`ledgerlane up`"""

import os
from contextlib import suppress
from typing import NoReturn

import click

from config.cli._django import (
    WAITING,
    close_connections,
    interrupt_on_stop_signals,
    load_django,
    require_answers,
)
from config.cli.web import port_option
from config.home import Home
from config.servers import addresses
from config.servers.errors import CannotStart
from config.servers.gate import Gate, closed_gate
from config.servers.locks import locked
from config.servers.ports import LOOPBACK, require_free
from config.servers.supervisor import Service


@click.command()
@click.option("--demo", is_flag=True, help="Add sample businesses, with bills to review.")
@port_option
@click.option(
    "--owner",
    default="owner@localhost",
    metavar="EMAIL",
    show_default=True,
    help="The owner of the firm that the first run creates.",
)
def up(demo: bool, port: int, owner: str) -> None:
    """Start everything on this machine, and print a sign-in link."""
    home = Home.current()

    def refuse_second_copy() -> NoReturn:
        raise CannotStart(
            f"Ledgerlane is already running at {addresses.last_site(home)}, on the data in "
            f"{home.path}. `ledgerlane firm link` prints a new sign-in link."
        )

    interrupt_on_stop_signals()
    with (
        suppress(KeyboardInterrupt),
        locked(home.folder("run") / "up.lock", when_taken=refuse_second_copy),
    ):
        _run(home, port=port, owner=owner, demo=demo)
    click.echo("Stopped")


def _run(home: Home, *, port: int, owner: str, demo: bool) -> None:
    from config.servers.embedded import start_servers, supervising

    site = os.environ.setdefault("LEDGERLANE_URL", f"http://localhost:{port}")
    with supervising(home, when_taken=lambda: click.echo(WAITING)) as supervisor:
        # Only now, because a killed copy's web server may have had the port until a moment ago.
        require_free(LOOPBACK, port)
        addresses.remember_site(home, site)
        click.echo(f"Starting Ledgerlane, with its data in {home.path}")
        start_servers(home, supervisor)
        link = _prepare(owner=owner, demo=demo)
        with addresses.published(home):
            click.echo("Starting the web server, the workers and the scheduler")
            with closed_gate(home) as gate:
                supervisor.start(*_services(gate, port=port))
                click.echo("\nLedgerlane is ready. Sign in with this link, which works once:\n")
                click.secho(f"    {link}\n", bold=True)
                click.echo("Press Ctrl-C to stop.")
            supervisor.watch_until_interrupted()
            click.echo("\nStopping")


def _services(gate: Gate, *, port: int) -> list[Service]:
    return [
        gate.service("The web server", "web", f"--host={LOOPBACK}", f"--port={port}"),
        # Reading runs native code on strangers' files, so it has a process to itself.
        gate.service("The reading worker", "worker", "read"),
        gate.service("The deciding worker", "worker", "decide"),
        # These jobs mostly wait, and a few ledgers that hang must not hold up the rest.
        gate.service("The ledger worker", "worker", "ledger", "--jobs=12"),
        # Frames must not wait on a bill's checks. A run that waits for a person holds one job.
        gate.service("The browser worker", "worker", "browser", "--jobs=3"),
        gate.service("The scheduler", "scheduler"),
    ]


def _prepare(*, owner: str, demo: bool) -> str:
    """Get the database ready, and return the owner's sign-in link."""
    click.echo("Preparing the database")
    load_django()
    require_answers()
    from config import belonging, database
    from config.cli import _firms

    try:
        database.migrate()
        belonging.require_belonging()
        if not _firms.all_firms().exists():
            click.echo(f"Creating your firm, with {owner} as its owner")
            hosts = [_firms.site_host(), "localhost", LOOPBACK]
            _firms.add_firm(name="My firm", slug="main", hosts=hosts, owner_email=owner)
        if demo:
            from config.samples import add_samples

            click.echo("Adding the sample businesses")
            with _firms.in_firm(None):
                add_samples()
        return _firms.member_link()
    finally:
        close_connections()
