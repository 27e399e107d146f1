import datetime as dt

import pytest
from playwright.sync_api import expect

from invoices import generator
from tests.browsing import Client, invited
from tests.installation import wait_until
from tests.making import a_reading


@pytest.fixture(scope="module")
def session(chromium, live):
    with chromium.new_context() as context:
        context.new_page().goto(live.sign_in_link())
        return context.cookies()


@pytest.fixture
def page(page, session):
    page.context.add_cookies(session)
    return page


def due(day):
    return {"due_date": dt.date(2026, 4, day)}


def test_a_mixed_queue_is_cleared_by_keyboard_alone(live, page):
    shop = Client(live, "keys")
    first = a_reading("2 mops at 6.00", supplier="Alder Cleaning Ltd", **due(1))
    clean = shop.send(first, account="6140")
    copy = shop.send(first)
    uncoded = shop.send(a_reading("5 planks at 9.00", supplier="Birch Timber Ltd", **due(2)))
    doubtful = shop.send(
        a_reading("1 sign at 80.00", supplier="Cedar Signs Ltd", **due(3)), account="6000"
    )
    heading, press = page.get_by_role("heading", level=1), page.keyboard.press

    page.goto("/?client=keys")
    press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Search")
    press("Escape")
    press("/")
    page.keyboard.type("planks")
    expect(page.locator("[data-bill]")).to_have_count(1)
    press("Control+a")
    press("Backspace")
    expect(page.locator("[data-bill]")).to_have_count(4)
    press("Escape")
    for key in "kkk":
        press(key)
    press("Enter")

    expect(page.get_by_role("link", name="Its twin", exact=True)).to_be_visible()
    page.wait_for_load_state()
    press("r")
    expect(page.locator("#bill")).to_have_attribute("data-address", f"/b/keys/bills/{clean['id']}/")
    press("j")
    expect(heading).to_contain_text("Birch")
    press("k")
    expect(heading).to_contain_text("Alder")
    press("a")

    expect(heading).to_contain_text("Birch")
    press("e")
    while not page.evaluate("document.activeElement.dataset.name === 'account_id'"):
        press("Tab")
    page.keyboard.type("materials")
    press("Control+Enter")
    expect(page.locator(".posting")).to_contain_text("5010 Materials")
    expect(page.get_by_role("button", name="Approve")).to_be_enabled()
    press("a")

    expect(heading).to_contain_text("Cedar")
    expect(page.get_by_text("You approved Birch")).to_be_visible()
    press("r")
    expect(page.get_by_text("You rejected Cedar")).to_be_visible()
    expect(page.get_by_role("button", name="Take back")).to_be_visible()
    press("z")
    expect(page.get_by_role("button", name="Approve")).to_be_enabled()
    press("a")
    expect(page.get_by_text("That was the last one")).to_be_visible()
    press("q")
    expect(page.locator("[data-bill]")).to_have_count(0)

    def states():
        return [shop.bill(each["id"])["state"] for each in (clean, copy, uncoded, doubtful)]

    wait_until(lambda: states() == ["published", "rejected", "published", "published"])


def test_a_list_that_refreshes_while_a_link_is_pressed_keeps_the_click(live, page):
    shop = Client(live, "press")
    bill = shop.send(a_reading())
    page.goto("/?client=press")
    page.locator(".row-link").hover()
    page.mouse.down()
    for _ in range(2):  # The second is fetched only once the first has been dealt with.
        with page.expect_response("**/?client=press"):
            page.evaluate("document.body.dispatchEvent(new Event('live:bills'))")
    page.mouse.up()
    expect(page.locator("#bill")).to_have_attribute("data-address", f"/b/press/bills/{bill['id']}/")


def test_fields_are_filled_from_the_page_and_the_grid_keeps_count(live, page):
    shop = Client(live, "grid")
    page.goto(
        shop.page_of(shop.send(a_reading("10 bolts at 2.00", "4 nuts at 1.50"), account="5010"))
    )

    def click_where_it_was_read(read, into):
        page.get_by_label(read, exact=True).focus()
        box = page.locator(".lit").bounding_box()
        page.get_by_label(into, exact=True).focus()
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        return expect(page.get_by_label(into, exact=True))

    click_where_it_was_read("Date", "Due date").to_have_value("2026-03-14")
    click_where_it_was_read("Total", "Rounding").to_have_value("31.20")
    expect(page.locator("[data-sum]")).to_contain_text("31.20 over the total")
    page.get_by_label("Rounding").fill("")

    nets = page.get_by_label("Net", exact=True)
    page.get_by_label("Split this line").first.click()
    page.keyboard.type("5")
    expect(nets.nth(1)).to_have_value("15.00")
    page.get_by_label("Account", exact=True).first.fill("packag")
    page.get_by_role("button", name="Merge by account").click()
    expect(nets.nth(1)).to_have_value("21.00")
    expect(page.locator("[data-sum]")).to_contain_text("make the total")

    page.get_by_role("button", name="Save and check").click()
    expect(page.locator(".posting tbody tr")).to_contain_text(["5040 Packaging", "5010 Materials"])


def test_two_reviewers_see_each_other_and_the_second_keeps_their_edits(live, page):
    shop = Client(live, "pair")
    bill = shop.send(a_reading(), account="5010")
    with invited(page, "reviewer", shop) as second:
        for tab in (page, second):
            tab.goto(shop.page_of(bill))
        expect(page.locator("[data-presence]")).to_contain_text("reviewer@pair.example")
        expect(second.locator("[data-presence]")).to_contain_text("owner@")

        second.get_by_label("Order", exact=True).fill("MY-EDIT")
        page.keyboard.press("a")
        expect(second.locator("[data-overtaken]")).to_be_visible()
        second.get_by_role("button", name="Reject").click()
        expect(second.locator("#messages")).to_contain_text("Its state is")
        second.keyboard.press("Control+Enter")
        expect(second.get_by_text("Your entries are kept below")).to_be_visible()
        expect(second.get_by_label("Order", exact=True)).to_have_value("MY-EDIT")
    expect(page.locator("[data-presence]")).to_be_hidden()
    assert shop.bill(bill["id"])["state"] in {"approved", "published"}


def test_a_client_on_a_phone_sends_a_receipt_and_answers_a_question(live, page):
    shop = Client(live, "phone")
    page.goto(shop.page_of(shop.send(a_reading(), account="5010")))
    page.get_by_label("A note or a question").fill("Which job were these for?")
    page.get_by_role("button", name="Ask the client").click()
    expect(page.get_by_text("No answer yet")).to_be_visible()
    address = page.url

    with invited(page, "client", shop, viewport={"width": 390, "height": 800}) as phone:
        page.goto(address)
        photo = generator.photo(a_reading("2 teas at 1.50", supplier="Quayside Stores"), seed=1)
        file = {"name": "photo.jpg", "mimeType": "image/jpeg", "buffer": photo}
        phone.get_by_label("Photograph a receipt").set_input_files(file)
        expect(phone.get_by_text("With your bookkeeper")).to_have_count(2)
        assert phone.evaluate("document.documentElement.scrollWidth") <= 390
        phone.get_by_label("Which job were these for?").fill("The new counter")
        phone.get_by_role("button", name="Send").click()
        assert phone.goto(address).status == 403
    expect(page.locator("[data-notes]")).to_contain_text("The new counter")


def test_an_auditor_reads_everything_and_changes_nothing(live, page):
    shop = Client(live, "audit")
    bill = shop.send(a_reading(), account="5010")
    with invited(page, "auditor", shop) as auditor:
        auditor.keyboard.press("Enter")
        expect(auditor.get_by_label("Total", exact=True)).to_be_disabled()
        auditor.keyboard.press("a")
        expect(auditor.get_by_role("button", name="Approve")).to_have_count(0)

        auditor.goto("/b/audit/pack/")
        auditor.get_by_label("From").fill("2026-01-01")
        auditor.get_by_label("To", exact=True).fill("2026-12-31")
        with auditor.expect_download() as download:
            auditor.get_by_role("button", name="Download").click()
        assert download.value.path().read_bytes().startswith(b"PK")
    assert shop.bill(bill["id"])["state"] == "needs_review"
