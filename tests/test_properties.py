"""What holds for any amount, date, table, bill or payment. The cases are the same on every run."""

import csv
import datetime as dt
import io
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal

from babel.dates import format_date
from hypothesis import given, settings
from hypothesis import strategies as st

from investigations.reconciling.matcher import reconcile
from invoices.money import rounded, smallest_unit, spread
from invoices.reading.fields.dates import find_dates
from invoices.tables import amounts, dates
from invoices.tables.history import HISTORY
from invoices.tables.refusals import BadCell, Refused
from invoices.tables.table import read
from tests.investigations import test_matcher as paying
from tests.matching import test_checks as matching

seeded = settings(derandomize=True, max_examples=100, deadline=None, database=None)

CURRENCIES = st.sampled_from(["GBP", "JPY", "KWD"])
MONEY = st.decimals(-(10**9), 10**9, places=2)
DAYS = st.dates(dt.date(2001, 1, 1), dt.date(2039, 12, 31))
LANGUAGES = st.sampled_from(["en_GB", "en_US", "de", "fr", "es", "nl"])
GOODS = st.lists(
    st.tuples(
        st.integers(1, 500),
        st.sampled_from(["bolts", "toner", "flour", "cable", "gloves", "paint"]),
        st.decimals("0.50", 900, places=2),
    ),
    min_size=1,
    unique_by=lambda each: each[1],
)


def spelt(amount, mark, group):
    return f"{amount:,}".translate({ord(","): group, ord("."): mark})


def lines_of(goods):
    return [f"{quantity} {name} at {price}" for quantity, name, price in goods]


@seeded
@given(st.decimals(-(10**12), 10**12, places=6), CURRENCIES)
def test_rounding_moves_half_a_unit_at_most_and_treats_credits_alike(amount, currency):
    result, unit = rounded(amount, currency), smallest_unit(currency)
    assert result % unit == 0
    assert abs(result - amount) <= unit / 2
    assert rounded(-amount, currency) == -result


@seeded
@given(MONEY, st.lists(st.decimals("0.01", 10**6, places=2), min_size=1, max_size=20), CURRENCIES)
def test_a_spread_amount_loses_nothing_and_stays_in_proportion(amount, shares, currency):
    amount, unit = rounded(amount, currency), smallest_unit(currency)
    parts = spread(amount, shares, currency)
    assert sum(parts) == amount
    for part, share in zip(parts, shares, strict=True):
        assert part % unit == 0
        assert abs(part - amount * share / sum(shares)) <= unit * len(shares) / 2


@seeded
@given(
    MONEY,
    st.sampled_from([(".", ","), (",", "."), (",", " "), (".", "'"), (".", "")]),
    st.sampled_from(["-{}", "({})", "{}-", "{} CR", "-£{}", "€ -{}"]),
)
def test_a_cells_amount_is_read_back_however_it_is_spelt(amount, marks, credit):
    text = (credit if amount < 0 else "{}").format(spelt(abs(amount), *marks))
    assert amounts.parse(text, marks[0]) == amount


@seeded
@given(st.text("0123456789.,-/ ()eE£T:", max_size=30) | st.text(max_size=12))
def test_any_text_is_a_value_or_a_named_refusal(text):
    with suppress(BadCell):
        assert abs(amounts.parse(text, ".")) < amounts.LARGEST
    with suppress(BadCell):
        assert isinstance(dates.parse(text, "dmy"), dt.date)
    assert all(0 <= each.start < each.end <= len(text) for each in find_dates(text))


@seeded
@given(DAYS, LANGUAGES, st.sampled_from(["d MMMM y", "dd MMM y", "MMMM d, y", "y-MM-dd"]))
def test_a_date_that_names_its_month_or_leads_with_its_year_has_one_reading(day, language, form):
    text = format_date(day, form, language)
    (printed,) = find_dates(f"Date: {text}")
    assert printed.day_first == printed.month_first == day
    assert dates.parse(text, "dmy") == dates.parse(text, "mdy") == day


@seeded
@given(DAYS, st.sampled_from("/-"), st.booleans())
def test_a_date_in_figures_is_ambiguous_exactly_when_it_could_be_two_days(day, mark, day_first):
    text = day.strftime(mark.join(["%d", "%m", "%Y"] if day_first else ["%m", "%d", "%Y"]))
    (printed,) = find_dates(text)
    assert printed.read(day_first=day_first) == day
    assert bool(printed.is_ambiguous) == (day.day <= 12 and day.day != day.month)
    assert dates.parse(text, "dmy" if day_first else "mdy") == day


@seeded
@given(
    st.lists(
        st.tuples(DAYS, st.sampled_from(["Müller; Söhne", 'The "Bolt", Ltd', "Acme"]), MONEY),
        min_size=1,
        max_size=8,
    ),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from([(".", ","), (",", "."), (".", ""), (",", "")]),
    st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d %b %Y"]),
    st.sampled_from(["", "Purchases\r\n\r\n"]),
)
def test_a_table_gives_its_own_rows_however_it_was_saved_or_asks(
    entries, separator, encoding, marks, form, title
):
    text = io.StringIO()
    rows = [(day.strftime(form), name, spelt(amount, *marks)) for day, name, amount in entries]
    csv.writer(text, delimiter=separator).writerows([("Date", "Supplier", "Amount"), *rows])
    try:
        found = read(HISTORY, (title + text.getvalue()).encode(encoding)).rows
    except Refused:
        assert "/" in form
        assert all(day.day <= 12 for day, _, _ in entries)
    else:
        columns = ("date", "supplier", "amount")
        assert [tuple(row.values[name] for name in columns) for row in found] == entries


@seeded
@given(GOODS, st.data())
def test_a_bill_for_what_arrived_matches_in_any_order_of_lines(goods, data):
    order, shuffled = matching.order(*lines_of(goods)), data.draw(st.permutations(goods))
    bill = matching.bill(*lines_of(shuffled))
    assert matching.found(bill, order) == {"three_way_match"}
    assert sorted(matching.taken(bill, order)) == sorted(("PO-1001", n, q) for q, n, _ in goods)


@seeded
@given(GOODS, st.integers(2, 50), st.booleans())
def test_one_line_billed_at_a_multiple_is_never_a_clean_match(goods, times, of_price):
    (quantity, name, price), *rest = goods
    more = (quantity, name, price * times) if of_price else (quantity * times, name, price)
    found = matching.found(
        matching.bill(*lines_of([more, *rest])), matching.order(*lines_of(goods))
    )
    assert "three_way_match" not in found
    # A whole multiple of the price may be taken for a pack's.
    assert found & ({"price_variance", "unit_mismatch"} if of_price else {"overbilling"})


@seeded
@given(GOODS)
def test_an_order_that_is_billed_in_full_matches_no_second_bill(goods):
    order = matching.order(*lines_of(goods))
    order = replace(order, lines=tuple(replace(x, billed=x.quantity) for x in order.lines))
    assert "overbilling" in matching.found(matching.bill(*lines_of(goods)), order)


@seeded
@given(
    st.lists(st.integers(1, 6), min_size=1, max_size=6),
    st.lists(st.tuples(st.integers(1, 12), st.sampled_from(["", "INV-101", "102"])), max_size=6),
)
def test_matched_payments_add_up_and_pay_no_bill_twice(owed, paid):
    unit = Decimal("10.10")
    bills = [paying.bill(f"INV-{n}", unit * each) for n, each in enumerate(owed, 101)]
    lines = [
        paying.line(f"ACME SUPPLIES {quoted}", unit * each, pk=n)
        for n, (each, quoted) in enumerate(paid, 1)
    ]
    links = reconcile(lines, paying.books(*bills))
    shares = [share for link in links for share in link.settlement.shares]
    for link in links:
        assert sum(share.amount for share in link.settlement.shares) == link.line.amount
    for bill in bills:
        assert sum(x.amount for x in shares if x.bill_id == bill.id) <= bill.totals[0]
