import datetime as dt
from dataclasses import replace
from decimal import Decimal

import pytest

from benchmarks.investigations import score
from benchmarks.payment_cases import a_world
from investigations.investigating.drafting import draft
from investigations.investigating.pack import gather
from investigations.reconciling.books import Books
from investigations.reconciling.matcher import reconcile
from investigations.reconciling.values import Item, Line, Party

NAMES = {"acme": "Acme Supplies Ltd", "power": "Northern Power plc", "post": "Northern Post"}
MARCH = dt.date(2026, 3, 1)


def bill(number, total, party="acme", day=0, **more):
    details = {"currency": "GBP", "is_credit": number.startswith("CN")} | more
    date = MARCH + dt.timedelta(day)
    return Item(int(number[-3:]), party, number, date, totals=(Decimal(total),), **details)


def books(*bills):
    return Books([Party(key, name, n) for n, (key, name) in enumerate(NAMES.items(), 1)], bills)


def line(text, amount, day=20, pk=1):
    return Line(pk, MARCH + dt.timedelta(day), Decimal(amount), "GBP", text)


def linked(lines, *bills):
    links = reconcile(lines, books(*bills))
    return [sorted(share.bill_id for share in each.settlement.shares) for each in links]


@pytest.mark.parametrize(
    ("text", "parties"),
    [
        ("FPO ACME SUPPLIES LIMITED", ("acme",)),
        ("ACME SUPPL 00123", ("acme",)),
        ("DD ACMESUPPLIESLTD", ("acme",)),
        ("ACM SPPLS", ("acme",)),
        ("NORTHRN POWER", ("power",)),
        ("NORTHERN PO", ("post", "power")),
        ("NORTHERN GAS", ()),
    ],
)
def test_a_name_is_known_however_the_bank_mangles_it(text, parties):
    assert books().clues(line(text, 1)).parties == parties


@pytest.mark.parametrize(
    ("text", "amount", "bills"),
    [
        ("inv 101", "100.10", [[101]]),
        ("ACME SUPPLIES", "100.10", [[101]]),
        ("ACME SUPPLIES 101/102", "350.30", [[101, 102]]),
        ("ACME SUPPLIES", "350.30", [[101, 102]]),
        ("ACME SUPPLIES INV-102", "220.20", [[102, 900]]),
        ("SOMEONE ELSE", "100.10", []),
        ("ACME SUPPLIES INV-101", "100.00", []),
        ("ACME SUPPLIES INV-777", "100.10", []),
        ("NORTHERN POWER", "100.10", []),
    ],
)
def test_a_payment_is_linked_only_when_it_points_to_bills_that_it_equals(text, amount, bills):
    owed = bill("INV-101", "100.10"), bill("INV-102", "250.20"), bill("CN-900", "30.00")
    assert linked([line(text, amount)], *owed) == bills


def test_two_equal_bills_leave_one_payment_unlinked_and_two_linked():
    twins = bill("INV-101", "80"), bill("INV-102", "80", day=2)
    assert linked([line("ACME SUPPLIES", "80")], *twins) == []
    both = [line("ACME SUPPLIES", "80", pk=pk) for pk in (1, 2)]
    assert linked(both, *twins) == [[101], [102]]


def test_instalments_are_linked_once_they_add_up():
    parts = [line("ACME INV-101", "30"), line("ACME INV-101", "70", day=40, pk=2)]
    assert linked(parts[:1], bill("INV-101", "100")) == []
    assert linked(parts, bill("INV-101", "100")) == [[101], [101]]


def test_a_bill_is_never_paid_twice():
    twice = [line("ACME INV-101", "100", pk=pk) for pk in (1, 2)]
    assert linked(twice, bill("INV-101", "100")) == [[101]]


@pytest.mark.parametrize(
    ("paid", "owed", "cause"),
    [
        (line("ACME SUPPLIES INV-101", "500"), bill("INV-101", "1000"), "partial_payment"),
        (line("ACME SUPPLIES INV-101", "980", day=5), bill("INV-101", "1000"), "early_discount"),
        (line("ACME SUPPLIES INV-101", "1015"), bill("INV-101", "1000"), "bank_fee"),
        (line("ACME SUPPLIES INV-101", "999.98"), bill("INV-101", "1000"), "fx_rounding"),
        (
            line("ACME SUPPLIES INV-101", "90"),
            bill("INV-101", "100", currency="EUR"),
            "fx_rounding",
        ),
        (line("ACME SUPPLIES INV-101", "50"), bill("INV-101", "50", disputed=True), "dispute"),
        (line("ACME SUPPLIES INV-101", "50"), bill("INV-101", "50", day=45), "timing"),
        (line("FASTER PAYMENT", "500"), bill("INV-101", "500"), "missing_reference"),
        (line("ACME SUPPLIES INV-777", "61.20"), bill("INV-101", "500"), "missing_bill"),
        (line("MONTHLY SERVICE CHARGE", "8"), bill("INV-101", "500"), "bank_fee"),
        (line("SCHOOL FEES", "8"), bill("INV-101", "500"), None),
        (line("ACME SUPPLIES", "61.27"), bill("INV-101", "500"), None),
    ],
)
def test_what_is_not_linked_gets_its_cause_or_none(paid, owed, cause):
    assert linked([paid], owed) == []
    assert next((each.cause for each in draft(gather(paid, books(owed)))), None) == cause


def test_generated_books_are_matched_and_explained():
    count, _, _ = score(a_world(1, exceptions=110, matchable=400))
    assert count["right links"] >= 0.998 * count["links"]
    assert count["closed"] >= 0.95 * count["matchable"]
    assert count["right causes"] >= 0.97 * count["exceptions"]
    assert count["proper"] == count["unanswerable"]


def test_a_line_that_awaits_its_bill_does_not_take_next_months():
    waiting = replace(line("ACME SUPPLIES", "49.99", day=0), awaits_bill=True)
    assert linked([waiting], bill("INV-101", "49.99", day=6)) == [[101]]
    assert linked([waiting], bill("INV-101", "49.99", day=31)) == []
