import datetime as dt
import hashlib
import io
import json
import zipfile
from decimal import Decimal

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from autopilot.models import Review
from autopilot.overview.digests import send_digests
from autopilot.overview.figures import figures
from autopilot.overview.periods import Month, age_of, is_overdue, span_of
from invoices import generator, notes
from invoices.models import Question
from tenants.models import Role
from tests.making import a_bill, a_business, a_document, a_member, a_reading, published, signed_in

JUNE = Month(dt.date(2026, 6, 1))
DAY = dt.timedelta(days=1)


def test_the_dashboards_shares_have_one_denominator_and_its_queue_has_an_age(business, owner):
    now = timezone.now()
    for lane, opened, settled in [
        ("auto", 9, 9),
        ("review", 9, 8),
        ("review", 30, None),
        ("block", 1, None),
    ]:
        times = {"opened_at": now - opened * DAY, "settled_at": settled and now - settled * DAY}
        Review.objects.filter(bill=a_bill(business)).update(lane=lane, **times)
    a_bill(a_business("garage"))

    found = figures(now)

    assert found.whole.shares == {"auto": 0.25, "review": 0.5, "block": 0.25}
    assert (found.whole.time_to_decision, found.whole.waiting, found.whole.oldest) == (
        DAY,
        2,
        30 * DAY,
    )
    assert sum(week.bills for week in found.weeks.values()) == 4
    assert [week.waiting for week in found.weeks.values()][-3::2] == [1, 2]


@pytest.mark.parametrize(
    ("months_ago", "overdue"),
    [
        ([1, 2, 3], True),
        ([0, 1, 2, 3], False),
        ([1, 3], False),
        ([3, 6], True),
        ([2, 3, 6], False),
        ([12, 24], True),
        ([5], False),
    ],
)
def test_a_bill_is_missing_when_a_rhythm_is_broken(months_ago, overdue):
    assert is_overdue([JUNE + -ago for ago in months_ago], JUNE) == overdue


@pytest.mark.parametrize(
    ("description", "covers"),
    [
        ("Rent 01/06/2026 - 31/08/2026", "2026-06-01 2026-08-31"),
        ("Cover from 1 July 2026 to 30 June 2027", "2026-07-01 2027-06-30"),
        ("Annual licence", "2026-06-15 2027-06-14"),
        ("Delivered 3 June 2026", None),
    ],
)
def test_the_days_that_a_line_covers_are_found_in_its_wording(description, covers):
    span = span_of(description, billed_on=dt.date(2026, 6, 15), month_first=False)
    assert (span and f"{span.start} {span.end}") == covers


def test_a_bill_is_overdue_from_the_day_after_it_is_due():
    ages = [age_of(JUNE.last - days * DAY, JUNE.last) for days in (0, 1, 31, 91)]
    assert ages == ["Not yet due", "1 to 30 days", "31 to 60 days", "Over 90 days"]


@pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume")
def test_the_auditors_pack_has_the_periods_originals_and_decisions_with_checksums(business, owner):
    original = generator.pdf(a_reading(number="IN-1"), seed=1)
    published(a_document(business, original, "../in march.pdf").bills.get(), by=owner)
    a_bill(business, number="OUT-1", date=dt.date(2026, 5, 1))
    auditor = signed_in(a_member(Role.AUDITOR, business))

    response = auditor.post("/b/cafe/pack/", {"start": "2026-03-01", "end": "2026-03-31"})

    pack = zipfile.ZipFile(io.BytesIO(b"".join(response)))
    sums = dict(line.split("  ")[::-1] for line in pack.read("SHA256SUMS").decode().splitlines())
    assert sums == {x: hashlib.sha256(pack.read(x)).hexdigest() for x in pack.namelist()[:-1]}
    assert [pack.read(name) for name in sums if name.startswith("originals/")] == [original]
    assert json.loads(pack.read("bills.jsonl"))["number"] == "IN-1"
    assert json.loads(pack.read("verdicts.jsonl"))["reviewer_email"] == owner.user.email
    assert b"published" in pack.read("trail.jsonl")


def test_a_client_answers_with_the_paperwork_and_never_sees_the_firms_notes(business, owner):
    bill = a_bill(business)
    notes.write_note(on=bill, text="They always lose receipts", by=owner)
    question = notes.ask_client(on=bill, text="Where is page two?", wants_document=True, by=owner)
    client = signed_in(a_member(Role.CLIENT, business))

    portal = client.get("/", follow=True).text
    assert "Where is page two?" in portal
    assert "lose receipts" not in portal

    answer = {"text": "Here", "file": SimpleUploadedFile("two.pdf", b"%PDF")}
    client.post(f"/b/cafe/questions/{question.pk}/answer/", answer)
    answered = Question.objects.exclude(closed_at=None).get()
    assert (answered.answer, answered.document.name) == ("Here", "two.pdf")


def test_each_member_gets_one_digest_a_day_of_what_waits_for_them(business, owner, mailoutbox):
    notes.ask_client(on=a_bill(business), text="What was this for?", by=owner)
    client, elsewhere = (
        a_member(Role.CLIENT, business),
        a_member(Role.REVIEWER, a_business("garage")),
    )
    signed_in(a_member(Role.REVIEWER, business)).post("/account/digest/")

    for _ in range(2):
        send_digests(JUNE.first)

    sent = {mail.to[0]: mail.body for mail in mailoutbox}
    assert (len(mailoutbox), set(sent)) == (2, {owner.user.email, client.user.email})
    assert "Cafe: 1" in sent[owner.user.email]
    assert "What was this for?" in sent[client.user.email]
    assert elsewhere.user.email not in sent


def test_a_suppliers_page_shows_its_bills_and_usual_amount(business, web, owner):
    for month, price in [(1, "10.00"), (2, "12.00"), (3, "11.00")]:
        bill = published(
            a_bill(business, f"1 mop at {price}", date=dt.date(2026, month, 5)), by=owner
        )
    record = web.get(f"/b/cafe/suppliers/{bill.supplier_id}/").context["record"]
    assert (record.bills, record.usual) == (3, Decimal("11.00"))
    assert "Acme Supplies" in web.get("/b/cafe/suppliers/?q=acme").text
