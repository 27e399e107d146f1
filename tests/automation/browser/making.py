"""Signs in to the small ledger, publishes a spreadsheet, and stands in for a reviewer."""

import os
import signal
from contextlib import contextmanager, suppress
from itertools import count

from automation.browser.chromium import CHROMIUM
from automation.browser.session import Session
from automation.models import Step
from tests.automation.browser.small_ledger.server import EMAIL, PASSWORD
from tests.automation.making import approved, work
from tests.installation import wait_until
from tests.services import serving

FLOUR = "Mill Lane Flour"


def signed_in(ledger, web, password=PASSWORD):
    form = {"address": ledger.url, "login": EMAIL, "secret": password}
    web.post("/b/cafe/ledger/password/small/", form)
    work()
    return ledger


def titles():
    return list(Step.objects.order_by("pk").values_list("title", flat=True))


def answering(monkeypatch, act):
    """A person does `act(page)` whenever asked, and hands back. Returns the questions."""
    questions = []

    def ask(session, question, **options):
        questions.append(question)
        act(session.page)

    monkeypatch.setattr(Session, "ask", ask)
    return questions


def before_each_step(monkeypatch, act):
    """Calls `act(session, title)` as each step is about to begin."""
    step = Session.step

    def interrupted(session, title, **details):
        act(session, title)
        return step(session, title, **details)

    monkeypatch.setattr(Session, "step", interrupted)


@contextmanager
def a_published_sheet(web, *orders):
    """In the shape of Google's: in a frame, with row numbers, and a title above the headings."""
    rows = ["Orders 2026", "PO no|Ordered on|Vendor|Item|Qty|Price", *orders]
    body = "".join(
        f"<tr><th>{at}</th>{''.join(f'<td>{x}</td>' for x in row.split('|'))}</tr>"
        for at, row in enumerate(rows, 1)
    )
    pages = {
        "/pubhtml": '<h1>Orders</h1><iframe src="/pubhtml/sheet" width="900"></iframe>',
        "/pubhtml/sheet": f"<table><thead><tr>{'<th></th>' * 7}</tr></thead>{body}</table>",
    }

    def respond(request, _):
        page = pages.get(request.path)
        return 200 if page else 404, {"Content-Type": "text/html"}, (page or "Gone").encode()

    with serving(respond) as url:
        web.post("/b/cafe/ledger/settings/", {"order_sheet": f"{url}/pubhtml"})
        yield pages


class WorkerDied(BaseException):
    pass


def kill_browser(session):
    """The one that this test's process started, by its id."""
    line = session.page.context.browser.new_browser_cdp_session()
    processes = line.send("SystemInfo.getProcessInfo")["processInfo"]
    os.kill(next(x["id"] for x in processes if x["type"] == "browser"), signal.SIGKILL)
    wait_until(lambda: not CHROMIUM.is_running)


def kill_worker(session):
    """At its worst: the page is left first, and so has its chance to save itself."""
    session.page.on("dialog", lambda dialog: dialog.accept())
    session.page.goto(session.connection.address + session.connection.ledger.plan.home)
    raise WorkerDied


def entered_despite(kill, monkeypatch, bill, *, by, at):
    """`kill` strikes once, before the first step for whose number and title `at` is true."""
    numbers, struck = count(1), []

    def strike(session, title):
        if not struck and at(next(numbers), title):
            struck.append(title)
            kill(session)

    with monkeypatch.context() as patch, suppress(WorkerDied):
        before_each_step(patch, strike)
        approved(bill, by=by)
    work()
    bill.refresh_from_db()
    return bool(struck)


def each_with_a_death(kill, monkeypatch, a_bill, *, by):
    """Bills, of which the nth meets its death before its nth step, until one has no such step."""
    for step in count(1):
        bill = a_bill(step)
        was_struck = entered_despite(kill, monkeypatch, bill, by=by, at=lambda n, _, k=step: n == k)
        yield bill
        if not was_struck:
            return
