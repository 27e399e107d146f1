from decimal import Decimal

import pytest
from django.core.files.base import ContentFile
from django.db import DatabaseError, transaction

from automation.exports.batches import export
from automation.models import OutboxEntry
from investigations import patterns, verdicts
from investigations.books import unpaid_bills
from investigations.models import BankLine, PaymentException, Rule, Verdict
from investigations.payments import to_post
from investigations.reconciling.values import Cause
from invoices import generator, notes
from invoices.models import Bill, Payment, Question
from tenants.models import Role
from tenants.refusals import Conflict, Refusal
from tests.investigations.banking import banked, judged, owing, settled_by
from tests.making import a_member, a_reading, api_as, run_jobs, signed_in

ACME = "2026-03-02,Acme Supplies Ltd,INV-1001,1234.56"


def posted():
    return {each.kind: each.paying.amount for each in OutboxEntry.objects.all()}


@pytest.fixture
def part(business):
    owing(business, ACME)
    return banked(business, "2026-03-20,ACME INV-1001,-617.28")


def test_confirming_a_part_payment_allocates_it_and_the_rest_then_matches(business, part, owner):
    judged(part, by=owner)
    assert settled_by(part) == {"INV-1001": "617.28"}
    assert posted() == {"payment": Decimal("617.28")}
    assert banked(business, "2026-04-20,ACME INV-1001,-617.28").state == "matched"


@pytest.mark.parametrize(
    ("paid", "cause", "entries"),
    [
        ("1249.56", "bank_fee", {"payment": "1234.56", "fee": "15.00"}),
        ("1234.53", "fx_rounding", {"payment": "1234.56", "exchange": "-0.03"}),
        ("1209.87", "early_discount", {"payment": "1209.87", "write_off": "-24.69"}),
    ],
)
def test_a_confirmed_difference_settles_the_bill(business, owner, paid, cause, entries):
    owing(business, ACME)
    assert judged(banked(business, f"2026-03-09,ACME INV-1001,-{paid}"), by=owner).cause == cause
    assert posted() == {kind: Decimal(amount) for kind, amount in entries.items()}
    assert unpaid_bills(business) == []


def test_a_missing_bill_is_asked_for_and_closes_when_the_client_sends_it(business, owner):
    line = banked(business, "2026-02-20,SQ *ACM LONDON,-24.00")
    judged(line, "correct", cause=Cause.MISSING_BILL, by=owner)
    assert PaymentException.objects.get().state == "waiting"
    file = ContentFile(generator.pdf(a_reading(number="A-5"), seed=2), "bill.pdf")
    notes.answer(question_id=Question.objects.get().pk, text="", file=file, by=owner)
    run_jobs()
    assert settled_by(line) == {"A-5": "24.00"}
    assert PaymentException.objects.get().state == "closed"


def test_a_bill_that_is_sent_and_does_not_fit_puts_the_line_back_in_the_queue(business, owner):
    line = banked(business, "2026-02-20,SQ *ACM LONDON,-24.03")
    judged(line, "correct", cause=Cause.MISSING_BILL, by=owner)
    file = ContentFile(generator.pdf(a_reading(number="A-5"), seed=2), "bill.pdf")
    notes.answer(question_id=Question.objects.get().pk, text="", file=file, by=owner)
    run_jobs()
    assert judged(line, by=owner).cause == "fx_rounding"
    assert settled_by(line) == {"A-5": "24.00"}


def test_the_client_is_no_longer_asked_for_a_bill_that_came_another_way(business, owner):
    owing(business, "2026-01-02,Acme Supplies Ltd,INV-1001,10.00")
    line = banked(business, "2026-03-20,ACME SUPPLIES INV-1002,-77.10")
    assert judged(line, by=owner).cause == "missing_bill"
    owing(business, "2026-03-30,Acme Supplies Ltd,INV-1002,77.10")
    assert settled_by(line) == {"INV-1002": "77.10"}
    assert Question.objects.get().closed_at


def test_a_second_verdict_is_a_409_and_only_an_owner_supersedes(business, part, api, reviewer):
    route = f"/api/v1/businesses/cafe/exceptions/{part.exception.pk}/verdict/"
    theirs = api_as(reviewer)
    first = theirs.post(route, {"verdict": "confirm"}).json()["verdicts"][0]["id"]
    assert theirs.post(route, {"verdict": "reject"}).status_code == 409
    assert api.post(route, {"verdict": "reject"}).status_code == 409
    assert theirs.post(route, {"verdict": "reject", "supersedes": first}).status_code == 409

    answer = api.post(route, {"verdict": "reject", "supersedes": first}).json()
    run_jobs()
    assert [each["verdict"] for each in answer["verdicts"]] == ["confirm", "reject"]
    assert (Payment.objects.count(), posted()) == (0, {})


def test_the_database_refuses_to_change_a_verdict(part, owner):
    judged(part, by=owner)
    with pytest.raises(DatabaseError), transaction.atomic():
        Verdict.objects.update(kind="reject")


def test_an_exported_payment_cannot_be_taken_back(business, part, owner):
    first = judged(part, by=owner)
    export(business=business, by=owner)
    with pytest.raises(Conflict, match="posted or exported"):
        judged(part, "reject", supersedes=first.pk, by=owner)


def test_a_hypothesis_that_another_verdict_has_overtaken_cannot_be_confirmed(business, part, owner):
    other = banked(business, "2026-03-21,ACME INV-1001,-900.00")
    verdicts.judge(exception_id=part.exception.pk, kind=Verdict.Kind.CONFIRM, by=owner)
    with pytest.raises(Conflict, match="books have changed"):
        judged(other, by=owner)


def test_there_is_nothing_to_confirm_when_the_cause_is_unknown(business, owner):
    with pytest.raises(Refusal, match="no hypothesis"):
        judged(banked(business, "2026-03-20,ZZ TOP CARS,-17.31"), by=owner)


def test_a_correction_allocates_to_the_bill_that_a_person_names(business, web):
    owing(business, ACME)
    line = banked(business, "2026-03-20,ZZ TOP CARS,-1300.00")
    said = {"kind": "correct", "cause": "unknown", "number": "inv 1001"}
    web.post(f"{line.get_absolute_url()}verdict/", said)
    assert settled_by(line) == {"INV-1001": "1234.56"}


def test_a_payee_that_is_not_a_supplier_stays_out_of_the_queue(business, owner):
    first = banked(business, "2026-03-20,BACS HMRC PAYE 1234,-900.00")
    judged(first, "not_supplier", category="tax", always=True, by=owner)
    later = banked(business, "2026-04-20,HMRC PAYE 5678,-910.00")
    assert (later.state, later.reason, later.rule) == ("not_supplier", "Tax", Rule.objects.get())


def with_fees(business, owner, *names):
    owing(business, *(f"2026-03-02,Nordic Trading,NT-10{n},{n}01.37" for n in range(1, 8)))
    for n, name in enumerate(names, 1):
        judged(banked(business, f"2026-03-20,{name} NT-10{n},-{n}16.37"), by=owner)


def test_like_verdicts_propose_a_rule_that_acts_only_while_it_is_accepted(business, owner):
    with_fees(business, owner, *["NORDIC TRADING"] * 3)
    rule = Rule.objects.get(cause="bank_fee", limit=15, state="proposed")
    waiting = banked(business, "2026-03-21,NORDIC TRADING NT-104,-416.37")
    assert waiting.state == "exception"

    patterns.decide(rule_id=rule.pk, state=Rule.State.ACCEPTED, by=owner)
    run_jobs()
    assert settled_by(waiting) == {"NT-104": "401.37"}
    assert "Closed by the rule" in signed_in(owner).get(waiting.get_absolute_url()).text
    assert banked(business, "2026-03-22,NORDIC TRADING NT-105,-526.37").state == "exception"

    patterns.decide(rule_id=rule.pk, state=Rule.State.RETIRED, by=owner)
    assert banked(business, "2026-03-23,NORDIC TRADING NT-106,-616.37").state == "exception"


def test_a_name_that_is_cut_short_is_not_grouped_with_the_whole_one(business, owner):
    with_fees(business, owner, "NORDIC TRADING", "NORDIC TRADING", "NORDIC TRA")
    assert not Rule.objects.exists()


def test_each_page_opens_and_shows_bank_text_as_text(business, part, web):
    line = banked(business, "2026-03-22,<script>alert(1)</script>,-5.00")
    base = "/b/cafe/payments/"
    pages = ["/exceptions/", base, f"{base}exceptions/", line.get_absolute_url()]
    for page in pages:
        assert "&lt;script&gt;alert" in web.get(page).text
    assert Bill.objects.get().get_absolute_url() in web.get(part.get_absolute_url()).text
    for page in ("unpaid/", "rules/", "statements/", "exceptions/?state=closed"):
        assert web.get(base + page).status_code == 200


def test_an_auditor_looks_but_does_not_judge_and_a_client_does_neither(business, part):
    auditor, client = (signed_in(a_member(each, business)) for each in (Role.AUDITOR, Role.CLIENT))
    page = part.get_absolute_url()
    assert "Confirm" not in auditor.get(page).text
    assert auditor.post(f"{page}verdict/", {"kind": "confirm"}).status_code == 403
    assert client.get(page).status_code == 403
    assert BankLine.objects.get().state == "exception"


def test_a_discounted_payment_that_the_ledger_lost_is_still_to_post(business, owner):
    owing(business, ACME)
    line = banked(business, "2026-03-09,ACME INV-1001,-1209.87")
    judged(line, by=owner)
    assert not to_post(business).exists()
    line.payment.outbox_entries.filter(kind="payment").update(state="deleted")
    assert list(to_post(business)) == [line]
