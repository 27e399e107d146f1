"""The whole path, against a real `ledgerlane up`."""

import csv
import io
import zipfile

from invoices import generator
from tests.browsing import expect
from tests.installation import wait_until
from tests.making import a_reading


def test_a_bookkeeper_goes_from_the_sign_in_link_to_an_exported_bill(live, page):
    page.goto(live.sign_in_link())
    page.goto("/businesses/new/")
    page.get_by_label("Name", exact=True).fill("Corner Bakery")
    page.get_by_label("Country").select_option("GB")
    page.get_by_role("button", name="Continue").click()
    page.get_by_role("button", name="starting chart").click()
    page.goto("/b/corner-bakery/")

    pdf = generator.pdf(a_reading("10 sacks of flour at 12.00", number="INV-501"), seed=2)
    files = [("flour.pdf", pdf), ("nothing.pdf", b"")]
    page.locator("input[type=file]").set_input_files(
        [{"name": name, "mimeType": "application/pdf", "buffer": data} for name, data in files]
    )
    expect(page.get_by_role("row", name="nothing.pdf")).to_contain_text("empty")
    expect(page.get_by_role("row", name="flour.pdf")).to_contain_text("Needs review")

    page.get_by_role("link", name="INV-501").click()
    page.wait_for_load_state()
    page.get_by_label("Total", exact=True).click()
    expect(page.locator(".lit")).to_be_visible()
    page.get_by_label("Number", exact=True).fill("INV-501A")
    page.get_by_label("Tax code", exact=True).fill("STD")
    page.get_by_label("Account", exact=True).fill("Materials")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("button", name="Approve").click()
    expect(page.get_by_text("You approved")).to_be_visible()

    page.goto("/b/corner-bakery/register/")
    page.get_by_role("button", name="Export 1 new entry").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Xero").click()

    text = zipfile.ZipFile(download.value.path()).read("bills.csv").decode()
    (row,) = csv.DictReader(io.StringIO(text))
    expected = {"*InvoiceNumber": "INV-501A", "*AccountCode": "5010", "TaxAmount": "24.00"}
    assert expected.items() <= row.items()


def test_everything_is_still_there_after_a_restart(live):
    details = {"name": "Lasting", "slug": "lasting", "country": "GB", "currency": "GBP"}
    live.api.post("businesses/", json=details).raise_for_status()
    pdf = generator.pdf(a_reading(), seed=2)

    def upload(name):
        return live.api.post("businesses/lasting/documents/", files={"file": (name, pdf)}).json()

    def bills():
        found = live.api.get("businesses/lasting/bills/").json()["results"]
        return [bill for bill in found if bill["state"] != "checking"]

    first = upload("first.pdf")
    before = wait_until(bills)
    upload("unread-when-it-stopped.pdf")
    live.restart()

    wait_until(lambda: len(bills()) == 2)
    assert bills()[0] == before[0]
    assert live.api.get(f"businesses/lasting/documents/{first['id']}/original/").content == pdf
