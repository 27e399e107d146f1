from decimal import Decimal

import pytest

from invoices.intake.splitting import current_bills, pages_of
from invoices.models import Document
from tests.invoices.reading.papers import HEADER, TABLE, a_pdf, a_picture, draw, saved
from tests.making import a_business, a_document, published, run_jobs


def an_invoice_numbered(number):
    def page(canvas):
        draw(canvas, header=[text.replace("2041", number) for text in HEADER])
        canvas.showPage()

    return page


@pytest.fixture
def batch(business):
    return a_document(business, a_pdf(*map(an_invoice_numbered, ["2041", "2042", "2043"])))


def split(web, document, *starts):
    page = web.post(f"/b/cafe/documents/{document.pk}/split/", {"start": starts}, follow=True).text
    run_jobs()
    return page


def layout(document):
    return sorted(map(pages_of, current_bills(document)))


def test_a_reviewer_merges_pages_and_splits_them_again(batch, web):
    first = current_bills(batch)[0]
    assert layout(batch) == [[1], [2], [3]]
    split(web, batch, 2)
    assert layout(batch) == [[1], [2, 3]]
    split(web, batch, 2, 3)
    assert [bill.number for bill in current_bills(batch)] == ["HT-2041", "HT-2042", "HT-2043"]
    assert current_bills(batch)[0] == first
    assert [bill.reading.sure for bill in current_bills(batch)] == [True, False, False]
    assert web.get(f"/b/cafe/documents/{batch.pk}/pages/3/").status_code == 200


def test_an_approved_bills_pages_stay_as_they_are(batch, web, owner):
    published(current_bills(batch)[2], by=owner)
    assert "already approved" in split(web, batch)
    assert layout(batch) == [[1], [2], [3]]
    split(web, batch, 3)
    assert layout(batch) == [[1, 2], [3]]


def test_a_second_click_does_not_split_twice(batch, web):
    web.post(f"/b/cafe/documents/{batch.pk}/split/")
    assert "still being read" in split(web, batch)
    assert "split already" in split(web, batch)
    assert layout(batch) == [[1, 2, 3]]


def test_two_files_of_one_bill_are_merged(business, web):
    front = a_document(business, a_pdf(lambda canvas: draw(canvas, table=TABLE[:3])))
    back = a_pdf(lambda canvas: draw(canvas, header=["Page 2 of 2"], table=TABLE[3:]))
    back = a_document(business, saved(a_picture(back), "PNG"), "back.png")
    assert "back.png" in web.get(f"/b/cafe/documents/{front.pk}/split/").text

    web.post(f"/b/cafe/documents/{front.pk}/merge/", {"other": back.pk})
    run_jobs()
    (bill,) = current_bills(Document.objects.latest("pk"))
    assert (bill.number, bill.total, pages_of(bill)) == ("HT-2041", Decimal("180.00"), [1, 2])
    assert current_bills(front) == current_bills(back) == []


def test_another_businesss_document_cannot_be_merged_in(batch, web):
    theirs = a_document(a_business("garage"), a_pdf())
    web.post(f"/b/cafe/documents/{batch.pk}/merge/", {"other": theirs.pk})
    assert Document.objects.get() == batch


def test_the_api_splits_and_merges_too(business, batch, api):
    route = f"/api/v1/businesses/cafe/documents/{batch.pk}"
    assert api.post(f"{route}/split/", {"starts": [9]}).status_code == 422
    assert api.post(f"{route}/split/", {"starts": [3]}).json()["state"] == "received"
    run_jobs()
    assert layout(batch) == [[1, 2], [3]]

    back = a_document(business, a_pdf())
    assert api.post(f"{route}/merge/", {"document": back.pk + 1}).status_code == 404
    merged = api.post(f"{route}/merge/", {"document": back.pk}).json()
    run_jobs()
    assert layout(Document.objects.get(pk=merged["id"])) == [[1, 2, 3, 4]]
