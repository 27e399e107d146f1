import pytest

from matching.checks.running import check
from matching.classifier.cases import FREQUENCIES, made_up_case
from matching.classifier.measurements import NAMES, measure
from matching.classifier.model import classify
from matching.findings import GRAVEST_FIRST, Code


def test_every_code_is_ranked_and_generated():
    assert sorted(GRAVEST_FIRST) == sorted(FREQUENCIES) == sorted(Code)


@pytest.mark.parametrize("intent", Code)
def test_the_checks_and_the_shipped_model_each_see_what_a_new_case_was_made_to_be(intent):
    checked = named = 0
    for index in range(8):
        case = made_up_case(f"test {intent} {index}", intent=intent)
        outcome = check(case.content, case.books)
        measurements = measure(case.content, case.books, outcome.match)
        scenario = classify(measurements)
        assert set(measurements) <= set(NAMES)
        assert scenario.reasons
        checked += outcome.findings[0].code == intent
        named += scenario.code == intent
    assert min(checked, named) >= 7
