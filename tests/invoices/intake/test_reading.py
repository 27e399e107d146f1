from dataclasses import replace
from decimal import Decimal

import psycopg
import pytest
from django_scopes import scope

from invoices import bills
from invoices.intake.lessons import teach_from
from invoices.intake.reading import read_stored
from invoices.models import Bill, Document, StoredLesson
from tenants.jobs import Later
from tests.invoices.reading.papers import (
    HEADER,
    a_pdf,
    a_web_page,
    a_zip,
    an_einvoice,
    an_email,
    draw,
)
from tests.making import a_bill, a_business, a_document, codes, edited, published, run_jobs, settled
from tests.services import a_model


def test_each_file_of_an_emailed_archive_ends_in_a_visible_state(business, api):
    files = {"a.pdf": a_pdf(), "locked.pdf": a_pdf(encrypt="secret"), "notes.bin": b"\0\1"}
    email = a_document(business, an_email({"march.zip": a_zip(files)}).as_bytes(), "bills.eml")
    rows = api.get("/api/v1/businesses/cafe/documents/").json()["results"]
    assert {row["name"]: (row["state"], row["parent"], len(row["bills"])) for row in rows} == {
        "bills.eml": ("read", None, 0),
        "march.zip/a.pdf": ("read", email.pk, 1),
        "march.zip/locked.pdf": ("failed", email.pk, 0),
        "march.zip/notes.bin": ("failed", email.pk, 0),
    }
    assert all(row["reason"] or row["bills"] for row in rows)


def test_a_job_that_runs_twice_adds_nothing(business):
    a_document(business, a_zip({"a.xml": an_einvoice()}))
    for document in Document.objects.all():
        read_stored(document)
    assert (Document.objects.count(), Bill.objects.count()) == (2, 1)


def an_invoice(number, reference):
    header = [*HEADER[:3], f"Invoice number: {number}", HEADER[4], f"Job code: {reference}"]
    return a_pdf(lambda canvas: draw(canvas, header=header))


def uploaded(business, data):
    with scope(business=business):
        return a_document(business, data).bills.get()


def test_a_correction_teaches_that_suppliers_next_document_in_that_business_only(business, owner):
    edited(uploaded(business, an_invoice("HT-1", "J-5501")), by=owner, number="J-5501")
    following = an_invoice("HT-2", "J-5502")
    assert uploaded(business, following).number == "J-5502"
    assert uploaded(a_business("garage"), following).number == "HT-2"


def test_a_correction_that_is_taken_back_teaches_nothing(business, owner):
    bill = edited(uploaded(business, an_invoice("HT-1", "J-5501")), by=owner, number="J-5501")
    assert StoredLesson.objects.exists()
    edited(bill, by=owner, number="HT-1")
    assert not StoredLesson.objects.exists()


def corrected(bill, *, by, **changes):
    """With no author, it is the ledger's."""
    bill.refresh_from_db()
    bills.correct(bill, replace(bill.content(), **changes), by=by)
    run_jobs()


def test_correcting_a_published_bill_teaches_too(business, owner):
    bill = published(uploaded(business, an_invoice("HT-1", "J-5501")), by=owner)
    corrected(bill, by=owner, number="J-5501")
    assert uploaded(business, an_invoice("HT-2", "J-5502")).number == "J-5502"


def test_a_change_in_the_ledger_teaches_nothing_and_revives_no_old_lesson(business, owner):
    bill = published(uploaded(business, an_invoice("HT-1", "J-5501")), by=owner, number="J-5501")
    lessons = list(StoredLesson.objects.values_list("pk", "lesson"))
    recoded = tuple(replace(line, account_id=None) for line in bill.content().lines)
    corrected(bill, by=None, lines=recoded)
    assert list(StoredLesson.objects.values_list("pk", "lesson")) == lessons != []
    corrected(bill, by=None, number="BS1")
    assert not StoredLesson.objects.exists()


def test_a_lesson_is_kept_though_the_bill_is_filled_in_meanwhile(business, owner):
    bill = edited(uploaded(business, an_invoice("HT-1", "J-5501")), by=owner, number="J-5501")
    StoredLesson.objects.all().delete()
    bills.revise(Bill.objects.get(), replace(bill.content(), rate_source="ECB"), by=None)
    teach_from(bill)
    assert StoredLesson.objects.exists()


def test_the_addressee_is_corrected_on_the_page_or_through_the_api(business, api, web):
    bill = a_bill(business, addressee="Dock Lane")
    assert 'name="addressee" value="Dock Lane"' in web.get(bill.get_absolute_url()).text
    answer = api.patch(f"/api/v1/businesses/cafe/bills/{bill.pk}/", {"addressee": business.name})
    assert answer.json()["addressee"] == business.name
    assert "wrong_addressee" not in codes(settled(bill))


def an_invoice_with_no_date():
    return a_pdf(lambda canvas: draw(canvas, header=[*HEADER[:4], "Delivered by van to bay 7"]))


ANSWER = dict.fromkeys(["supplier", "number", "due_date", "currency", "net", "tax"]) | {
    "po_number": "bay 7",
    "date": "2026-03-17",
    "total": 999,
    "lines": [],
}


@pytest.mark.parametrize(
    ("answer", "order"),
    [
        (ANSWER, "bay 7"),
        (ANSWER | {"iban": "GB82"}, ""),
        (ANSWER | {"total": "NaN"}, ""),
        ("Yes", ""),
    ],
)
def test_the_firms_vision_model_adds_only_what_fits_the_schema_and_is_on_the_page(
    business, answer, order
):
    with a_model(lambda request: answer) as requests:
        bill = uploaded(business, an_invoice_with_no_date())
    assert (bill.po_number, bill.date, bill.total) == (order, None, Decimal("180.00"))
    assert not bill.reading.sure
    assert [request["model"] for request in requests].count("v") == 1


def test_a_firms_second_archive_waits_for_its_first_and_leaves_the_reader_free(business, servers):
    with psycopg.connect(servers.database_url) as other_worker:
        other_worker.execute(
            "SELECT pg_advisory_xact_lock(hashtextextended('firm_north unpacking', 0))"
        )
        with pytest.raises(Later):
            a_document(business, a_zip({"a.pdf": a_pdf()}))
    run_jobs()
    assert Bill.objects.count() == 1


def terms(canvas):
    canvas.drawString(40, 200, "Our terms and conditions of sale are changing in the spring.")


@pytest.mark.parametrize(
    ("attached", "body", "source"),
    [
        (a_pdf(terms), a_web_page(), "Your invoice.html"),
        (a_pdf(), a_web_page(), "a.pdf"),
        (a_pdf(), "<p>Here is our invoice. Your account stands at £420.00 in total.</p>", "a.pdf"),
    ],
    ids=["unrelated file", "the same bill", "covering note"],
)
def test_a_message_is_a_bill_unless_it_only_tells_of_its_file(business, attached, body, source):
    a_document(business, an_email({"a.pdf": attached}, html=body).as_bytes(), "mail.eml")
    assert [(x.document.name, x.total) for x in Bill.objects.standing()] == [(source, 180)]
