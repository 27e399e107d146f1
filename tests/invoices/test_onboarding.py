import pytest
from django.urls import reverse
from django_scopes import scope
from playwright.sync_api import expect

from invoices.models import Account, TaxCode
from tenants.models import Business


def test_a_business_added_through_the_api_has_its_countrys_chart(api):
    api.post("/api/v1/businesses/", {"name": "B", "slug": "b", "country": "DE", "currency": "EUR"})
    with scope(business=Business.objects.get(slug="b")):
        assert Account.objects.get(name="Materials").default_tax_code.rate == 19
        assert TaxCode.objects.get(reverse_charge=True).rate == 19


@pytest.mark.parametrize(("registered", "rate"), [("on", 10), ("", 0)])
def test_the_flow_goes_from_the_details_to_the_chart_to_the_history(web, registered, rate):
    details = {"name": "Café Koala", "country": "AU", "tax_registered": registered}
    assert "Use a starting chart" in web.post(reverse("onboard"), details, follow=True).text
    page = web.post(reverse("starting-chart", args=["cafe-koala"]), follow=True)
    assert "Import its purchase history" in page.text
    business = Business.objects.get(slug="cafe-koala", currency="AUD")
    with scope(business=business):
        assert Account.objects.get(name="Materials").default_tax_code.rate == rate


def test_two_businesses_may_share_a_name(web):
    for _ in range(2):
        web.post(reverse("onboard"), {"name": "Twin", "country": "GB"})
    assert {each.slug for each in Business.objects.all()} == {"twin", "twin-2"}


def test_a_bookkeeper_sets_a_business_up_from_its_own_files(live, page):
    def drop(text):
        file = {"name": "table.csv", "mimeType": "text/csv", "buffer": text.encode()}
        page.wait_for_load_state()
        page.locator("input[type=file]").set_input_files(file)

    page.goto(live.sign_in_link())
    page.goto(f"{live.url}/businesses/new/")
    page.get_by_label("Name").fill("Harbour Bakery")
    page.get_by_label("Country").select_option("GB")
    page.get_by_role("button", name="Continue").click()
    drop("Code,Name\n310,Flour\n400,Rent\n")
    page.get_by_role("button", name="Import 2 rows").click()
    page.get_by_role("link", name="Continue").click()
    drop("Paid on;Who;Net;Nominal\n13/01/2026;Mill;1.200,50;310\n")
    expect(page.get_by_role("alert")).to_contain_text("supplier")
    page.get_by_label("Supplier").select_option("Who")
    expect(page.get_by_text("£1,200.50")).to_be_visible()
    page.get_by_role("button", name="Import 1 row").click()
    expect(page.get_by_text("1 bill, 1 new supplier and 0 new accounts")).to_be_visible()
