"""Runs of the browser in a process of their own, beside a running installation.

That process loads Django only once it has found the servers, so the errands import late.
"""

import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import click

from config.cli._django import installation


@contextmanager
def running(live, errand, slug, address, bill_id=0):
    """Yields the process, whose errand goes on to its end when it is sent a line."""
    command = [sys.executable, "-m", __name__, errand.__name__, slug, address, str(bill_id)]
    environment = live.environment | {"LEDGERLANE_ALLOWED_NETWORKS": "127.0.0.1"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    root = Path(__file__).parents[3]
    with subprocess.Popen(command, cwd=root, env=environment, text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.terminate()


def sign_in_and_begin_a_bill(run, address):
    from automation.browser.perception.finding import find
    from automation.browser.perception.observing import handle_of
    from automation.browser.perception.values import Role, Target
    from tests.automation.browser.small_ledger.server import EMAIL, PASSWORD

    def act(title, label, text=None, **words):
        target = Target(role=Role.BUTTON if text is None else Role.FIELD, labels=(label,))
        with run.step(title, target=target, **words) as step:
            step.chose(found := find(run.page, target, patience=60))
            handle = handle_of(run.page, found.element)
            handle.click() if text is None else handle.fill(text)

    run.foresee({"Ledger": 7, "Orders": 1})
    with run.step("Open the ledger", system="Ledger"):
        run.tabs.open("Ledger", address)
    act("Enter the email", "Email", EMAIL)
    act("Enter the password", "Password", PASSWORD)
    act("Sign in", "Sign in")
    run.page.wait_for_url("**/code")
    run.ask("The ledger wants a code. Take over, enter it, and hand back.")
    run.page.wait_for_url(lambda url: not url.endswith("/code"))
    with run.step("Look the order up", system="Orders"):
        run.tabs.open("Orders", f"{address}/orders")
    run.tabs.open("Ledger", f"{address}/bills/new")
    words = {"reason": "The supplier's own number identifies the bill.", "following": "Confirm"}
    act("Fill in the number", "Invoice number", "INV-1", **words)
    sys.stdin.readline()
    with run.step("Confirm", target=(missing := Target(role=Role.BUTTON, labels=("Levitate",)))):
        find(run.page, missing, patience=0)


def show_a_moving_page(run, address):
    with run.step("Scroll through the orders"):
        run.tabs.open("Orders", address)
    click.echo(run.run.get_absolute_url())
    sys.stdin.readline()


def main(errand, slug, address, bill_id):
    from django_scopes import scope

    from automation.browser.session import browsing
    from automation.models import Connection
    from config.cli._firms import in_firm
    from invoices.models import Bill
    from tenants.models import Business
    from tests.automation.browser.small_ledger.server import PASSWORD

    with in_firm(None), scope(business=(business := Business.objects.get(slug=slug))):
        connection = Connection.objects.create(
            business=business, kind="odoo", address=address, secret=PASSWORD
        )
        bill = Bill.objects.filter(pk=bill_id).first()
        with browsing(connection, purpose=f"Enter {bill or 'a bill'}", bill=bill) as run:
            globals()[errand](run, address)


if __name__ == "__main__":
    with installation():
        main(*sys.argv[1:])
