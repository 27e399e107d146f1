import datetime as dt
import os

import pytest
from django.core.files.storage import default_storage
from django.db import connection as database
from django_scopes import scope
from playwright.async_api import CDPSession
from playwright.sync_api import Error

from automation import connections
from automation.browser import chromium, thread
from automation.browser.chromium import CHROMIUM
from automation.browser.perception.finding import find
from automation.browser.perception.observing import handle_of
from automation.browser.perception.values import Element, Role, Target, Unsure
from automation.browser.session import browsing
from automation.browser.stops import Aborted, NoBrowser, Unanswered
from automation.browser.thread import wait_for
from automation.models import Run, SavedSignIn, Step
from tenants.models import AuditEvent
from tests.automation.browser.sites import a_connection, a_site
from tests.installation import wait_until
from tests.making import a_business

pytestmark = pytest.mark.browser
FORM = "<label>Reference <input></label> <label>Notes <input></label> <button>Save</button>"
REFERENCE = Target(role=Role.FIELD, labels=("Reference",))


@pytest.fixture
def site(settings):
    settings.ALLOWED_NETWORKS = ["127.0.0.1"]
    with a_site(form=FORM) as site:
        yield site


@pytest.fixture
def connection(business, site):
    return a_connection(business, site.url)


def test_a_step_stores_what_was_seen_and_chosen_before_it_acts(connection, site):
    with browsing(connection, purpose="Enter INV-1") as run:
        run.tabs.open("Odoo", f"{site.url}/form?token=abc")
        run.foresee({"Odoo": 2})
        with run.step("Fill in the reference", action="fill", target=REFERENCE) as step:
            step.chose(found := find(run.page, REFERENCE))
            stored = Step.objects.get()
            assert (stored.outcome, stored.screenshot.read(2)) == ("begun", b"\xff\xd8")
            handle_of(run.page, found.element).fill("INV-1")
        assert run.page.get_by_label("Reference").input_value() == "INV-1"

    stored = Step.objects.get()
    assert (stored.outcome, stored.run.state, stored.progress) == (
        "worked",
        "done",
        [["Odoo", 1, 2]],
    )
    assert Target.restored(stored.target) == REFERENCE
    assert Element.restored(stored.choice).label == "Reference"
    assert "Notes" in {Element.restored(each).label for each in stored.candidates}
    assert stored.tabs == [{"name": "Odoo", "address": f"{site.url[7:]}/form", "current": True}]


def test_a_page_that_is_not_understood_ends_as_a_failure_with_its_screenshot(connection, site):
    missing = Target(role=Role.FIELD, labels=("Shoe size",), literal=True)

    def attempt():
        with browsing(connection, purpose="Enter INV-1") as run:
            run.tabs.open("Odoo", f"{site.url}/form")
            with run.step("Fill in the size", target=missing):
                find(run.page, missing, patience=0)

    with pytest.raises(Unsure):
        attempt()
    step = Step.objects.get()
    assert (step.outcome, step.run.state, step.choice) == ("failed", "failed", None)
    assert "Shoe size" in step.run.error
    assert step.candidates
    assert default_storage.exists(step.screenshot.name)
    assert default_storage.exists(step.run.screenshot.name)


@pytest.mark.parametrize("company", ["", "1"])
def test_the_last_page_is_kept_only_once_the_company_is_known(connection, site, company):
    connection.store(company=company)
    with browsing(connection, purpose="Sign in") as run, run.step("Open the ledger"):
        run.tabs.open("Odoo", f"{site.url}/form")
    assert bool(Run.objects.get().screenshot) == bool(company)


def test_a_page_that_chromium_has_not_drawn_yet_is_pictured_once_it_has(
    connection, site, monkeypatch
):
    send, refusals = CDPSession.send, [Error("Unable to capture screenshot")] * 3

    async def refusing(camera, method, params=None):
        if method == "Page.captureScreenshot" and refusals:
            raise refusals.pop()
        return await send(camera, method, params)

    monkeypatch.setattr(CDPSession, "send", refusing)
    with browsing(connection, purpose="Look") as run:
        run.tabs.open("Odoo", f"{site.url}/form")
        assert wait_for(run.tabs.screenshot())[:2] == b"\xff\xd8"


def test_a_tab_keeps_its_state_while_another_is_in_front_and_between_runs(connection, site):
    with browsing(connection, purpose="Look") as run:
        run.tabs.open("Odoo", f"{site.url}/form").get_by_label("Notes").fill("half done")
        with run.tabs.open("Sheet", f"{site.url}/form").expect_popup() as popup:
            run.page.evaluate("void open('/form')")
        assert popup.value == run.tabs.switch("Pop-up 1")
        assert run.tabs.names == ["Odoo", "Sheet", "Pop-up 1"]
        run.tabs.close("Pop-up 1")
        run.tabs.close("Sheet")
    with browsing(connection, purpose="Look again") as run:
        assert run.tabs.names == ["Odoo"]
        assert run.page.get_by_label("Notes").input_value() == "half done"
    assert not Run.objects.exists()


def test_a_listener_can_act_on_its_event_and_be_removed(connection, site):
    def agree(dialog):
        dialog.accept()

    with browsing(connection, purpose="Look") as run:
        page = run.tabs.open("Odoo", f"{site.url}/form")
        page.on("dialog", agree)
        assert page.evaluate("confirm('Sure?')") is True
        page.remove_listener("dialog", agree)
        assert page.evaluate("confirm('Sure?')") is False


def test_two_businesses_on_one_ledger_share_no_cookie_or_storage(connection, site):
    held = "[document.cookie, localStorage.length]"
    with browsing(connection, purpose="Look") as run:
        page = run.tabs.open("Odoo", f"{site.url}/form")
        page.evaluate("document.cookie = 'who=cafe'; localStorage.who = 'cafe'")
        assert page.evaluate(held) == ["who=cafe", 1]
    other = a_business("garage")
    with scope(business=other), browsing(a_connection(other, site.url), purpose="Look") as run:
        assert run.tabs.open("Odoo", f"{site.url}/form").evaluate(held) == ["", 0]


def test_a_failed_run_cannot_save_its_form_on_the_way_out(connection, site):
    site.pages["/draft"] = "<script>onpagehide = () => navigator.sendBeacon('/autosave')</script>"
    with browsing(connection, purpose="Look") as run:
        run.tabs.open("Odoo", f"{site.url}/draft")
    with pytest.raises(ZeroDivisionError), browsing(connection, purpose="Enter"):
        raise ZeroDivisionError
    with browsing(connection, purpose="Look") as run:
        assert run.tabs.names == []
        run.tabs.open("Odoo", f"{site.url}/form")
    assert "/autosave" not in site.visits


def test_a_question_that_nobody_answers_ends_the_run(connection):
    with pytest.raises(Unanswered), browsing(connection, purpose="Sign in") as run:
        run.ask("Enter the code.", patience=dt.timedelta(milliseconds=50))
    run = Run.objects.get()
    assert (run.state, run.question) == ("failed", "")
    assert run.error.endswith("It had asked: Enter the code.")


def test_a_page_that_never_answers_fails_its_run_even_before_a_step(connection, site, monkeypatch):
    def attempt():
        with browsing(connection, purpose="Sync") as run:
            page = run.tabs.open("Odoo", f"{site.url}/form")
            monkeypatch.setattr(thread, "LONGEST_CALL", 0.05)
            page.evaluate("new Promise(() => {})")

    with pytest.raises(Error):
        attempt()
    assert Run.objects.get().error == "The page stopped answering."


def test_a_question_ends_with_its_connection(connection):
    with pytest.raises(Aborted), browsing(connection, purpose="Sign in") as run:
        run.ask("Enter the code.", until=lambda: connection.store(state="ended"))


def test_a_question_lapses_when_what_it_waited_for_comes_about(connection):
    with browsing(connection, purpose="Sign in") as run:
        run.ask("Approve it on your phone.", until=lambda: Run.objects.get().question)
    assert (Run.objects.get().state, Run.objects.get().question, run.takeovers) == ("done", "", 0)


class TestSavedSignIns:
    @pytest.fixture
    def visit(self, connection, site):
        """A run in a cold browser. Returns whether it had to sign in, and its local storage."""
        site.accepted = "session=first-secret"
        site.pages["/me"] = lambda request: (200, {}, request.headers.get("Cookie", "").encode())

        def visit():
            entered = []
            wait_for(CHROMIUM._clear_away(next(reversed(CHROMIUM._idle), None)))
            with browsing(connection, purpose="Sync") as run:
                page = run.tabs.open("Odoo", f"{site.url}/form")

                def enter():
                    # An open page hears of a change to its storage a moment later.
                    page.wait_for_function("!document.cookie && !localStorage.length")
                    entered.append("afresh")
                    page.evaluate("c => { document.cookie = localStorage.c = c }", site.accepted)

                def check():
                    return page.evaluate("fetch('/me').then(r => r.text())") == site.accepted

                run.sign_in(check=check, enter=enter)
                page.wait_for_function("c => localStorage.c === c", arg=site.accepted)
            return entered

        return visit

    def test_a_sign_in_is_kept_encrypted_and_serves_the_next_browser(self, visit):
        assert (visit(), visit()) == (["afresh"], [])
        assert "first-secret" in SavedSignIn.objects.get().state
        with database.cursor() as cursor:
            cursor.execute("SELECT state FROM automation_savedsignin")
            assert "first-secret" not in cursor.fetchone()[0]

    def test_a_dead_one_is_discarded_and_reported(self, visit, site):
        visit()
        site.accepted = "session=second-secret"
        assert visit() == ["afresh"]
        assert "first-secret" not in SavedSignIn.objects.get().state
        assert Step.objects.get().title == "Discard the saved sign-in"
        assert AuditEvent.objects.filter(action="discarded an expired sign-in to").count() == 1

    def test_it_does_not_outlive_its_login_or_its_connection(self, visit, connection, owner):
        visit()
        connection.store(login="someone else")
        assert visit() == ["afresh"]
        connections.disconnect(connection, by=owner)
        assert not SavedSignIn.objects.exists()


def test_the_browser_closes_when_idle_and_its_absence_is_explained(
    connection, site, monkeypatch, settings
):
    with browsing(connection, purpose="Look"):
        monkeypatch.setattr(chromium, "IDLE_SECONDS", 0)
        wait_for(CHROMIUM.close_if_idle())
        assert CHROMIUM.is_running
    wait_until(lambda: not CHROMIUM.is_running)

    settings.CHROMIUM = "/nowhere/chromium"
    with pytest.raises(NoBrowser, match="has no Chromium"), browsing(connection, purpose="Look"):
        pass


def test_a_browser_that_died_is_replaced(connection, site):
    with browsing(connection, purpose="Look") as run:
        page = run.tabs.open("Odoo", f"{site.url}/form")
        page.context.browser.close()
        with pytest.raises(Error):
            page.title()
    with browsing(connection, purpose="Look") as run:
        assert run.tabs.open("Odoo", f"{site.url}/form").get_by_role("button").count() == 1


@pytest.mark.parametrize(
    ("user", "setting", "expected"), [(1000, True, True), (0, True, False), (1000, False, False)]
)
def test_the_sandbox_is_off_only_for_root_or_by_choice(
    settings, monkeypatch, user, setting, expected
):
    settings.CHROMIUM_SANDBOX = setting
    monkeypatch.setattr(os, "geteuid", lambda: user)
    assert chromium.is_sandboxed() is expected
