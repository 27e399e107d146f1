import datetime as dt
from dataclasses import replace
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from autopilot.coding.gate import Condition, assess
from autopilot.coding.grounds import Grounds, Mode
from autopilot.policy.rules import Lane, Policy, allowed_lanes
from autopilot.router import Inputs, Risk, route_assessed
from matching.findings import Code, Finding, Scenario

TODAY = dt.date(2026, 3, 14)
GROUNDS = Grounds(today=TODAY)
PASSING = replace(
    assess(GROUNDS, Policy.of({})), conditions=(), mode=Mode.ON, spot_check=False, confidence=0.99
)


def routed(*codes, policy=None, assessment=PASSING, **changes):
    codes = codes or [Code.NON_PO_BILL]
    inputs = Inputs(
        today=TODAY,
        findings=tuple(Finding(code, f"It is {code}.") for code in codes),
        scenario=Scenario(codes[0], 0.99, (), "test"),
        grounds=GROUNDS,
        amount=Decimal(100),
        sure=True,
    )
    return route_assessed(replace(inputs, **changes), assessment, Policy.of(policy or {}))


def test_a_clean_sure_and_familiar_bill_is_published_unseen():
    chosen = routed()
    assert (chosen.lane, chosen.risk, chosen.reasons) == (Lane.AUTO, Risk.LOW, ())


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"sure": False}, "not sure"),
        ({"gaps": ("Enter the date.",)}, "Enter the date"),
        ({"handled": True}, "A person has worked"),
        ({"rejected_twin": 7}, "was rejected"),
        ({"amount": None}, "not known"),
        ({"amount": Decimal("10000.01")}, "over the 10,000"),
        ({"amount": Decimal(-20000)}, "over the 10,000"),
        ({"policy": {"second_approver_above": 50}}, "over the 50"),
        ({"policy": {"lane_non_po_bill": "review"}}, "non_po_bill"),
        ({"date": dt.date(2036, 3, 14)}, "in the future"),
        ({"date": dt.date(2016, 3, 14)}, "365 days ago"),
        ({"scenario": None}, "unsure"),
        ({"scenario": Scenario(Code.NON_PO_BILL, 0.4, (), "")}, "unsure"),
        ({"scenario": Scenario(Code.DUPLICATE, 0.9, (), "")}, "checks did not find"),
        ({"assessment": replace(PASSING, mode=Mode.SHADOW)}, "in shadow"),
        ({"assessment": replace(PASSING, mode=Mode.OFF)}, "is off"),
        ({"assessment": replace(PASSING, spot_check=True)}, "spot check"),
        ({"assessment": replace(PASSING, conditions=(Condition("B", False, "Over."),))}, "Over"),
    ],
)
def test_any_one_doubt_sends_it_to_review_with_that_reason(changes, reason):
    chosen = routed(**changes)
    assert chosen.lane == Lane.REVIEW
    assert [reason in each for each in chosen.reasons] == [True]


def test_to_call_a_bill_with_no_order_a_regular_one_is_no_disagreement():
    assert routed(scenario=Scenario(Code.RECURRING_BILL, 0.9, (), "")).lane == Lane.AUTO


def test_the_owner_can_let_a_small_variance_through():
    assert routed(Code.PRICE_VARIANCE).lane == Lane.REVIEW
    assert routed(Code.PRICE_VARIANCE, policy={"lane_price_variance": "auto"}).lane == Lane.AUTO


@pytest.mark.parametrize("code", ["duplicate", "bank_details_changed", "not_a_bill"])
def test_the_dangerous_scenarios_cannot_be_set_to_auto(code):
    with pytest.raises(ValidationError, match="cannot take the auto lane"):
        Policy.of({f"lane_{code}": "auto"})


def test_a_released_block_goes_to_review_and_a_different_one_still_blocks():
    released = (Finding(Code.DUPLICATE, "It is duplicate."),)
    assert routed(Code.DUPLICATE, released=released).lane == Lane.REVIEW
    assert routed(Code.DUPLICATE, Code.OVERBILLING, released=released).lane == Lane.BLOCK


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    lanes=st.fixed_dictionaries({f"lane_{c}": st.sampled_from(allowed_lanes(c)) for c in Code}),
    others=st.lists(st.sampled_from(Code), max_size=3),
    danger=st.sampled_from([Code.DUPLICATE, Code.BANK_DETAILS_CHANGED, Code.NOT_A_BILL]),
)
def test_no_policy_publishes_a_dangerous_bill_unseen(lanes, others, danger):
    assert routed(*others, danger, policy=lanes).lane != Lane.AUTO
