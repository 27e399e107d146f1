import datetime as dt
from dataclasses import replace
from decimal import Decimal

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from automation.postings import Books, NotPostable, PostedAccount, PostedTaxCode, posting_of
from invoices.content import BillContent, LineContent
from invoices.money import rounded
from invoices.reading.values import Kind

STANDARD, REDUCED, NONE, REVERSE = 1, 2, 3, 4
BOOKS = Books(
    reclaims_tax=True,
    accounts={1: PostedAccount(1, "310", "Stock")},
    tax_codes={
        STANDARD: PostedTaxCode(STANDARD, "S", "Standard", Decimal(20)),
        REDUCED: PostedTaxCode(REDUCED, "R", "Reduced", Decimal(5)),
        NONE: PostedTaxCode(NONE, "N", "No VAT", Decimal(0)),
        REVERSE: PostedTaxCode(REVERSE, "RC", "Reverse", Decimal(20), reverse_charge=True),
    },
    tracking={},
)


def line(net, code=STANDARD, **fields):
    return LineContent(description="", net=Decimal(net), account_id=1, tax_code_id=code, **fields)


def post(*lines, tax, total=None, books=BOOKS, **fields):
    total = Decimal(total or sum(each.net for each in lines) + Decimal(tax))
    bill = BillContent(
        date=dt.date(2026, 3, 1), currency="GBP", tax=Decimal(tax), total=total, lines=lines
    )
    return posting_of(replace(bill, **fields), supplier="Acme", books=books)


def amounts(posting):
    return [(str(each.net), str(each.tax)) for each in posting.lines]


def test_the_suppliers_odd_penny_of_tax_is_kept():
    assert amounts(post(line("100.00"), tax="20.01")) == [("100.00", "20.01")]


def test_tax_goes_to_the_lines_that_bear_it():
    posting = post(line("10.00"), line("40.00", REDUCED), line("7.00", NONE), tax="4.00")
    assert amounts(posting) == [("10.00", "2.00"), ("40.00", "2.00"), ("7.00", "0.00")]


def test_tax_that_a_line_does_not_reclaim_is_part_of_its_cost():
    twenty = {"tax_rate": Decimal(20)}
    posting = post(line("100.00", **twenty), line("50.00", NONE, **twenty), tax="30.00")
    assert amounts(posting) == [("100.00", "20.00"), ("60.00", "0.00")]


def test_a_tills_prices_are_divided_by_the_codes_when_it_prints_no_rates():
    milk_for_12, bleach_for_6 = line("11.33", NONE), line("5.67", STANDARD)
    posting = post(milk_for_12, bleach_for_6, tax="1.00")
    assert amounts(posting) == [("12.00", "0.00"), ("5.00", "1.00")]


def test_a_business_that_reclaims_nothing_books_the_gross_with_no_tax_code():
    posting = post(line("100.00"), tax="8.25", books=replace(BOOKS, reclaims_tax=False))
    assert (amounts(posting), posting.lines[0].tax_code) == ([("108.25", "0.00")], None)


def test_a_discount_takes_its_share_of_the_tax():
    posting = post(line("100.00"), line("-10.00", is_charge=True), tax="18.00")
    assert amounts(posting) == [("100.00", "20.00"), ("-10.00", "-2.00")]


def test_yen_have_no_places():
    posting = post(line("333"), line("334"), tax="133", currency="JPY")
    assert amounts(posting) == [("333", "66"), ("334", "67")]


def test_lines_with_more_places_than_the_currency_still_come_to_the_total():
    assert str(post(*[line("2.505")] * 4, tax="2.00", total="12.02").total) == "12.02"


def test_reverse_charge_keeps_its_code_and_adds_no_tax():
    posting = post(line("100.00", REVERSE), tax="0")
    assert (str(posting.total), posting.lines[0].tax_code.code) == ("100.00", "RC")


@pytest.mark.parametrize(("code", "tax"), [(STANDARD, "0"), (REDUCED, "20.00"), (REVERSE, "20.00")])
def test_a_tax_code_that_disagrees_with_the_printed_tax_is_refused(code, tax):
    with pytest.raises(NotPostable, match="the supplier charged"):
        post(line("100.00", code), tax=tax)


def test_a_unit_price_keeps_all_its_places():
    posting = post(
        line("164.80", quantity=Decimal(1000), unit_price=Decimal("0.1648")), tax="32.96"
    )
    assert str(posting.lines[0].unit_price) == "0.1648"


@pytest.mark.parametrize(
    ("fields", "problem"),
    [
        ({"total": "121.00"}, "add up"),
        ({"kind": Kind.RECEIPT}, "how it was paid"),
        ({"kind": Kind.OTHER}, "whether this is"),
        ({"other_date": dt.date(2026, 1, 3)}, "two ways"),
        ({"date": dt.date(26, 3, 1)}, "year"),
        ({"total": "-120.00"}, "positive"),
        ({"total": "620.00", "rounding": Decimal(500)}, "too much to be rounding"),
        ({"currency": ""}, "currency"),
        ({"books": replace(BOOKS, accounts={})}, "account for line 1"),
        ({"books": replace(BOOKS, lock_date=dt.date(2026, 3, 1))}, "locked"),
    ],
)
def test_each_obstacle_is_named(fields, problem):
    with pytest.raises(NotPostable, match=problem):
        post(line("100.00"), tax="20.00", **fields)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    rows=st.lists(
        st.tuples(st.integers(-5_000, 500_000), st.integers(1, 999), st.sampled_from([1, 2, 3])),
        min_size=1,
        max_size=8,
    ),
    reclaims=st.booleans(),
    stray=st.sampled_from(["0", "0.01", "-0.01"]),
)
def test_a_posting_always_comes_to_the_printed_total(rows, reclaims, stray):
    lines = [line(Decimal(pence) / 100, code, quantity=Decimal(n)) for pence, n, code in rows]
    tax = rounded(sum(x.net * BOOKS.tax_codes[x.tax_code_id].rate / 100 for x in lines), "GBP")
    total = sum(each.net for each in lines) + tax + Decimal(stray)
    assume(total >= 0)

    posting = post(*lines, tax=tax, total=str(total), books=replace(BOOKS, reclaims_tax=reclaims))

    assert (posting.total, posting.tax) == (total, tax if reclaims else 0)
    assert all(rounded(x.quantity * x.unit_price, "GBP") == x.net for x in posting.lines)
