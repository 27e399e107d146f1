"""A reviewer in Chromium, the web server, and a run in a third process."""

import re
from secrets import token_hex

from playwright.sync_api import expect

from tests.automation.browser import elsewhere
from tests.automation.browser.small_ledger.server import EMAIL, PASSWORD, SmallLedger
from tests.browsing import Client
from tests.installation import wait_until
from tests.making import a_reading
from tests.test_every_page import faults_of

IS_DRAWN = """() => {
    const pen = document.querySelector('.screen canvas').getContext('2d');
    return pen.getImageData(9, 9, 1, 1).data[3] > 0;
}"""


def place_of_the_code_field(page, ledger):
    """As shares of the screen, from the same page in a tab of the same size."""
    tab = page.context.new_page()
    tab.set_viewport_size({"width": 1280, "height": 800})
    tab.goto(f"{ledger.url}/login")
    tab.get_by_label("Email").fill(EMAIL)
    tab.get_by_label("Password").fill(PASSWORD)
    tab.get_by_role("button", name="Sign in").click()
    box = tab.get_by_label("Code").bounding_box()
    tab.close()
    return (box["x"] + box["width"] / 2) / 1280, (box["y"] + box["height"] / 2) / 800


def test_a_reviewer_watches_a_run_takes_it_over_and_replays_its_failure(live, page):
    client = Client(live, f"watched-{token_hex(4)}")
    bill = client.send(a_reading())
    page.context.set_default_timeout(120_000)
    page.goto(live.sign_in_link())
    page.goto(client.page_of(bill))
    screen, errand = page.locator("#execute .screen"), elsewhere.sign_in_and_begin_a_bill
    expect(screen).to_be_hidden()

    with (
        SmallLedger.running() as ledger,
        elsewhere.running(live, errand, client.slug, ledger.url, bill["id"]) as worker,
    ):
        ledger.code = "ra 4821"  # On the bill's page, r rejects and a approves.
        across, down = place_of_the_code_field(page, ledger)
        expect(screen.get_by_role("alert")).to_contain_text("wants a code", timeout=180_000)
        expect(page.locator(".run")).to_contain_text("Needs a person")
        wait_until(lambda: page.evaluate(IS_DRAWN))
        screen.get_by_role("button", name="Take over").click()
        expect(screen.get_by_role("status")).to_have_text("You have control")
        size = (canvas := screen.locator("canvas")).bounding_box()
        canvas.click(position={"x": across * size["width"], "y": down * size["height"]})
        page.keyboard.type(f"{ledger.code}9")
        page.keyboard.press("Backspace")
        page.keyboard.press("Enter")
        screen.get_by_role("button", name="Hand back").click()

        expect(screen.locator("[data-element]")).to_have_text('field "Invoice number"')
        expect(screen.locator(".facts")).to_contain_text(re.compile(r"its label \d+% sure"))
        expect(screen.locator("[data-following]")).to_have_text("Confirm")
        expect(screen.locator("[data-outline]")).to_be_visible()
        expect(screen.locator(".screen-tab")).to_have_text(["Ledger", "Orders"])
        expect(screen.locator("[data-progress]")).to_have_text("Ledger6 of 7Orders1 of 1")
        assert faults_of(page) == []
        log, _ = worker.communicate("\n", timeout=120)

    expect(screen.get_by_role("status")).to_have_text("Failed")
    expect(screen.locator("[data-error]")).to_contain_text("Levitate")
    assert "Levitate" in log
    assert PASSWORD not in log
    assert client.bill(bill["id"])["state"] == bill["state"]

    page.reload()
    expect(page.locator("#execute")).to_contain_text("Took over the browser for")
    page.goto(page.locator(".run").get_attribute("href"))
    page.get_by_role("button", name="Enter the password").click()
    expect(page.locator("[data-element]")).to_have_text('field "Password"')
    page.get_by_role("button", name="Next step").click()
    expect(page.locator("[data-title]")).to_have_text("Sign in")
    assert page.evaluate(IS_DRAWN)
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert faults_of(page) == []
