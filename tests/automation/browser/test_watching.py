"""The run's socket, with the run on another thread."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from contextvars import copy_context
from functools import partial
from io import BytesIO
from queue import Queue

import pytest
from channels.testing import WebsocketCommunicator
from django.db import connection as database
from PIL import Image

from automation import watching
from automation.browser.session import browsing
from automation.browser.stops import Aborted
from automation.browser.thread import wait_for
from automation.models import Run, Step
from config.asgi import application
from tenants.models import AuditEvent, Role
from tests.automation.browser.sites import MOVING, a_connection, a_site
from tests.installation import wait_until
from tests.making import HOST, a_business, a_member, signed_in

pytestmark = pytest.mark.browser


class Viewer:
    def __init__(self, member, run):
        cookie = f"sessionid={signed_in(member).cookies['sessionid'].value}"
        headers = {"host": HOST, "origin": f"http://{HOST}", "cookie": cookie}
        encoded = [(name.encode(), value.encode()) for name, value in headers.items()]
        self.socket = WebsocketCommunicator(application, f"/ws{run.get_absolute_url()}", encoded)
        self.is_admitted, _ = wait_for(self.socket.connect(60))
        self.status, self.frames, self.close_code = {}, [], None

    def send(self, do, **more):
        message = {"do": do, "question": self.status.get("question", "")} | more
        wait_for(self.socket.send_json_to(message))

    def receive(self):
        message = wait_for(self.socket.receive_output(60))
        self.close_code = message.get("code")
        if message.get("text"):
            self.status = json.loads(message["text"])
        if message.get("bytes"):
            self.frames.append(message["bytes"])

    def until(self, condition=lambda: True, **status):
        while not (condition() and status.items() <= self.status.items()):
            self.receive()
            wait_for(self.socket.send_to(watching.SEEN))


@pytest.fixture
def agent(committed, business, settings):
    """A run that does what it is given with `agent.do`, and ends with the test."""
    settings.ALLOWED_NETWORKS = ["127.0.0.1"]
    errands = Queue()

    def work(connection):
        try:
            with browsing(connection, purpose="Enter INV-1") as agent.session:
                with agent.session.step("Open the form"):
                    agent.session.tabs.open("Sheet", f"{site.url}/moving")
                    agent.session.tabs.open("Ledger", f"{site.url}/form")
                while errand := errands.get():
                    agent.results.append(errand(agent.session))
        finally:
            database.close()

    form = "<input style='position: fixed; inset: 0; width: 300px'>"
    with (
        a_site(form=form, moving=MOVING, red="<body bgcolor=red>") as site,
        ThreadPoolExecutor() as pool,
        ExitStack() as end,
    ):

        def watch(member):
            viewer = Viewer(member, agent.run)
            end.callback(lambda: wait_for(viewer.socket.disconnect(timeout=60)))
            return viewer

        agent = pool.submit(copy_context().run, work, a_connection(business, site.url))
        end.callback(errands.put, None)
        agent.do, agent.watch, agent.results = errands.put, watch, []
        agent.run = wait_until(Step.objects.filter(outcome="worked").first).run
        yield agent


def a_step(title, session):
    with session.step(title):
        pass


def trail(member):
    events = AuditEvent.objects.filter(actor=member).order_by("pk")
    return [event.action for event in events if "browser" in event.action]


def test_a_reviewer_pauses_steps_resumes_and_aborts_and_each_is_in_the_trail(agent, reviewer):
    viewer = agent.watch(reviewer)
    viewer.until(title="Open the form")
    viewer.send("pause")
    viewer.until(paused=True, held=False)
    for title in ("One", "Two"):
        agent.do(partial(a_step, title))
    viewer.until(held=True, title="Open the form")
    viewer.send("step")
    viewer.until(held=True, title="One")
    assert Step.objects.count() == 2
    viewer.send("resume")
    viewer.until(paused=False, title="Two", outcome="worked")

    agent.do(lambda session: session.ask("Is this right?"))
    viewer.until(question="Is this right?")
    viewer.send("resume", question="")  # A click that was meant for the pause.
    viewer.send("abort")
    viewer.until(ended=True)
    assert isinstance(agent.exception(60), Aborted)
    run = Run.objects.get()
    assert (run.state, run.error) == ("aborted", f"{reviewer} stopped the browser.")
    orders = ["pause", "step", "resume", "abort"]
    assert trail(reviewer) == [watching.ACTIONS[each] for each in orders]


def test_only_the_reviewer_who_took_over_has_the_keyboard(agent, business, reviewer, owner):
    auditor = a_member(Role.AUDITOR, business)
    driver, bystander, onlooker = map(agent.watch, (reviewer, owner, auditor))
    agent.do(lambda session: session.ask("Enter the code."))
    for viewer in (driver, bystander, onlooker):
        viewer.until(question="Enter the code.")
    driver.send("take_over")
    driver.until(driver={"member": reviewer.pk, "name": str(reviewer)})
    for action in ("down", "up"):
        driver.send(action, x=20, y=10)
    driver.send("key", key="4")
    driver.send("key", key="Control+v")
    driver.send("move", x=-5, y="north")
    driver.send("text", text="2é")
    bystander.send("text", text="owner", member=reviewer.pk)
    onlooker.send("text", text="auditor", member=reviewer.pk)
    onlooker.send("abort")
    for viewer in (bystander, onlooker):
        wait_for(viewer.socket.disconnect(timeout=60))  # All that it sent has now been dealt with.
    driver.send("switch", tab="Sheet")
    driver.send("hand_back")

    agent.do(lambda session: session.page.locator("input").input_value())
    wait_until(lambda: len(agent.results) == 2)
    assert (agent.session.takeovers, agent.results[1]) == (1, "42é")
    assert trail(reviewer) == ["took over the browser for", "handed back the browser for"]
    assert trail(auditor) == []
    assert agent.session.is_user_in_doubt


def test_a_viewer_needs_the_books_of_that_business_and_loses_the_view_with_them(
    agent, business, reviewer, monkeypatch
):
    monkeypatch.setattr(watching, "RECHECK_SECONDS", 0.05)
    for outsider in (a_member(Role.CLIENT, business), a_member(Role.REVIEWER, a_business("inn"))):
        assert not agent.watch(outsider).is_admitted
    viewer = agent.watch(reviewer)
    viewer.until(lambda: viewer.frames)
    reviewer.assigned.clear()
    viewer.until(lambda: viewer.close_code == watching.REFUSED)
    assert "ended" not in viewer.status


def test_frames_are_made_only_for_viewers_and_a_slow_one_holds_up_nobody(agent, reviewer, owner):
    broadcast = agent.session._broadcast
    assert not broadcast.is_filming
    quick = agent.watch(reviewer)
    quick.until(lambda: quick.frames)
    late = agent.watch(owner)
    late.until(lambda: late.frames)  # Of a page that is standing still.

    agent.do(lambda session: session.tabs.switch("Sheet"))
    quick.until(lambda: len(set(quick.frames)) > 10)
    for _ in range(watching.MOST_UNSEEN):
        late.receive()
    quick.until(lambda: len(set(quick.frames)) > 15)
    assert wait_for(late.socket.receive_nothing())

    for viewer in (quick, late):
        wait_for(viewer.socket.disconnect(timeout=60))
    wait_until(lambda: not broadcast.is_filming)


def test_the_picture_follows_a_tab_that_is_opened_and_sent_elsewhere_at_once(agent, reviewer):
    def is_red():
        red, green, _ = Image.open(BytesIO(viewer.frames[-1])).getpixel((600, 400))
        return red - green > 200

    viewer = agent.watch(reviewer)
    viewer.until(lambda: viewer.frames)
    for tab, page in [("Sheet", "red"), ("Ledger", "form"), ("New", "red")]:
        url = f"{agent.run.connection.address}/{page}"
        agent.do(lambda session, tab=tab, url=url: session.tabs.open(tab, url))
        viewer.until(lambda page=page: is_red() == (page == "red"))
