"""What goes wrong midway, on the small ledger."""

import pytest

from automation.browser.session import Session
from automation.browser.stops import Aborted
from automation.models import Run
from tests.automation.browser.making import (
    FLOUR,
    answering,
    before_each_step,
    each_with_a_death,
    entered_despite,
    kill_browser,
    kill_worker,
    signed_in,
    titles,
)
from tests.automation.browser.small_ledger import pages
from tests.automation.making import entry_of, ready, remedy, sent

pytestmark = pytest.mark.browser


@pytest.fixture
def ledger(small, web):
    return signed_in(small, web)


def once(ledger, request, trouble):
    troubles = [trouble]
    ledger.trouble = lambda *sent: troubles.pop() if sent == request and troubles else None


def test_a_form_that_redraws_itself_a_dialog_and_a_lapsed_sign_in_are_got_past(
    ledger, business, owner
):
    ledger.rerenders, ledger.dialog = True, "Try our new reports"
    once(ledger, ("GET", "/bills/new"), "expire")

    bill = sent(business, by=owner, supplier=FLOUR)

    assert (bill.state, entry_of(bill).differences) == ("published", [])
    assert {"Close a dialog", "Discard the saved sign-in"} <= set(titles())
    assert (len(ledger.books.bills), ledger.sign_ins) == (1, 2)


@pytest.mark.parametrize("trouble", ["lost", pytest.param("expire", marks=pytest.mark.simulation)])
def test_whatever_becomes_of_confirm_there_is_one_bill(ledger, business, owner, trouble):
    once(ledger, ("POST", "/bills"), trouble)
    bill = sent(business, by=owner, supplier=FLOUR)
    assert (bill.state, len(ledger.books.bills)) == ("published", 1)
    assert ledger.requests.count(("POST", "/bills")) == {"lost": 1, "expire": 2}[trouble]


def test_a_screenshot_that_disagrees_is_asked_about_and_a_wrong_value_is_never_confirmed(
    ledger, business, owner, web, monkeypatch
):
    ledger.misprint = "7.00"
    questions = answering(monkeypatch, lambda page: page.fill("[name=quantity]", "11"))

    bill = sent(business, "10 bolts at 2.00", by=owner, supplier=FLOUR)

    assert questions[0].startswith("Unit price on line 1 holds “2.00”, but on screen reads “7.00”.")
    assert "Quantity on line 1 holds “11”, not “10”." in entry_of(bill).error
    assert (bill.state, ledger.books.bills) == ("publish_failed", {})

    answering(monkeypatch, lambda page: None)
    remedy(web, bill, "retry")
    assert (bill.state, len(ledger.books.bills)) == ("published", 1)


def test_a_page_that_is_not_understood_is_a_failure_with_its_screenshot(
    ledger, business, owner, monkeypatch
):
    monkeypatch.setattr(
        pages, "bill_form", lambda *_: "<p>Bills have moved.</p><button>Pay</button>"
    )

    bill = sent(business, by=owner, supplier=FLOUR)

    assert entry_of(bill).error.startswith("The agent did not understand Small Ledger's page.")
    run = Run.objects.get(bill=bill)
    assert (run.state, run.screenshot.read(2)) == ("failed", b"\xff\xd8")
    assert (entry_of(bill).can_go_back, ("POST", "/bills") in ledger.requests) == (True, False)


def test_a_form_is_not_saved_once_it_is_handed_back_elsewhere_or_the_ledger_is_disconnected(
    ledger, business, owner, web, monkeypatch
):
    def wander(page):
        monkeypatch.setattr(Session, "takeovers", 1)
        page.goto(f"{ledger.url}/credit-notes/new")

    ledger.misprint, _ = "7.00", answering(monkeypatch, wander)
    bill = sent(business, by=owner, supplier=FLOUR)
    assert "handed back at another page" in entry_of(bill).error

    answering(monkeypatch, lambda page: web.post("/b/cafe/ledger/disconnect/"))
    remedy(web, bill, "retry")
    assert (bill.state, ledger.books.bills) == ("publish_failed", {})


@pytest.mark.simulation
def test_a_sign_in_page_that_is_down_for_a_while_signs_nobody_out(ledger, business, owner):
    ledger.expire_sessions()
    troubles = ["down"] * 3
    ledger.trouble = lambda _, path: troubles.pop() if path == "/login" and troubles else None
    assert (sent(business, by=owner, supplier=FLOUR).state, troubles) == ("published", [])


@pytest.mark.simulation
def test_an_aborted_run_is_not_tried_again_by_itself(ledger, business, owner, monkeypatch):
    def abort(session, title):
        if title.startswith("Fill in Invoice number"):
            raise Aborted("Ann stopped the browser.")

    before_each_step(monkeypatch, abort)
    bill = sent(business, by=owner, supplier=FLOUR)

    assert (entry_of(bill).error, ledger.books.bills) == ("Ann stopped the browser.", {})
    assert Run.objects.get(bill=bill).state == "aborted"


@pytest.mark.simulation
def test_a_browser_that_is_killed_at_confirm_leaves_one_bill(ledger, business, owner, monkeypatch):
    bill = ready(business, by=owner, supplier=FLOUR)
    assert entered_despite(
        kill_browser, monkeypatch, bill, by=owner, at=lambda _, x: "Confirm" in x
    )
    assert (bill.state, len(ledger.books.bills)) == ("published", 1)


@pytest.mark.simulation
@pytest.mark.parametrize("kill", [kill_browser, kill_worker])
def test_a_death_at_any_step_leaves_one_bill(ledger, business, owner, monkeypatch, kill):
    def a_bill(number):
        return ready(business, f"{number} bolts at 2.00", by=owner, supplier=FLOUR)

    bills = list(each_with_a_death(kill, monkeypatch, a_bill, by=owner))

    assert len(bills) > 12
    assert [each.number for each in ledger.books.bills.values()] == [x.number for x in bills]
    assert {each.state for each in bills} == {"published"}
