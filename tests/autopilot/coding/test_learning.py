import datetime as dt
from dataclasses import replace
from decimal import Decimal

import pytest
from django.utils import timezone
from django_scopes import scope

from autopilot import verdicts
from autopilot.backtest.generated import history
from autopilot.coding import books, learning, standing
from autopilot.coding.consistency import prior
from autopilot.coding.gate import assess
from autopilot.coding.grounds import Mode
from autopilot.coding.settings import AutopilotSettings
from autopilot.models import CodingRule, Phrase, Precedent, Study, Trial
from invoices import bills
from invoices.models import Account, Bill, BillLine, Supplier, TaxCode
from invoices.reading.values import Kind
from tenants.businesses import erase_business
from tests.autopilot.coding.teaching import (
    ACME,
    HABITS,
    SPARK,
    TODAY,
    approved,
    codings,
    failing,
    from_acme,
    grounds_of,
    imported,
    recoded,
    switched_on,
    taught,
)
from tests.making import a_business, a_reading, coded, edited, run_jobs, settled


def on_day(days):
    return {"date": TODAY + dt.timedelta(days), "due_date": TODAY + dt.timedelta(60)}


def test_an_unseen_bill_supports_nothing_until_it_is_corrected(business, owner):
    taught(business)
    switched_on(business, owner)
    trials = Trial.objects.judged().count()
    unseen = settled(from_acme(business, "9 bolts at 2.00"), delayed=True)
    assert unseen.state == "published"
    assert Precedent.objects.get(bill=unseen).origin == "autopilot"

    grounds = grounds_of(from_acme(business, "15 bolts at 2.00", sure=False, **on_day(1)))
    assert unseen.pk not in {
        each.bill_id for each in (*grounds.similar, *grounds.lines[0].precedents)
    }
    assert (grounds.trials, grounds.unseen, grounds.paused) == (trials, ((0, 1, 0),), False)

    bills.correct(unseen, recoded(unseen.content(), "400"), by=None)
    assert standing.is_paused([unseen.supplier_id])  # Before any job has run.
    run_jobs()
    assert Precedent.objects.get(bill=unseen).origin == "person"
    after = from_acme(business, "16 bolts at 2.00", **on_day(2))
    grounds = grounds_of(after)
    assert (grounds.trials, grounds.unseen, grounds.passed_and_wrong) == (
        trials + 1,
        ((0, 0, 1),),
        1,
    )
    assert (after.state, grounds.paused) == ("needs_review", True)


def test_an_unseen_bill_that_comes_back_in_an_import_still_supports_nothing(business, owner):
    row = next(each for each in taught(business) if each["supplier"] == ACME)
    switched_on(business, owner)
    unseen = settled(from_acme(business, "9 bolts at 2.00"), delayed=True)
    imported(business, [row | {"date": unseen.date, "reference": n} for n in (unseen.number, "Z")])
    learned = Precedent.objects.filter(date=unseen.date).values_list("bill__number", "origin")
    assert set(learned) == {(unseen.number, "autopilot"), ("Z", "import")}


def test_a_correction_in_the_workbench_pauses_the_supplier_until_a_bill_is_confirmed(
    business, owner
):
    taught(business, days=20)
    acme, spark = (Supplier.objects.get(name=name).pk for name in (ACME, SPARK))
    renumbered = edited(from_acme(business, "7 bolts at 2.00"), by=owner, number="X-1")
    assert not standing.is_paused([acme])
    approved(coded(renumbered, by=owner, account="400"), owner)
    assert (standing.is_paused([acme]), standing.is_paused([spark])) == (True, False)
    following = from_acme(business, "15 bolts at 2.00", **on_day(1))
    assert "Supplier not paused" in failing(following)
    approved(following, owner)
    assert not standing.is_paused([acme])


def test_recoding_a_booked_bill_in_the_ledger_pauses_its_supplier(business):
    taught(business, days=20)
    booked = Bill.objects.filter(supplier__name=ACME).earliest("date")
    Trial.objects.filter(bill=booked).delete()  # As for one that came since the last study.
    bills.correct(booked, recoded(booked.content(), "400"), by=None)
    run_jobs()
    assert standing.is_paused([booked.supplier_id])
    assert Precedent.objects.get(bill=booked).account.code == "400"


def test_spot_checks_give_the_live_error_rate(business, owner):
    taught(business)
    switched_on(business, owner, spot_checks=1.0)
    right, wrong, refused = (
        from_acme(business, f"{n} bolts at 2.01", **on_day(0)) for n in (8, 11, 14)
    )
    for each in (right, wrong, refused):
        assert each.decisions.get().spot_check, each.decisions.get().route.reasons
    assert standing.spot_check_errors([business]).rate is None
    approved(right, owner)
    approved(coded(wrong, by=owner, account="400"), owner)
    verdicts.reject(bill=settled(refused), revision=refused.revision, reviewer=owner)
    run_jobs()
    assert standing.spot_check_errors([business]) == standing.ErrorRate(3, 2)
    assert standing.spot_check_errors([business], until=dt.date(2020, 1, 1)).checked == 0


def test_a_spot_check_that_a_new_rule_recodes_counts_as_wrong(business, owner):
    taught(business)
    switched_on(business, owner, spot_checks=1.0)
    bill = from_acme(business, "11 bolts at 2.01")
    advertising = Account.objects.get(code="400")
    CodingRule.objects.create(business=business, phrase="bolts", account=advertising)
    bills.check_again(Bill.objects.filter(pk=bill.pk))
    assert codings(approved(settled(bill), owner)) == [("400", "S")]
    assert standing.spot_check_errors([business]) == standing.ErrorRate(1, 1)


def test_a_spot_check_whose_total_was_misread_counts_as_wrong(business, owner):
    taught(business)
    switched_on(business, owner, spot_checks=1.0)
    bill = from_acme(business, "10 bolts at 2.00")
    assert bill.decisions.get().spot_check
    line = replace(bill.content().lines[0], quantity=Decimal(15), net=Decimal(30))
    approved(edited(bill, by=owner, lines=(line,), tax=Decimal(6), total=Decimal(36)), owner)
    assert standing.spot_check_errors([business]) == standing.ErrorRate(1, 1)


@pytest.mark.parametrize(
    ("change", "wrong"),
    [
        ({"kind": Kind.CREDIT_NOTE}, 1),
        ({"date": dt.date(2026, 3, 2)}, 1),
        ({"number": "A-77"}, 1),
        ({"due_date": dt.date(2026, 5, 1)}, 0),
    ],
)
def test_so_does_one_whose_kind_date_or_number_was(business, owner, change, wrong):
    taught(business)
    switched_on(business, owner, spot_checks=1.0)
    approved(edited(from_acme(business, "10 bolts at 2.00"), by=owner, **change), owner)
    assert standing.spot_check_errors([business]) == standing.ErrorRate(checked=1, wrong=wrong)


def test_tax_that_the_usual_coding_would_not_reclaim_is_put_before_a_person(business, owner):
    taught(business)
    CodingRule.objects.create(
        business=business,
        account=Account.objects.get(code="310"),
        tax_code=TaxCode.objects.get(code="Z"),
    )
    switched_on(business, owner)
    unrated = tuple(replace(x, tax_rate=None) for x in a_reading("10 bolts at 2.00").lines)
    bill = from_acme(business, lines=unrated, tax=Decimal("0.50"), total=Decimal("20.50"))
    assert codings(bill) == [("310", "Z")]
    assert "Tax of 0.50 would be booked as cost" in " ".join(bill.review.decision.route.reasons)


def test_a_suppliers_mode_wins_unless_the_business_is_off(business, owner):
    acme = Supplier.objects.create(business=business, name=ACME, key="acme")
    assert standing.mode_for(business, [acme.pk]) == Mode.SHADOW
    standing.set_mode(business=business, supplier=acme, mode=Mode.ON, by=owner)
    assert (standing.mode_for(business), standing.mode_for(business, [acme.pk])) == ("shadow", "on")
    standing.set_mode(business=business, mode=Mode.OFF, by=owner)
    assert standing.mode_for(business, [acme.pk]) == Mode.OFF


def test_live_and_replayed_decisions_agree_given_the_same_confirmed_history(business, owner):
    imported(business, history(HABITS, until=TODAY, days=420, slips=0.01))
    assert Study.objects.get().trees
    sent = []
    for day, (line, booked_to) in enumerate(
        [("9 bolts", "310"), ("40 washers", "400"), ("12 bolts", "310"), ("11 bolts", "310")]
    ):
        bill = from_acme(business, f"{line} at 2.01", **on_day(day))
        sent.append((bill.pk, bill.content().lines[0].account_id, grounds_of(bill)))
        approved(coded(bill, by=owner, account=booked_to), owner)

    played = learning.replay_of(business).play(books.booked(books.confirmed(business)))
    replayed = {each.bill.entry.id: each for each in played}
    for pk, account_id, grounds in sent:
        assert replayed[pk].codings[0].account_id == account_id
        assert replayed[pk].chance == pytest.approx(grounds.chance, abs=1e-4)
        assert replayed[pk].auto == assess(grounds, AutopilotSettings()).passes
    assert {replayed[pk].auto for pk, _, _ in sent} == {True, False}


def test_flooding_one_business_with_contrary_bills_changes_no_score_in_another(business):
    rows = taught(business)
    bill = from_acme(business)
    before = grounds_of(bill)
    other = a_business("garage")
    contrary = [
        row | {"account": "Advertising", "reference": f"{row['reference']}/{n}"}
        for row in rows
        for n in (1, 2)
    ]
    imported(other, contrary)
    flooded = from_acme(other)
    with scope(business=other):
        assert codings(flooded)[0][0] == "400"
    with scope(business=[business, other]):
        bills.check_again(Bill.objects.filter(pk=bill.pk))
    assert settled(bill).decisions.count() == 2
    assert grounds_of(bill) == before


def test_a_bill_that_came_before_the_history_is_coded_again_after_it(business):
    bill = from_acme(business)
    assert failing(bill)
    taught(business)
    assert not failing(settled(bill))


def test_what_may_not_teach_is_forgotten_and_what_was_recoded_in_bulk_is_learned(business):
    taught(business, days=20)
    assert learning.catch_up(business) == 0
    Bill.objects.filter(supplier__name=SPARK).update(may_teach=False)
    BillLine.objects.filter(account__code="310").update(tax_code=None)
    learning.catch_up(business)
    assert not Precedent.objects.filter(supplier__name=SPARK).exists()
    assert not Phrase.objects.filter(text="electricity").exists()
    assert set(
        Precedent.objects.filter(supplier__name=ACME).values_list("tax_code", flat=True)
    ) == {None}
    assert learning.catch_up(business) == 0


def test_erasing_a_business_takes_what_it_taught(business, owner):
    taught(business, days=20)
    pk = business.pk
    erase_business(business, by=owner)
    with scope(business=pk):
        assert not any(model.objects.exists() for model in (Phrase, Precedent, Study, Trial))


def test_a_bill_approved_unopened_confirms_nothing(business, owner):
    taught(business)
    bill = from_acme(business, "9 bolts at 2.00")

    verdicts.approve(bill=bill, revision=None, reviewer=owner, unopened=True)

    assert settled(bill, delayed=True).state == "published"
    assert (bill.trial.wrong, bill.trial.unseen_on) == (None, None)
    assert Precedent.objects.get(bill=bill).origin == "autopilot"


def test_a_late_correction_comes_off_the_prior_as_it_stands_that_day(business, owner):
    taught(business)
    trials = list(Trial.objects.filter(supplier__name=ACME).order_by("pk")[:12])
    today = timezone.localdate()
    for age, trial in enumerate(trials, 10):
        Trial.objects.filter(pk=trial.pk).update(unseen_on=today - dt.timedelta(age), wrong=None)
    Trial.objects.filter(pk=trial.pk).update(wrong=True, judged_at=timezone.now())

    unseen = standing.unseen_bills([trial.supplier_id], today)

    assert prior(unseen, AutopilotSettings()) == pytest.approx(0.85)
