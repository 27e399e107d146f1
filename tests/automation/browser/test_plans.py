"""The parts of the agent that need no browser."""

import datetime as dt
from decimal import Decimal

import pytest

from automation.browser.ledger.order_check import Charged, Goods, Ordered, mismatches
from automation.browser.plans.notation import Notation
from automation.models import Connection
from automation.preview import preview, steps
from tests.automation.making import ready


@pytest.mark.parametrize(
    ("point", "text", "number"),
    [
        (".", "£\xa01,234.50", "1234.5"),
        (",", "1.234,50\xa0€", "1234.5"),
        (",", "1 234,50 kr.", "1234.5"),
        (".", "Fr. -0.01", "-0.01"),
        (".", "(12.00)", "-12"),
        (".", "", None),
        (".", "1.2.3", None),
    ],
)
def test_a_number_is_read_as_the_ledger_spells_it(point, text, number):
    assert Notation(point=point).number(text) == (number and Decimal(number))


def test_a_date_with_its_day_and_month_swapped_is_another_date():
    day = dt.date(2026, 3, 4)
    assert [Notation(x).says("04/03/2026", day) for x in ("%d/%m/%Y", "%m/%d/%Y")] == [True, False]


@pytest.mark.parametrize(
    ("billed", "arrived", "changes", "told"),
    [
        ((10, 20), 10, {}, []),
        ((4, 7), 10, {}, []),
        ((10, 21), 10, {}, ["Bolts M8 was ordered at 2.00 and is billed at 2.10"]),
        ((10, 20), 8, {}, ["8 of M8 bolts have arrived and 10 are billed"]),
        ((10, 20), 0, {"needs_receipt": False}, []),
        ((12, 24), 12, {}, ["10 of M8 bolts were ordered and 12 are billed"]),
        ((10, 20), 10, {"description": "M10 bolts"}, ["Bolts M8 is not on it"]),
        ((10, 20), 10, {"supplier": "Bolt Bros"}, ["it was placed with Bolt Bros"]),
        ((10, 20), 10, {"currency": "EUR"}, ["it is in EUR"]),
    ],
)
def test_a_bill_is_held_to_its_order_and_its_receipt(billed, arrived, changes, told):
    row = {"description": "M8 bolts", "supplier": "ACME Ltd", "unit_price": Decimal("2.00")}
    ordered = Ordered(quantity=Decimal(10), **row | changes)
    came = Goods(description="M8 bolts", quantity=Decimal(arrived))
    line = Charged(description="Bolts M8", quantity=Decimal(billed[0]), net=Decimal(billed[1]))

    assert list(mismatches([ordered], [came], [line], [], supplier="Acme", currency="GBP")) == told


def test_the_preview_of_a_long_bill_is_the_plan_in_a_few_sentences(business, owner):
    bill = ready(business, *(f"{n} bolts at 2.00" for n in range(1, 31)), by=owner, number="B1")
    Connection.objects.create(business=business, kind="odoo-browser", state="connected")

    told = steps(bill, preview(bill))

    assert len(told) < 15
    assert "Open a new bill, then fill in Vendor (Acme Supplies Ltd)" in told[2]
    assert (
        "For each of the 30 lines, press Add a line, then fill in Label, Account, Quantity, Price "
        "and Taxes."
    ) in told
    assert "Press Confirm." in told
