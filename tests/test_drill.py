import pytest

from tests.drill import FAULTS, drilled


@pytest.mark.simulation
def test_nothing_is_lost_or_published_twice_whatever_is_killed(tmp_path):
    with drilled(tmp_path) as drill:
        report = drill.run(54, faults=len(FAULTS))
    assert report.problems == []
    assert report.struck.keys() == FAULTS.keys()
    assert len(report.acknowledged) == 54
    assert report.in_ledger >= 15
