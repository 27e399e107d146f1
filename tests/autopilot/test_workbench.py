import datetime as dt
from decimal import Decimal

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django_scopes import scope

from automation.models import OutboxEntry
from autopilot import verdicts
from autopilot.jobs import decide_bill
from autopilot.models import Review
from autopilot.router import Risk
from invoices import bills, generator
from invoices.models import Account, Note, TrackingOption
from invoices.reading.values import Evidence, Source
from tenants.models import Role
from tests.making import (
    a_bill,
    a_business,
    a_document,
    a_member,
    a_reading,
    coded,
    edited,
    published,
    run_jobs,
    settled,
    signed_in,
)

JSON = {"accept": "application/json"}


def form_of(web, bill, query=""):
    """What the bill's page would send if it were saved as it stands."""
    context = web.get(bill.get_absolute_url() + query).context
    rows, header = list(context["form"].rows()), context["form"].header
    sent = {name: "" if value is None else value for name, value in header.initial.items()}
    for at, row in enumerate(rows):
        sent |= {f"lines-{at}-{name}": str(value) for name, value in row.items()}
    counts = {"lines-TOTAL_FORMS": len(rows), "lines-INITIAL_FORMS": 0}
    return sent | counts | {"base": bill.revision, "revision": bill.revision}


def save(web, bill, form):
    response = web.post(f"{bill.get_absolute_url()}save/", form)
    settled(bill)
    return response


def listed(web, query=""):
    return [bill.number for bill in web.get(f"/?{query}").context["bills"]]


def test_the_queue_spans_clients_with_the_riskiest_and_soonest_first(business, web):
    a_bill(business, "1 mop at 5.00", number="late", due_date=dt.date(2026, 9, 1))
    a_bill(a_business("garage"), number="soon", due_date=dt.date(2026, 4, 1))
    a_bill(
        business, "1 van at 30000", number="large", supplier="Vans", due_date=dt.date(2027, 1, 1)
    )

    assert listed(web) == ["large", "soon", "late"]
    assert listed(web, "client=garage") == ["soon"]
    assert listed(web, f"risk={Risk.HIGH}") == ["large"]
    assert listed(web, "risk=nonsense") == listed(web)


def test_search_finds_a_bill_by_its_page_lines_amount_or_notes(business, web):
    reading = a_reading("3 copper saucepans at 411.50", number="KX-2207", addressee="Zebra House")
    bill = a_document(business, generator.pdf(reading, seed=4)).bills.get()
    a_bill(business, number="other", supplier="Others")
    web.post(
        f"/b/cafe/notes/invoices.bill/{bill.pk}/", {"text": "Left in the porch", "kind": "note"}
    )
    run_jobs()

    for words in ["kx 2207", "KX-22", "copper sauce", "1,481.40", "zebra", "porch"]:
        assert listed(web, f"q={words}") == ["KX-2207"], words
    assert listed(web, "q=porch+gravel") == []
    assert len(listed(web, "q=':*!")) == 2


def test_bulk_approval_takes_only_bills_of_low_risk_and_names_the_rest(business, web, owner):
    low, high = (coded(a_bill(business, f"{n} mops at 5.00"), by=owner) for n in (1, 7))
    Review.objects.filter(bill=low).update(risk=Risk.LOW)
    Review.objects.filter(bill=high).update(risk=Risk.HIGH)
    chosen = [f"{bill.pk}:{bill.revision}" for bill in (high, low)]

    page = web.post("/selection/", {"action": "approve", "bills": chosen}).text

    assert (settled(low).state, settled(high).state) == ("approved", "needs_review")
    assert f"{high}: Its risk is high" in page


def test_a_bill_is_assigned_only_to_someone_who_reviews_its_business(business, web, reviewer):
    bill, outsider = a_bill(business, number="ours"), a_member(Role.REVIEWER)
    address = f"{bill.get_absolute_url()}assign/"

    assert web.post(address, {"assignee": outsider.pk}, headers=JSON).status_code == 422
    web.post(address, {"assignee": reviewer.pk}, headers=JSON)
    assert (listed(signed_in(reviewer), "assignee=me"), listed(web, "assignee=me")) == (
        ["ours"],
        [],
    )


def test_saving_the_page_unchanged_makes_no_revision(business, web, owner):
    bill = coded(a_bill(business, "2.50 kg flour at 0.1648"), by=owner)
    before = bill.revision
    assert save(web, bill, form_of(web, bill)).status_code == 302
    assert bill.revision == before


def test_lines_are_coded_by_any_part_of_a_name_and_tracked(business, web):
    job = TrackingOption.objects.create(business=business, category="Job", name="Mill Lane")
    bill = a_bill(business)
    coding = {"lines-0-account_id": "heat", "lines-0-tax_code_id": "s", "lines-0-tracking0": "mill"}
    save(web, bill, form_of(web, bill) | coding)

    line = bill.lines.get()
    assert (line.account.code, line.tax_code.code, line.tracking_ids) == ("445", "S", [job.pk])


def test_a_save_that_comes_second_is_refused_and_keeps_what_was_typed(business, web, reviewer):
    bill = a_bill(business)
    form = form_of(web, bill) | {"number": "MINE-1", "lines-0-description": "my own words"}
    edited(bill, by=reviewer, number="THEIRS-1")

    page = save(web, bill, form).text

    assert bill.number == "THEIRS-1"
    assert all(kept in page for kept in ("MINE-1", "my own words", "has been changed"))


def test_a_date_that_reads_two_ways_stays_a_question_until_one_is_chosen(business, web):
    bill = a_bill(business, date=dt.date(2026, 4, 3), other_date=dt.date(2026, 3, 4))
    save(web, bill, form_of(web, bill) | {"number": "changed"})
    assert bill.other_date == dt.date(2026, 3, 4)

    save(web, bill, form_of(web, bill) | {"date": "2026-03-04"})
    assert (bill.date, bill.other_date) == (dt.date(2026, 3, 4), None)


def test_doubtful_and_missing_fields_are_marked(business, web):
    evidence = {"total": Evidence(Source.OCR, 0.4), "supplier": Evidence(Source.OCR, 0.99)}
    bill = a_bill(business, sure=False, number=None, evidence=evidence)
    fields = web.get(bill.get_absolute_url()).context["form"].header.fields
    assert {name for name in fields if "data-unsure" in fields[name].widget.attrs} == {
        "number",
        "total",
    }


def test_an_approval_is_refused_if_a_finding_has_appeared_since_the_page_was_shown(
    business, web, owner
):
    bill = coded(a_bill(business), by=owner)
    verdict = {"verdict": "approve", "revision": bill.revision, "seen": "non_po_bill"}
    response = web.post(f"{bill.get_absolute_url()}verdict/", verdict, headers=JSON)
    assert (response.status_code, settled(bill).state) == (409, "needs_review")


def test_what_is_published_is_what_was_previewed(business, web, owner):
    bill = coded(a_bill(business, "3 mops at 4.99", "1 pail at 0.1648"), by=owner)
    previewed = web.get(bill.get_absolute_url()).context["posting"]
    verdicts.approve(bill=bill, revision=bill.revision, reviewer=owner)
    settled(bill, delayed=True)
    assert OutboxEntry.objects.in_register().get().posting == previewed


def test_an_approval_is_refused_if_the_posting_is_no_longer_the_one_previewed(business, web, owner):
    bill = coded(a_bill(business), by=owner)
    previewed = web.get(bill.get_absolute_url()).context["previewed"]
    Account.objects.filter(code="310").update(name="Rent")
    with pytest.raises(verdicts.Conflict, match="would post has changed"):
        verdicts.approve(bill=bill, revision=bill.revision, reviewer=owner, previewed=previewed)


def test_a_slip_in_the_form_does_not_hide_a_colleagues_change(business, web, reviewer):
    bill = a_bill(business)
    form = form_of(web, bill)
    edited(bill, by=reviewer, number="THEIRS-1")
    assert save(web, bill, form | {"total": "oops"}).context["revision"] == form["revision"]


def test_a_name_that_a_person_types_outweighs_the_old_suppliers_tax_number(business, owner):
    taxed = {"supplier_tax_number": "GB980780684"}
    published(a_bill(business, "1 pail at 3.00", **taxed), by=owner)
    bill = published(
        edited(a_bill(business, **taxed), by=owner, supplier_name="Brown Bakery"), by=owner
    )
    assert bill.supplier.name == "Brown Bakery"


def test_a_bill_whose_checks_keep_failing_is_blocked_with_a_way_out(business, web, owner):
    bill = a_bill(business)
    bills.move(bill, "checking")
    decide_bill.give_up(bill.pk)

    assert "The checks failed" in web.get(bill.get_absolute_url()).text
    verdicts.release(bill=bill, revision=None, reviewer=owner, note="Try again")
    assert settled(bill).state == "needs_review"


def test_a_disputed_bill_cannot_be_approved_until_the_dispute_ends(business, web, owner):
    bill = coded(a_bill(business), by=owner)
    address = f"{bill.get_absolute_url()}dispute/"
    web.post(address, {"disputed": "1", "reason": "Two boxes were crushed"})
    with pytest.raises(verdicts.Refusal, match="disputed"):
        verdicts.approve(bill=settled(bill), revision=None, reviewer=owner)
    assert Note.objects.get().text == "Disputed: Two boxes were crushed"

    web.post(address)
    verdicts.approve(bill=settled(bill), revision=None, reviewer=owner)


def test_a_correction_is_previewed_then_recorded_and_reaches_the_register(business, web, owner):
    bill = published(a_bill(business), by=owner)
    form = form_of(web, bill, "?correct=1") | {"correcting": "1", "lines-0-account_id": "400"}

    previewed = save(web, bill, form | {"confirmed": "unseen"}).context["previewed"]
    assert bill.lines.get().account.code == "310"

    save(web, bill, form | {"confirmed": previewed})
    settled(bill, delayed=True)
    posted = OutboxEntry.objects.in_register().latest("pk").posting
    assert (bill.state, posted.lines[-1].account.code, bill.total) == (
        "published",
        "400",
        Decimal(24),
    )


def test_a_suppliers_text_stays_text_on_the_pages(business, web):
    markup = '"><img src=x onerror=alert(1)>'
    bill = a_bill(business, f"1 {markup} at 1.00", supplier=markup, number=markup)
    for address in ("/", bill.get_absolute_url(), "/b/cafe/", "/trail/"):
        assert "<img src=x" not in web.get(address).text


def test_query_counts_do_not_grow_with_bills_lines_or_businesses(business, web, owner):
    def counts(bill):
        found = []
        for address in (
            "/",
            "/?q=acme&state=all",
            "/dashboard/",
            "/businesses/",
            bill.get_absolute_url(),
        ):
            with CaptureQueriesContext(connection) as queries:
                assert web.get(address).status_code == 200
            found.append(len(queries))
        return found

    published(a_bill(business, "1 pail at 3.00", date=dt.date(2026, 1, 5)), by=owner)
    few = counts(coded(a_bill(business, "2 mops at 2.00"), by=owner))
    for slug in ("garage", "salon"):
        with scope(business=(other := a_business(slug))):
            published(a_bill(other), by=owner)
            a_bill(other, "9 rags at 1.00")
    many = counts(coded(a_bill(business, *[f"1 thing{n} at 0.2{n}" for n in range(9)]), by=owner))
    assert all(after <= before for before, after in zip(few, many, strict=True)), (few, many)
