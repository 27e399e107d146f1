import datetime as dt

import pytest

from matching.models import GoodsReceipt, Order
from matching.orders.quantities import received_not_billed
from matching.orders.verbs import save_orders
from tenants.refusals import Refusal
from tests.making import a_business
from tests.matching.ordering import an_order, order_details, receive


def test_saving_an_order_again_changes_nothing(business):
    details = order_details(business, "10 bolts at 2.00", "10 bolts at 2.10", ledger_id="7")
    assert len(save_orders(business=business, orders=[details], by=None).added) == 1
    again = save_orders(business=business, orders=[details], by=None)
    assert (again.added, again.changed) == ([], [])
    assert Order.objects.get().lines.count() == 2


def test_an_amended_order_keeps_its_receipts_even_on_a_dropped_line(business):
    an_order(business, "10 bolts at 2.00", "5 nuts at 1.00", "2 saws at 9.00", received=[4, 5])
    order = an_order(business, "12 Bolts at 2.00", "1 drill at 50.00")
    lines = {line.description: (line.quantity, line.receipts.count()) for line in order.lines.all()}
    assert lines == {"Bolts": (12, 1), "nuts": (0, 1), "drill": (1, 0)}


def test_a_ledger_takes_over_a_typed_order_and_may_use_its_number_again(business):
    typed = an_order(business)
    assert an_order(business, ledger_id="7") == typed
    assert an_order(business, ledger_id="8") != typed


def test_a_receipt_from_a_ledger_is_replaced_and_never_added_twice(business):
    order = an_order(business)
    for quantity in (4, 4, 6):
        receive(order, quantity, ledger_id="move-1")
    assert GoodsReceipt.objects.get().quantity == 6


def test_goods_to_accrue_for_are_net_of_returns_and_of_what_was_billed_elsewhere(business):
    order = an_order(business, received=[9], each={"billed_elsewhere": 2})
    receive(order, -3, date=dt.date(2026, 4, 2))
    values = [received_not_billed(business, as_of=dt.date(2026, m, 28)).get().value for m in (3, 4)]
    assert values == [14, 8]


def test_an_order_cannot_name_another_businesss_supplier(business):
    with pytest.raises(Refusal, match="not one of this business's"):
        save_orders(business=a_business("shop"), orders=[order_details(business)], by=None)
