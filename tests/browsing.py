"""Sets up and drives a real `ledgerlane up`, for the tests in Chromium."""

import re
import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from invoices import generator
from tests.installation import wait_until

expect.set_options(timeout=60_000)


@contextmanager
def launched():
    path = shutil.which("chromium")
    assert path, "There is no chromium on PATH. `make test` fetches one."
    offline = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=offline)


class Client:
    """A business of the running installation, worked through the API."""

    def __init__(self, live, slug, country="GB", currency="GBP"):
        details = {"name": slug.title(), "slug": slug, "country": country, "currency": currency}
        live.api.post("businesses/", json=details).raise_for_status()
        self.api, self.slug, self.base = live.api, slug, f"businesses/{slug}"

    def listed(self, route):
        return self.api.get(f"{self.base}/{route}/?limit=1000").json()["results"]

    def bill(self, pk):
        return self.api.get(f"{self.base}/bills/{pk}/").json()

    def send(self, reading, *, account=None):
        """Uploads it as a PDF, codes it if told how, and returns the bill once it is checked."""
        file = {"file": ("bill.pdf", generator.pdf(reading, seed=2))}
        pk = self.api.post(f"{self.base}/documents/", files=file).json()["id"]
        (pk,) = wait_until(lambda: self.api.get(f"{self.base}/documents/{pk}/").json()["bills"])
        wait_until(lambda: self.bill(pk)["state"] != "checking")
        if account:
            coding = {
                "account": self.id_of("accounts", account),
                "tax_code": self.id_of("tax-codes", "STD"),
            }
            lines = [line | coding for line in self.bill(pk)["lines"]]
            self.api.patch(f"{self.base}/bills/{pk}/", json={"lines": lines}).raise_for_status()
            wait_until(lambda: self.bill(pk)["state"] != "checking")
        return self.bill(pk)

    def id_of(self, route, code):
        return next(each["id"] for each in self.listed(route) if each["code"] == code)

    def page_of(self, bill):
        return f"/b/{self.slug}/bills/{bill['id']}/?client={self.slug}"


@contextmanager
def invited(owners_page, role, business, **options):
    """Invites a member, who chooses a password in a browser of their own. Yields their tab."""
    owners_page.goto("/members/invite/")
    owners_page.get_by_label("Email").fill(f"{role}@{business.slug}.example")
    owners_page.get_by_label("Role").select_option(role)
    owners_page.get_by_label(business.slug.title(), exact=True).check()
    owners_page.get_by_role("button", name="Send invitation").click()
    link = owners_page.locator("code").inner_text()
    base = re.match(r"http://[^/]+", link)[0]
    with owners_page.context.browser.new_context(base_url=base, **options) as context:
        tab = context.new_page()
        tab.goto(link)
        for field in tab.locator("[type=password]").all():
            field.fill("tall green ledger")
        tab.get_by_role("button", name="Change Password").click()
        tab.goto("/")
        yield tab
