"""A history file that lists bills which are already here."""

import datetime as dt
from decimal import Decimal

import pytest

from invoices.content import PaidWith
from invoices.models import Bill, BillLine
from invoices.reading.values import Kind
from tests.investigations.banking import imported
from tests.making import a_bill, published

RECEIPT = {"kind": Kind.RECEIPT, "number": None}


def added(business, *rows):
    """Each row is "day of March,reference,amount". Returns the amounts that were stored."""
    lines = [f"Acme Supplies Ltd,2026-03-{row}" for row in rows]
    imported(business, "history", *lines, headings="supplier,date,reference,amount")
    stored = BillLine.objects.filter(bill__source="history")
    return sorted(stored.values_list("net", flat=True))


def test_a_bill_that_came_from_the_ledger_is_not_added_again(business, owner):
    published(a_bill(business, number="A-1"), by=owner)
    Bill.objects.update(source="ledger", document=None)
    assert added(business, "14,A-001,20.00", "14,A-2,21.00") == [21]


@pytest.mark.parametrize(
    ("rows", "new"),
    [
        (["14,,20.00"], []),
        (["14,,24.00"], []),
        (["14,,15.00", "14,,5.00"], []),
        (["14,20260314-24.00,20.00"], []),
        (["14,,20.00", "14,,20.00"], [20]),
        (["14,X,20.00", "14,Y,20.00"], [20]),
        (["14,,15.00", "14,,7.00", "14,,5.00"], [7]),
        (["15,,20.00"], [20]),
        (["14,,21.00"], [21]),
        (["14,,-20.00"], [20]),
    ],
)
def test_a_receipt_with_no_number_stands_for_one_purchase(business, owner, rows, new):
    receipt = a_bill(business, "1 mop at 15.00", "1 pail at 5.00", **RECEIPT)
    published(receipt, by=owner, paid_with=PaidWith.CARD)
    assert added(business, *rows) == new


def test_it_stands_for_one_purchase_across_files_too(business, owner):
    published(a_bill(business, **RECEIPT), by=owner, paid_with=PaidWith.CARD)
    assert added(business, "14,,20.00") == []
    assert added(business, "14,,20.00", "14,,20.00") == [20]
    assert added(business, "14,,20.00", "14,,20.00", "15,,3.00") == [3, 20]


def test_a_days_receipts_are_each_found_among_its_rows(business, owner):
    for price in ("9.50", "4.00"):
        published(
            a_bill(business, f"1 fare at {price}", **RECEIPT), by=owner, paid_with=PaidWith.CARD
        )
    assert added(business, "14,,4.00", "14,,9.50", "14,,9.50") == [Decimal("9.50")]


@pytest.mark.parametrize(("reference", "new"), [("INV-7", []), ("", []), ("INV-8", [20])])
def test_a_bill_is_known_by_its_posting_date(business, owner, reference, new):
    published(a_bill(business, number="INV-7"), by=owner, posting_date=dt.date(2026, 3, 31))
    assert added(business, f"31,{reference},20.00") == new


def test_a_bill_that_its_number_has_found_stands_for_no_other_row(business, owner):
    published(a_bill(business, number="INV-7"), by=owner)
    assert added(business, "14,,20.00", "14,INV-7,20.00") == [20]


def test_a_foreign_receipt_is_known_by_what_it_was_booked_at(business, owner):
    receipt = a_bill(business, currency="EUR", **RECEIPT)
    published(receipt, by=owner, paid_with=PaidWith.CARD, exchange_rate=Decimal("0.85"))
    assert added(business, "14,,17.00") == []
