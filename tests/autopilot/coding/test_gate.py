import datetime as dt
from dataclasses import replace

import pytest
from pydantic import TypeAdapter, ValidationError

from autopilot.coding.consistency import consistency, prior, recency
from autopilot.coding.gate import assess, highest_chance, spot_check_share
from autopilot.coding.grounds import Band, Grounds, LineGrounds, SimilarBill, Unseen
from autopilot.coding.settings import AutopilotSettings
from autopilot.coding.standing import ErrorRate
from invoices.content import CodedBy

DEFAULTS = AutopilotSettings()
TWIN = SimilarBill(1, 10, True, True, True, True, 1.0, 1.0, 1.0)
SAFE = Grounds(today=dt.date(2026, 3, 1), similar=(TWIN,), chance=0.01, draw=0.9)


def test_recency_is_whole_through_the_grace_and_then_halves_each_year():
    assert [round(recency(days, DEFAULTS), 2) for days in (0, 91, 457, 822)] == [1, 1, 0.5, 0.25]


def test_a_wrong_account_alone_still_scores_0_875():
    update = consistency([TWIN._replace(same_accounts=False)], [], DEFAULTS)
    assert (update.evidence, update.posterior) == pytest.approx((0.75, 0.875))


@pytest.mark.parametrize(("matching", "score"), [(17, 1), (16, 0.8), (14, 0.8), (11, 0.4), (10, 0)])
def test_a_match_rate_takes_its_tiers_score(matching, score):
    similar = [TWIN._replace(same_accounts=index < matching) for index in range(20)]
    assert consistency(similar, [], DEFAULTS).fields[1].score == score


def test_old_bills_count_for_less_unless_gamma_is_zero():
    similar = [TWIN, TWIN._replace(same_accounts=False, age_days=822)]
    rates = [
        consistency(similar, [], AutopilotSettings(gamma=gamma)).fields[1].match_rate
        for gamma in (1, 0)
    ]
    assert rates == pytest.approx([0.8, 0.5], abs=0.001)


def test_a_field_that_the_history_lacks_is_left_out_and_the_rest_rescaled():
    bare = TWIN._replace(same_tax=None, quantity_ratio=None, description_likeness=None)
    update = consistency([bare._replace(same_line_count=False)], [], DEFAULTS)
    assert [each.field for each in update.fields] == ["supplier", "account", "line_count", "amount"]
    assert update.evidence == pytest.approx(0.5 / 0.65)


@pytest.mark.parametrize(
    ("unseen", "expected"),
    [
        ((6, 1, 0), 0.7),
        ((7, 1, 0), 0.73),
        ((0, 0, 1), 0.65),
        ((457, 2, 0), 0.73),
        ((9, 50, 0), 0.9),
        ((0, 0, 50), 0.5),
    ],
)
def test_the_prior_follows_the_suppliers_unseen_bills(unseen, expected):
    assert prior([Unseen(*unseen)], DEFAULTS) == pytest.approx(expected, abs=0.001)


def test_a_bill_runs_over_the_budget_only_as_far_as_safer_ones_leave_room():
    def limit(*bands):
        return highest_chance(replace(SAFE, bands=tuple(Band(*each) for each in bands)), DEFAULTS)

    assert limit() == limit((0.03, 100)) == limit((0.01, 5), (0.04, 100)) == 0.02
    assert limit((0.01, 100), (0.04, 10), (0.05, 100)) == 0.04
    assert limit((0.001, 10_000), (0.2, 1)) == pytest.approx(0.06)


def test_the_gate_tightens_when_checked_bills_overrun_the_budget():
    assert assess(replace(SAFE, passed_and_seen=100, passed_and_wrong=2), DEFAULTS).passes
    tightened = assess(replace(SAFE, passed_and_seen=100, passed_and_wrong=8), DEFAULTS)
    assert not tightened.passes
    assert "8 of the last 100" in tightened.conditions[1].detail


@pytest.mark.parametrize(
    "change", [{"paused": True}, {"doubts": ("Hm.",)}, {"similar": ()}, {"chance": 0.021}]
)
def test_any_one_condition_holds_a_bill_back(change):
    assert assess(SAFE, DEFAULTS).passes
    assert not assess(replace(SAFE, **change), DEFAULTS).passes


def test_a_budget_of_nothing_passes_nothing():
    assert not assess(replace(SAFE, chance=0), AutopilotSettings(error_budget=0)).passes


def test_a_bill_that_follows_its_order_needs_no_precedent():
    ordered = replace(SAFE, similar=(), lines=(LineGrounds(1, CodedBy.ORDER, 5),))
    assert assess(ordered, DEFAULTS).passes


def test_spot_checks_start_large_and_fall_to_their_floor():
    assert [spot_check_share(checks, DEFAULTS) for checks in (0, 10, 500)] == [0.5, 0.25, 0.05]
    assert assess(replace(SAFE, draw=0.3), DEFAULTS).spot_check
    assert not assess(replace(SAFE, draw=0.3, spot_checks=10), DEFAULTS).spot_check


def test_grounds_come_back_whole_from_json():
    json = TypeAdapter(Grounds)
    grounds = replace(SAFE, bands=(Band(0.01, 3),), unseen=(Unseen(1, 2, 3),))
    assert json.validate_json(json.dump_json(grounds)) == grounds


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"account_weight": 0.5}, "add up to 1.25"),
        ({"prior_start": 0.95}, "between the lowest"),
        ({"low_tier_from": 0.75}, "start above"),
        ({"low_tier_score": 0.9}, "score less"),
        ({"spot_check_start": 0.01}, "cannot start below"),
    ],
)
def test_settings_that_contradict_each_other_are_refused(change, message):
    with pytest.raises(ValidationError, match=message):
        AutopilotSettings(**change)


@pytest.mark.parametrize(
    ("checked", "wrong", "interval"),
    [(0, 0, (0, 1)), (20, 0, (0, 0.161)), (100, 5, (0.022, 0.112))],
)
def test_the_error_rates_interval_is_wilsons(checked, wrong, interval):
    assert ErrorRate(checked, wrong).interval == pytest.approx(interval, abs=0.001)
