from decimal import Decimal

import pytest

from automation.exports import layouts
from automation.preview import preview
from invoices.models import Bill
from tenants.refusals import Refusal
from tests.automation.making import approved, entry_of, only, ready, sent
from tests.investigations.banking import imported
from tests.making import edited


def test_a_foreign_bill_goes_to_the_register_only_with_a_rate(business, owner):
    bill = ready(business, by=owner, currency="EUR")
    with pytest.raises(Refusal, match="Enter the exchange rate: what 1 EUR was worth in GBP"):
        approved(bill, by=owner)

    approved(edited(bill, by=owner, exchange_rate=Decimal("0.85")), by=owner)

    (row,) = layouts.quickbooks([entry_of(bill).posting], {})["bills"]
    assert row["Exchange Rate"] == Decimal("0.85")


@only("quickbooks", "odoo")
def test_a_ledger_with_no_rate_for_the_day_is_not_left_to_guess(books, business, owner):
    with pytest.raises(Refusal, match="Enter the exchange rate"):
        sent(business, by=owner, currency="USD")


@only("xero")
def test_xero_is_left_to_use_its_own_rate_for_the_day(books, business, owner):
    assert sent(business, by=owner, currency="EUR").state == "published"


def test_imported_history_needs_no_rate_to_be_corrected(business):
    business.tax_registered = False
    business.save()
    imported(business, "history", "2026-01-05,Acme,A-1,Ink,9.00,EUR,Stock")
    assert preview(Bill.objects.get()).exchange_rate is None
