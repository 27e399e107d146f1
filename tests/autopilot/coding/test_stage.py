from dataclasses import replace
from decimal import Decimal

import pytest

from autopilot.coding.gate import assess
from autopilot.coding.settings import AutopilotSettings
from autopilot.coding.stage import code
from autopilot.models import CodingRule
from autopilot.router import route
from invoices import embeddings
from invoices.content import CodedBy
from invoices.models import Account, Supplier, TrackingOption
from matching.findings import OrderCoding
from tests.autopilot.coding.teaching import (
    ACME,
    SPARK,
    TODAY,
    approved,
    codings,
    failing,
    from_acme,
    grounds_of,
    recoded,
    taught,
    tax_code,
)
from tests.making import a_bill, edited


def account(code):
    return Account.objects.get(code=code)


def test_with_no_history_the_accounts_names_suggest_and_a_person_decides(business):
    bill = a_bill(business, "1 electricity and gas at 90.00", "500 promotional flyers at 0.10")
    assert codings(bill) == [("445", "S"), ("400", "S")]
    assert failing(bill) >= {"Consistent with history", "Within the error budget"}


def test_a_regular_bill_is_coded_as_before_and_its_decision_replays(business):
    taught(business)
    bill = from_acme(business)
    assert (codings(bill), failing(bill)) == ([("310", "S")], set())
    (line,) = grounds_of(bill).lines
    assert [each.origin for each in line.precedents] == ["import"] * 3
    decision = bill.decisions.get()
    assert route(decision.inputs, decision.policy) == decision.route
    assert not assess(decision.inputs.grounds, AutopilotSettings(error_budget=0.0001)).passes

    stranger = a_bill(business, "350 electricity supply at 0.31", supplier="Volt Ltd", rate=5)
    assert codings(stranger) == [("445", "R")]
    assert "Within the error budget" in failing(stranger)


def test_the_printed_rate_limits_the_tax_code_and_a_guess_is_a_doubt(business):
    taught(business, days=20)
    assert codings(from_acme(business, rate=5)) == [("310", "R")]
    assert codings(from_acme(business, rate=0, reverse_charge=True)) == [("310", "RC")]
    exempt = tax_code("Z")
    exempt.pk, exempt.code = None, "E"
    exempt.save()
    assert "tax code of line 1" in " ".join(grounds_of(from_acme(business, rate=0)).doubts)


def test_no_tax_is_reclaimed_unseen_without_the_suppliers_tax_number(business):
    taught(business, days=20)
    assert "tax number" in grounds_of(a_bill(business)).doubts[0]
    assert not grounds_of(a_bill(business, rate=0)).doubts
    Supplier.objects.filter(name=ACME).update(tax_number="GB100000034")
    assert not grounds_of(a_bill(business)).doubts


def test_the_narrowest_rule_wins_over_history_but_not_over_a_person(business, owner):
    taught(business, days=20)
    acme = Supplier.objects.get(name=ACME)
    CodingRule.objects.create(business=business, supplier=acme, account=account("400"))
    CodingRule.objects.create(
        business=business, phrase="BULB", account=account("445"), tax_code=tax_code("Z")
    )
    bill = from_acme(business, "10 bolts at 2.00", "2 LED bulb at 4.00", "2 bulbous nuts at 1.00")
    assert codings(bill) == [("400", "S"), ("445", "S"), ("400", "S")]
    assert {line.coded_by for line in bill.content().lines} == {CodedBy.RULE}
    edited(bill, by=owner, lines=recoded(bill.content(), "310").lines)
    assert {each for each, _ in codings(bill)} == {"310"}


def test_a_line_takes_its_orders_coding_with_no_history(business):
    bill = from_acme(business)
    order = {1: OrderCoding(account("400").pk)}
    content, grounds = code(
        bill, bill.content(), order_coding=order, settings=AutopilotSettings(), today=TODAY
    )
    (line,) = content.lines
    assert (line.account_id, line.tax_code_id) == (account("400").pk, tax_code("S").pk)
    assert line.coded_by == CodedBy.ORDER
    assert assess(grounds, AutopilotSettings()).passes


def test_a_line_that_a_person_left_half_coded_gets_only_what_it_lacks(business, owner):
    bill = from_acme(business)
    (line,) = recoded(bill.content(), "445").lines
    edited(bill, by=owner, lines=(replace(line, tax_code_id=None),))
    assert codings(bill) == [("445", "S")]
    assert bill.content().lines[0].coded_by == CodedBy.PERSON


def test_tracking_follows_the_last_confirmed_bill(business, owner):
    north = TrackingOption.objects.create(business=business, category="Site", name="North")
    first = from_acme(business)
    edited(first, by=owner, lines=(replace(first.content().lines[0], tracking_ids=(north.pk,)),))
    approved(first, owner)
    assert from_acme(business, "11 bolts at 2.00").content().lines[0].tracking_ids == (north.pk,)


def test_an_archived_account_is_not_proposed_and_what_replaces_it_is_not_trusted(business):
    taught(business)
    Account.objects.filter(code="310").update(archived=True)
    bill = from_acme(business)
    assert codings(bill)[0][0] in {"400", "445"}
    assert "Within the error budget" in failing(bill)


def test_a_merged_suppliers_bills_count_for_the_one_that_remains(business):
    taught(business, days=20)
    Supplier.objects.filter(name=SPARK).update(merged_into=Supplier.objects.get(name=ACME))
    bill = from_acme(business, "350 electricity at 0.30", rate=5)
    assert codings(bill) == [("445", "R")]
    assert all(each.same_supplier for each in grounds_of(bill).similar)


@pytest.fixture
def no_model(monkeypatch):
    def refuse():
        raise embeddings.NoEmbeddings("The model could not be downloaded.")

    def lose():
        embeddings.embed.cache_clear()
        monkeypatch.setattr(embeddings, "_model", refuse)

    return lose


def test_without_the_embedding_model_bills_still_flow_to_review(business, no_model):
    taught(business, days=20)
    no_model()
    bill = from_acme(business)
    assert (bill.state, bill.total) == ("needs_review", Decimal(24))
    assert "could not be downloaded" in grounds_of(bill).doubts[0]


def test_the_classifier_is_sure_of_a_steady_suppliers_bill_that_names_no_addressee(business):
    taught(business)
    scenario = from_acme(business).review.decision.inputs.scenario
    assert (scenario.code.is_clean, scenario.probability > 0.75) == (True, True)
