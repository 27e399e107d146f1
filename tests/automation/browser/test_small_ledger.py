from decimal import Decimal

import pytest
from playwright.sync_api import expect

from tests.automation.browser.small_ledger.server import EMAIL, PASSWORD, SmallLedger


@pytest.fixture
def signing_in(chromium):
    with SmallLedger.running() as ledger, chromium.new_context(base_url=ledger.url) as context:
        ledger.code = "135790"
        page = context.new_page()
        page.goto("/")
        page.fill("#email", EMAIL)
        page.fill("#password", PASSWORD)
        page.click("#sign-in")
        page.fill("#code", ledger.code)
        page.click("#verify")
        page.wait_for_url("**/bills")
        yield ledger, page


def test_a_person_can_enter_a_credit_note_with_its_file(signing_in):
    ledger, page = signing_in
    ledger.dialog = "What's new"
    page.click("#new-credit")
    page.select_option("#supplier", label="Northern Power")
    page.get_by_role("button", name="Close").click()
    page.fill("#number", "CN-7 <é>")
    page.fill("#date", "2026-02-03")
    page.click("#add-line")
    page.select_option("[name=account]", "445")
    page.fill("[name=quantity]", "3")
    page.fill("[name=unit_price]", "10.10")
    page.select_option("[name=tax_code]", "RED")
    expect(page.locator("#total")).to_have_text("31.82")
    page.set_input_files("#file", {"name": "a.pdf", "mimeType": "a/b", "buffer": b"\xff\r\n\0"})
    page.click("#confirm")
    page.wait_for_url("**/bills/1")
    bill = ledger.books.bills["1"]
    assert (bill.kind, bill.number, bill.total) == ("Credit note", "CN-7 <é>", Decimal("31.82"))
    assert bill.files == {"a.pdf": b"\xff\r\n\0"}


def test_a_cookie_without_its_local_storage_is_signed_out(signing_in):
    ledger, page = signing_in
    page.evaluate("localStorage.clear()")
    page.goto("/orders", wait_until="commit")
    page.wait_for_url("**/login")
    assert not ledger.sessions
