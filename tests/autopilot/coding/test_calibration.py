import random

import pytest

from autopilot.coding.calibration import Calibration, Outcome, as_rows


def calibrated(*runs):
    """Each run is a score, how many bills had it, and the share of those that were wrong."""
    bills = [(score, at < count * wrong) for score, count, wrong in runs for at in range(count)]
    random.Random(0).shuffle(bills)
    return Calibration.of(
        as_rows([Outcome(*bill, False, day, 1) for day, bill in enumerate(bills)])
    )


def test_with_no_record_even_a_perfect_score_is_over_the_default_budget():
    assert calibrated().chance_wrong(1.0) > 0.02


def test_a_clean_record_earns_a_chance_within_the_budget():
    assert calibrated((0.99, 60, 0)).chance_wrong(0.99) < 0.02


def test_a_long_record_overrules_the_score():
    calibration = calibrated((0.99, 2000, 0.1), (0.6, 1000, 0.25))
    assert calibration.chance_wrong(0.99) == pytest.approx(0.1, abs=0.02)
    assert calibration.chance_wrong(0.6) == pytest.approx(0.25, abs=0.04)


def test_no_bill_is_taken_to_be_safer_than_surer_ones_have_proved():
    assert calibrated((0.998, 200, 0.08), (0.97, 400, 0)).chance_wrong(0.97) > 0.04


def test_one_suppliers_run_on_one_day_earns_less_than_as_many_days_of_bills():
    burst = Calibration.of(as_rows([Outcome(0.99, False, False, 1, 1)] * 100))
    assert burst.chance_wrong(0.99) > 1.5 * calibrated((0.99, 100, 0)).chance_wrong(0.99)
