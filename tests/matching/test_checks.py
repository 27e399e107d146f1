"""The checks as pure functions, on tiny books."""

import datetime as dt
from dataclasses import replace
from decimal import Decimal
from itertools import count

import pytest

from invoices.content import LineContent, content_from
from invoices.reading.values import Kind
from matching.checks.banking import BankDetails
from matching.checks.books import Books, KnownOrder, Limits, OpenLine, OtherBill, SparePayment
from matching.checks.running import check
from tests.making import a_reading

DAY = dt.date(2026, 3, 14)
IBAN = "GB33BUKB20201555555555"
ids = count(1)


def bill(*lines, each=None, **fields):
    content = content_from(a_reading(*lines, **{"po_number": "PO-1001"} | fields))
    lines = tuple(replace(line, **each or {}) for line in content.lines)
    return replace(content, supplier_id=1, lines=lines)


def order(*lines, number="PO-1001", each=None, **fields):
    """Everything has arrived, unless `each` says otherwise."""
    made = [
        OpenLine(
            id=next(ids),
            description=line.description,
            quantity=line.quantity,
            unit_price=line.unit_price,
            **{"received": line.quantity}
            | {k: Decimal(v) if type(v) is int else v for k, v in (each or {}).items()},
        )
        for line in a_reading(*lines).lines
    ]
    usual = {"date": dt.date(2026, 3, 1), "currency": "GBP", "supplier": "Acme"}
    return KnownOrder(id=next(ids), number=number, lines=tuple(made), **usual | fields)


def outcome(content, *orders, **books):
    usual = {"limits": Limits(needs_receipts=True), "keeps_orders": bool(orders), "orders": orders}
    return check(content, Books(business="Corner Cafe", currency="GBP", **usual | books))


def found(content, *orders, **books):
    return {str(each.code) for each in outcome(content, *orders, **books).findings}


def taken(content, *orders, **books):
    pairs = outcome(content, *orders, **books).match.pairs
    return [(x.order.number, x.line.description, x.quantity) for x, _ in pairs]


@pytest.mark.parametrize(
    ("billed", "line", "expected"),
    [
        ("10 bolts at 2.00", {}, {"three_way_match"}),
        ("10 bolts at 2.04", {}, {"three_way_match"}),
        ("10 bolts at 2.05", {}, {"price_variance"}),
        ("10 bolts at 1.50", {}, {"price_variance"}),
        ("6 bolts at 2.00", {"received": 6}, {"partial_shipment"}),
        ("4 bolts at 2.00", {"billed": 6}, {"three_way_match"}),
        ("8 bolts at 2.00", {"received": 6}, {"quantity_variance"}),
        ("10 bolts at 2.00", {"received": 0}, {"awaiting_receipt"}),
        ("4 bolts at 2.00", {"received": 6, "billed": 6}, {"awaiting_receipt"}),
        ("5 bolts at 2.00", {"billed": 8}, {"overbilling", "quantity_variance"}),
        ("12 bolts at 2.00", {"received": 12}, {"overbilling"}),
        ("10 bolts at 2.00", {"received": 0, "is_service": True}, {"two_way_match"}),
        ("10 toner at 2.00", {}, {"unordered_line"}),
    ],
)
def test_a_line_is_judged_against_ten_bolts_ordered_at_two(billed, line, expected):
    assert found(bill(billed), order("10 bolts at 2.00", each=line)) == expected


@pytest.mark.parametrize(
    ("fault", "code"),
    [
        ({"closed": True}, "po_closed"),
        ({"is_theirs": False}, "po_supplier_mismatch"),
        ({"currency": "EUR"}, "currency_mismatch"),
    ],
)
def test_an_order_that_cannot_be_billed_is_never_a_clean_match(fault, code):
    assert found(bill(), order(**fault)) == {code}


def test_a_finding_gives_its_figures_and_its_order():
    ordered = order()
    (finding,) = outcome(bill("10 bolts at 2.50"), ordered).findings
    assert finding.message == (
        "Line 1 (bolts) is billed at 2.50 GBP, but order PO-1001 says 2.00 GBP: "
        "5.00 GBP more in all."
    )
    assert (finding.figures["difference"], finding.order_ids) == ("5.00", (ordered.id,))


def test_small_price_rises_are_capped_by_amount_on_a_line_and_on_the_bill():
    assert found(bill("1000 bolts at 2.03"), order("1000 bolts at 2.00")) == {"price_variance"}
    ordered = order("500 bolts at 2.00", "500 washers at 2.00")
    assert found(bill("500 bolts at 2.03", "500 washers at 2.03"), ordered) == {"price_variance"}


@pytest.mark.parametrize(
    ("billed", "unit", "ordered", "order_unit", "code", "quantity"),
    [
        ("1 bolts at 20.00", "box of 10", "10 bolts at 2.00", "each", "three_way_match", 10),
        ("10 bolts at 20.00", "box of 10", "10 bolts at 2.00", "each", "overbilling", 100),
        ("30 bolts at 2.00", "pcs", "3 bolts at 20.00", "Box/10", "three_way_match", 3),
        ("30 bolts at 2.00", "", "3 bolts, box of 10 at 20.00", "", "three_way_match", 3),
        ("2000 wax at 0.01", "g", "2 wax at 10.00", "kg", "three_way_match", 2),
        ("30 bolts at 2.00", "each", "3 bolts at 20.00", "box", "unit_mismatch", 3),
        ("30 bolts at 2.00", "", "3 bolts at 20.00", "", "unit_mismatch", 3),
        ("2 wax at 10.00", "litre", "2 wax at 10.00", "kg", "unit_mismatch", 2),
    ],
)
def test_units_are_converted_where_they_can_be(billed, unit, ordered, order_unit, code, quantity):
    both = bill(billed, each={"unit": unit}), order(ordered, each={"unit": order_unit})
    assert outcome(*both).findings[0].code == code
    assert taken(*both)[0][2] == quantity


def test_lines_are_paired_as_a_whole_whatever_their_order_and_wording():
    ordered = order("5 Hex bolt M8 at 1.00", "5 Hex bolt M6 at 1.00", "9 Washer zinc at 0.10")
    billed = bill("9 ZINC WASHERS at 0.10", "5 bolts hex M6 at 1.00", "5 bolts hex M8 at 1.00")
    names = [description for _, description, _ in taken(billed, ordered)]
    assert names == ["Washer zinc", "Hex bolt M6", "Hex bolt M8"]


def test_two_batches_of_one_item_add_up_and_do_not_borrow_a_like_line():
    ordered = order("10 Bolt M6 at 2.00", "10 Bolt M8 at 2.00")
    assert "overbilling" in found(bill("10 Bolt M6 at 2.00", "10 Bolt M6 at 2.00"), ordered)


def test_one_line_can_cover_the_same_goods_on_two_orders():
    orders = order(), order("5 bolts at 2.00", number="PO-1007")
    billed = bill("15 bolts at 2.00", po_number="PO-1001, PO-1007")
    assert found(billed, *orders) == {"multiple_pos", "three_way_match"}
    assert sorted(taken(billed, *orders)) == [("PO-1001", "bolts", 10), ("PO-1007", "bolts", 5)]


@pytest.mark.parametrize("quoted", [None, "1001", "po 01001", "PO-1O01", "PO-1010", "PO-1002"])
def test_an_order_is_found_when_its_number_is_missing_or_mistyped(quoted):
    orders = order(), order("3 saws at 9.00", number="PO-1002")
    assert taken(bill(po_number=quoted), *orders) == [("PO-1001", "bolts", 10)]
    assert found(bill(po_number=quoted), *orders) == {"three_way_match"}


def test_leaving_the_order_number_off_hides_nothing():
    assert found(bill("10 bolts at 3.00", po_number=None), order()) == {"price_variance"}
    assert found(bill(po_number=None), order(each={"billed": 10})) == {"po_not_found"}


def test_two_orders_that_fit_equally_are_a_question():
    orders = order(), order(number="PO-1002")
    assert found(bill(po_number=None), *orders) == {"po_not_found"}
    assert taken(bill(po_number=None), *orders) == []


def test_a_number_like_no_orders_is_reported_even_if_the_lines_fit_one():
    assert "po_not_found" in found(bill(po_number="PO-7788"), order())
    assert found(bill(po_number="PO-7788")) == {"non_po_bill"}


def test_a_bill_with_no_items_takes_the_whole_order_only_if_the_sum_agrees():
    ordered = order("10 bolts at 2.00", "5 nuts at 1.00")

    def for_sum(net):
        lines = (LineContent(description="", net=Decimal(net)),)
        return replace(bill(f"1 goods at {net}"), lines=lines)

    assert found(for_sum(25), ordered) == {"three_way_match"}
    assert [quantity for *_, quantity in taken(for_sum(25), ordered)] == [10, 5]
    assert found(for_sum(20), ordered) == {"unordered_line"}
    assert "overbilling" in found(for_sum(30), ordered)


def test_freight_that_was_not_ordered_passes_only_within_its_tolerance():
    billed, allowing = bill("10 bolts at 2.00", "1 Delivery at 6.00"), Limits(charges_amount=6)
    assert found(billed, order()) == {"unordered_line"}
    assert found(billed, order(), limits=allowing) == {"two_way_match"}


def test_a_discount_on_the_order_must_be_on_the_bill():
    ordered = order("10 bolts at 2.00", "1 Discount at -4.00")
    assert found(bill("10 bolts at 2.00", "1 Rebate at -4.00"), ordered) == {"three_way_match"}
    assert found(bill("5 bolts at 2.00", "1 Rebate at -2.00"), ordered) == {"three_way_match"}
    assert found(bill("10 bolts at 2.00"), ordered) == {"price_variance"}


def test_a_credit_gives_back_goods_but_not_for_a_price_reduction():
    ordered = order(each={"billed": 10})
    assert taken(bill("3 bolts at 2.00", kind=Kind.CREDIT_NOTE), ordered)[0][2] == -3
    assert taken(bill("10 bolts at 0.20", kind=Kind.CREDIT_NOTE), ordered)[0][2] == 0


def other(number, days_ago=0, **fields):
    usual = {"currency": "GBP", "net": Decimal(20), "total": Decimal(24), "supplier": "Acme"}
    date = DAY - dt.timedelta(days_ago)
    return OtherBill(id=next(ids), number=number, date=date, **usual | fields)


@pytest.mark.parametrize(
    ("twin", "expected"),
    [
        (other("INV-003411"), "duplicate"),
        (other("3411"), "duplicate"),
        (other("INV-34l1"), "duplicate"),
        (other("INV-3411", 20, total=Decimal(99), net=Decimal(80)), "duplicate"),
        (other("INV-3411", 80), "duplicate"),
        (other("INV-3411", -30, total=None, was_imported=True), "duplicate"),
        (other("77", 200, same_file=True), "duplicate"),
        (other("R-9", -1, kind=Kind.RECEIPT), "duplicate"),
        (other("R-9", -20, kind=Kind.RECEIPT), "possible_duplicate"),
        (other(""), "possible_duplicate"),
        (other("INV-3412", 1), "possible_duplicate"),
        (other("INV-3411A", 9), "possible_duplicate"),
        (other("INV-3411", same_supplier=False), "possible_duplicate"),
        (other("", -25, total=None, net=Decimal(24), was_imported=True), "possible_duplicate"),
        (other("INV-3380", 28), None),
        (other("", 28, was_imported=True), None),
        (other("INV-3411", 365), None),
        (other("INV-3411", kind=Kind.CREDIT_NOTE), None),
        (other("INV-3411", 9, same_supplier=False, supplier="Bolt Ltd"), None),
        (other("INV-3411", -30, same_supplier=False, supplier="ACME"), "possible_duplicate"),
        (other("INV-3411", -30, same_supplier=False, supplier=""), "possible_duplicate"),
    ],
)
def test_a_twin_is_told_from_a_bill_that_only_resembles_it(twin, expected):
    codes = found(bill(number="INV-3411", po_number=None), lookalikes=(twin,))
    assert codes - {"non_po_bill"} == ({expected} if expected else set())


@pytest.mark.parametrize(("tax", "is_wrong"), [("5.00", False), ("4.00", False), ("4.38", True)])
def test_tax_at_one_overall_rate_may_leave_some_lines_exempt(tax, is_wrong):
    billed = bill("10 bolts at 2.00", "5 books at 1.00", each={"tax_rate": None}, tax=Decimal(tax))
    assert ("tax_mismatch" in found(billed, overall_rate=Decimal(20))) == is_wrong


def test_a_steady_bill_is_recurring_and_one_far_above_it_is_unusual():
    history = tuple(other(str(days), days) for days in (28, 59, 90))
    assert found(bill(), history=history, lookalikes=history) == {"recurring_bill"}
    assert found(bill("70 bolts at 2.00"), history=history) == {"unusual_amount", "non_po_bill"}


@pytest.mark.parametrize(
    ("printed", "changed"),
    [
        ({"iban": "gb33 bukb 2020 1555 5555 55"}, False),
        ({"bank_code": "20-20-15", "bank_account": "55555555"}, False),
        ({}, False),
        ({"iban": "GB94BARC10201530093459"}, True),
        ({"iban": IBAN, "bank_code": "20-20-15", "bank_account": "12345678"}, True),
        ({"bank_code": "40-11-22", "bank_account": "55555555"}, True),
    ],
)
def test_every_way_of_paying_must_be_to_a_known_account(printed, changed):
    codes = found(bill(**printed), bank_accounts=(BankDetails(IBAN),))
    assert ("bank_details_changed" in codes) == changed


@pytest.mark.parametrize(
    ("fields", "books", "code"),
    [
        ({"total": Decimal(42)}, {}, "totals_mismatch"),
        ({"tax": Decimal(3), "total": Decimal(23)}, {}, "tax_mismatch"),
        ({"other_date": dt.date(2026, 4, 3)}, {}, "ambiguous_date"),
        ({}, {"lock_date": DAY}, "locked_period"),
        ({"kind": Kind.OTHER}, {}, "not_a_bill"),
        ({"paid": Decimal(24)}, {}, "already_paid"),
        ({}, {"payments": (SparePayment(DAY, Decimal(24)),)}, "already_paid"),
        ({"addressee": "Harbour Garage Ltd"}, {}, "wrong_addressee"),
        ({"addressee": "THE CORNER CAFÉ LIMITED"}, {}, "non_po_bill"),
        ({"supplier_tax_number": "GB111222333"}, {"tax_numbers": ("999888777",)}, "new_supplier"),
    ],
)
def test_the_gravest_finding_comes_first(fields, books, code):
    assert outcome(bill(**fields), **books).findings[0].code == code


def is_misaddressed(addressee, business="Harbour Cafe Ltd", accepted=()):
    history = tuple(OtherBill(id=1, addressee=each) for each in accepted)
    books = Books(business=business, currency="GBP", history=history)
    return "wrong_addressee" in {x.code for x in check(bill(addressee=addressee), books).findings}


@pytest.mark.parametrize(
    "addressee",
    [
        "Harbour Cafe Holdings Ltd",
        "Harbour Cafe Holdings",
        "Harbour Cafe (Leeds) Ltd",
        "Harbour Cafe 2 Ltd",
        "New Harbour Cafe Ltd",
        "Harbour Ltd",
        "Harbour Cafe GmbH",
        "Harbour Cafe, Inc.",
        "Harbour Cafe GmbH, attn Accounts",
        "Harbour Cafe GmbH Accounts Payable",
        "Harbour Cafe Holdings Ltd c/o Harbour Cafe Ltd",
        "Quay Foods Ltd t/a Harbour Cafe",
    ],
)
def test_a_bill_to_a_sister_company_is_not_ours(addressee):
    assert is_misaddressed(addressee)
    assert is_misaddressed(addressee, accepted=["Harbour Cafe", "Harbour Cafe Ltd"])
    assert not is_misaddressed(addressee, accepted=[addressee.upper()])


@pytest.mark.parametrize(
    "addressee",
    [
        "Harbour Cafe",
        "THE HARBOUR CAFÉ LIMITED",
        "Harbour Cafe, Ltd.",
        "Harbor Cafe Ltd",
        "HarbourCafcLtd",
        "Harbour Cafe Lirnited",
        "Harbour Cafe, attn Accounts",
        "Harbour Cafe FAO Jo Smith",
        "Harbour Cafe Accounts Payable",
        "Attn: Jo Smith, Harbour Cafe Ltd",
        "Harbour Cafe Ltd 3 Dock Lane",
        "Harbour Cafe Ltd (Leeds branch)",
        "Harbour Cafe Ltd t/a The Galley",
        "Harbour Cafe c/o North Accountants LLP",
        "Messrs. Harbour Cafe Ltd",
        "Firma Harbour Cafe",
        "Accounts Payable Harbour Cafe Ltd",
        "HAR001 Harbour Cafe Ltd",
    ],
)
def test_our_name_may_be_written_in_many_ways(addressee):
    assert not is_misaddressed(addressee)


def test_a_bill_to_the_trading_company_is_not_its_parents():
    assert is_misaddressed("Harbour Cafe Ltd", business="Harbour Cafe Holdings Ltd")


def test_a_bill_that_is_part_paid_says_what_is_left():
    content = bill("1 oven at 1000.00", rate=0, paid=Decimal(300))
    finding = outcome(content).findings[0]
    assert finding.code == "already_paid"
    assert all(figure in finding.message for figure in ("300.00", "1,000.00", "700.00"))
    assert "already_paid" not in found(replace(content, paid=Decimal(0)))


def test_a_receipt_may_be_for_an_invoice_in_the_history_unless_the_amount_is_a_habit():
    receipt = bill(kind=Kind.RECEIPT, number="R-77", po_number=None)
    past = tuple(other("", days, total=None, was_imported=True) for days in (20, 50))
    assert "possible_duplicate" in found(receipt, lookalikes=past[:1])
    assert "possible_duplicate" not in found(receipt, lookalikes=past)


def test_a_credit_in_another_currency_gives_no_goods_back():
    ordered = order(each={"billed": 10}, currency="EUR")
    assert taken(bill("3 bolts at 2.00", kind=Kind.CREDIT_NOTE), ordered)[0][2] == 0


def test_dearer_lines_do_not_hide_ordered_goods_on_a_bill_that_quotes_no_order():
    ordered = order("10 bolts at 2.00", "1 Delivery at 5.00")
    for line, code in [("30 bolts at 2.50", "po_not_found"), ("1 Delivery at 9.00", "non_po_bill")]:
        assert found(bill(line, "1 lathe at 900.00", po_number=None), ordered) == {code}


@pytest.mark.parametrize("kind", [Kind.RECEIPT, Kind.INVOICE])
@pytest.mark.parametrize("reference", ["", "DD 884120"])
def test_a_habit_does_not_excuse_spending_that_was_booked_days_before(kind, reference):
    fed = tuple(other(reference, days, kind=kind, was_imported=True) for days in (2, 30, 61))
    invoice = bill(number="INV-3411", po_number=None)
    assert "possible_duplicate" in found(invoice, lookalikes=fed)
    assert "possible_duplicate" not in found(invoice, lookalikes=fed[1:])


@pytest.mark.parametrize("step", [1, 137])
def test_a_supplier_may_bill_one_amount_daily_under_its_own_numbers(step):
    past = tuple(other(f"INV-{3411 - days * step}", days, was_imported=True) for days in (1, 2, 3))
    assert "possible_duplicate" not in found(bill(number="INV-3411"), lookalikes=past)
