import pytest

from invoices.charts.accounts import starting_accounts
from invoices.charts.tax_codes import EU_RATES, REVERSE_CHARGE, STANDARD, starting_tax_codes


@pytest.mark.parametrize("country", ["GB", "US", "AU", "JP", *EU_RATES])
def test_every_account_defaults_to_a_tax_code_that_its_country_has(country):
    codes = [each.code for each in starting_tax_codes(country)]
    assert len(set(codes)) == len(codes)
    assert {each.tax_code for each in starting_accounts(country)} <= set(codes)


@pytest.mark.parametrize(("country", "rate"), [("GB", 20), ("AU", 10), ("DE", 19), ("HU", 27)])
def test_reverse_charge_has_its_own_code_at_the_standard_rate(country, rate):
    rates = {each.code: each.percent for each in starting_tax_codes(country)}
    assert rates[STANDARD] == rates[REVERSE_CHARGE] == rate


def test_the_united_states_has_no_tax_to_reclaim():
    assert {each.percent for each in starting_tax_codes("US")} == {0}
