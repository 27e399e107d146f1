from playwright.sync_api import expect

from tests.browsing import Client
from tests.installation import wait_until

FILES = {
    "unpaid": "date,supplier,reference,amount\n2026-03-02,Acme,A-1001,800.00",
    "bank": "date,description,amount\n2026-03-20,ACME A-1001,-400.00\n2026-03-21,ZZ CARS,-17.31\n"
    "2026-03-22,PAYROLL,-900.00",
}


def test_a_reviewer_works_through_the_exceptions_with_the_keyboard(live, page):
    client = Client(live, "payer")
    page.goto(live.sign_in_link())
    page.goto("/b/payer/payments/exceptions/")
    for kind, text in FILES.items():
        live.api.post(f"{client.base}/imports/{kind}/", files={"file": text.encode()})
    expect(page.get_by_text("Unknown", exact=True)).to_have_count(2)

    page.get_by_role("link", name="ACME A-1001").click()
    expect(page.get_by_role("heading", name="Partial payment")).to_be_visible()
    for key, following in (("c", "ZZ CARS"), ("r", "PAYROLL")):
        page.wait_for_load_state()
        page.keyboard.press(key)
        expect(page.get_by_role("heading", name=following)).to_be_visible()
    page.wait_for_load_state()
    page.keyboard.press("x")
    expect(page.get_by_label("Cause")).to_be_focused()
    page.get_by_role("button", name="Not for a supplier").click()
    page.get_by_role("button", name="Set it aside").click()

    expect(page.get_by_text("No exceptions here")).to_be_visible()
    wanted = ["explained", "exception", "not_supplier"]
    wait_until(lambda: sorted(e["state"] for e in client.listed("bank-lines")) == sorted(wanted))
