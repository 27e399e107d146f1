"""The stand-ins' checks against the vendors' descriptions can fail."""

import json

import pytest
from jsonschema import ValidationError
from lxml.etree import DocumentInvalid

from tests.automation.ledgers import specs
from tests.automation.ledgers.standing_in import SPECS, Request

pytestmark = pytest.mark.skipif(not SPECS.exists(), reason="../shared/specs is not there")


@pytest.mark.parametrize("wrong", [{"Duedate": "2026-01-01"}, {"Type": "BILL"}, {"Total": 1}])
def test_xeros_description_refuses_a_misspelt_unknown_or_read_only_value(wrong):
    def check(invoice):
        body = json.dumps({"Invoices": [invoice]}).encode()
        specs.check_xero(Request("PUT", "", {}, {"xero-tenant-id": "t"}, body), ["Invoices"])

    check({"Type": "ACCPAY"})
    with pytest.raises(ValidationError):
        check(wrong)


@pytest.mark.parametrize("wrong", [{"Duedate": "2026-01-01"}, {"GlobalTaxCalculation": "Net"}])
def test_intuits_description_refuses_a_misspelt_or_unknown_value(wrong):
    specs.check_intuit("Bill", {"DueDate": "2026-01-01"})
    with pytest.raises((DocumentInvalid, ValueError)):
        specs.check_intuit("Bill", wrong)
