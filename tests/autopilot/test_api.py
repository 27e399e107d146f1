import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from invoices import generator
from invoices.reading import limits
from tests.making import a_bill, a_business, a_reading, published, run_jobs, settled

CAFE = "/api/v1/businesses/cafe"


def upload(api, data, name="bill.pdf"):
    return api.post(f"{CAFE}/documents/", {"file": SimpleUploadedFile(name, data)}, "multipart")


def results(api, route):
    return api.get(f"{CAFE}/{route}/").json()["results"]


def test_a_bill_goes_from_upload_to_export(business, api):
    data = generator.pdf(a_reading("10 bolts at 2.00", number="INV-77"), seed=3)
    response = upload(api, data)
    assert response.status_code == 202
    run_jobs()

    (bill,) = results(api, "bills")
    assert results(api, "documents")[0]["bills"] == [bill["id"]]
    assert (bill["number"], bill["total"], bill["state"]) == ("INV-77", "24.00", "needs_review")
    assert api.get(f"{CAFE}/documents/{response.json()['id']}/original/").getvalue() == data

    url = f"{CAFE}/bills/{bill['id']}/"
    coding = {
        "account": results(api, "accounts")[0]["id"],
        "tax_code": results(api, "tax-codes")[0]["id"],
    }
    changes = {"date": "2026-03-14", "lines": [line | coding for line in bill["lines"]]}
    assert api.patch(url, changes).status_code == 200
    run_jobs()
    assert api.post(f"{url}verdict/", {"verdict": "approve"}).json()["state"] == "approved"
    assert api.post(f"{url}verdict/", {"verdict": "reject"}).status_code == 409
    run_jobs(delayed=True)

    assert api.post(f"{CAFE}/exports/").json()["bills"] == [bill["id"]]
    assert api.get(f"{CAFE}/exports/1/xero/").getvalue().startswith(b"PK")
    assert "exported" in [event["action"] for event in results(api, "trail")]


def test_a_stale_verdict_is_a_409_and_an_uncoded_approval_a_422(business, api):
    bill = a_bill(business)
    url = f"{CAFE}/bills/{bill.pk}/"
    api.patch(url, {"lines": [{"description": "bolts", "net": "20.00"}], "total": "99"})
    run_jobs()

    assert api.post(f"{url}verdict/", {"verdict": "reject", "revision": 1}).status_code == 409
    assert api.post(f"{url}verdict/", {"verdict": "approve"}).status_code == 422
    assert "totals_mismatch" in [each["code"] for each in api.get(url).json()["findings"]]


def test_a_line_cannot_be_coded_to_another_businesss_account(business, api):
    a_business("garage")
    theirs = api.get("/api/v1/businesses/garage/accounts/").json()["results"][0]["id"]
    lines = [{"net": "20.00", "account": theirs}]
    assert api.patch(f"{CAFE}/bills/{a_bill(business).pk}/", {"lines": lines}).status_code == 422


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda pdf: b"", "empty"),
        (lambda pdf: pdf[:300], "damaged|cut short"),
        (lambda pdf: pdf.ljust(limits.FILE_BYTES + 1), "50 MB"),
    ],
)
def test_a_bad_file_is_listed_with_its_reason_and_the_next_is_read(business, api, damage, reason):
    pdf = generator.pdf(a_reading(), seed=3)
    assert [upload(api, data).status_code for data in (damage(pdf), pdf)] == [202, 202]
    run_jobs()

    bad, good = results(api, "documents")
    assert (bad["state"], good["state"]) == ("failed", "read")
    assert any(words in bad["reason"] for words in reason.split("|"))


def test_the_openapi_page_describes_the_routes(api, capsys):
    schema = api.get("/api/v1/schema/?format=json").json()
    assert "/api/v1/businesses/{business}/bills/{id}/verdict/" in schema["paths"]
    assert api.get("/api/v1/").status_code == 200
    assert capsys.readouterr().err == ""


def test_a_published_bill_is_corrected_after_a_preview(business, api, owner):
    bill = published(a_bill(business, number="B1"), by=owner)
    route, change = f"{CAFE}/bills/{bill.pk}/correction/", {"number": "B2", "note": "A slip."}

    steps = api.post(route, change | {"preview": True}).json()["steps"]
    assert ("numbered B2" in steps[0], settled(bill).number) == (True, "B1")

    assert api.post(route, change).json()["steps"] == steps
    assert settled(bill).number == "B2"
    assert api.post(route, {"number": "B3", "revision": 1}).status_code == 409
    assert api.post(f"{CAFE}/bills/{a_bill(business).pk}/correction/", change).status_code == 409


def test_a_bill_is_disputed_for_a_reason(business, api):
    route = f"{CAFE}/bills/{a_bill(business).pk}/dispute/"
    assert api.post(route, {"disputed": True}).status_code == 422
    assert api.post(route, {"disputed": True, "reason": "Short."}).json()["disputed"]
    assert not api.post(route, {"disputed": False}).json()["disputed"]
