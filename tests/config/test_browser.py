from playwright.sync_api import expect

from tenants.outages import Outage
from tests.browsing import Client
from tests.making import a_reading


def test_the_sign_in_link_opens_the_firm_in_a_browser(live, page):
    page.goto(live.sign_in_link())
    expect(page.locator("body")).to_contain_text("owner@localhost")
    assert "/accounts/" not in page.url


def test_a_full_disk_is_named_when_a_bill_a_note_or_a_file_is_sent_from_a_page(live, page):
    def refuse(route):
        if route.request.method != "POST":
            return route.fallback()
        return route.fulfill(status=507, json={"detail": Outage.FULL.sentence})

    client = Client(live, "no-room")
    bill = client.send(a_reading())
    page.goto(live.sign_in_link())
    page.route("**/b/no-room/**", refuse)

    page.goto(client.page_of(bill))
    page.get_by_label("Number", exact=True).fill("INV-1A")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#messages")).to_contain_text("disk is full")
    expect(page.get_by_label("Number", exact=True)).to_have_value("INV-1A")

    page.locator("#messages").evaluate("messages => messages.replaceChildren()")
    page.locator("[data-notes] textarea").fill("Ask about this.")
    page.locator("[data-notes] form button").first.click()
    expect(page.locator("#messages")).to_contain_text("disk is full")

    page.on("dialog", lambda leaving: leaving.accept())
    page.goto("/b/no-room/")
    file = {"name": "late.pdf", "mimeType": "application/pdf", "buffer": b"%PDF"}
    page.locator("input[type=file]").set_input_files(file)
    expect(page.locator("output")).to_contain_text("late.pdf. The server's disk is full")
