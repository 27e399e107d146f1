from decimal import Decimal
from pathlib import Path

import pytest
from django.core.files.base import ContentFile

from invoices.models import Supplier
from invoices.suppliers import add_supplier
from matching.models import GoodsReceipt, Order, OrderLine
from tests.making import a_bill, codes, run_jobs

UBL = Path(__file__).parents[3] / "shared/data/orders"
ORDERS = """number,date,supplier,description,quantity,unit_price,currency,sku,unit
PO-1001,2026-03-01,ACME SUPPLIES LIMITED,Hex bolts M6,10,2.00,GBP,B6,box of 10
PO-1001,2026-03-01,ACME SUPPLIES LIMITED,Hex bolts M8,500,0.1648,GBP,,
PO-1002,2026-03-02,Bolt Labour,Fitting,8,40,GBP,,hours
"""
RECEIPTS = "order,date,description,quantity,sku,unit\n"


@pytest.fixture
def send(api, business):
    def send(kind, data):
        file = ContentFile(data.encode() if isinstance(data, str) else data, "file.csv")
        address = f"/api/v1/businesses/cafe/imports/{kind}/"
        sent = api.post(address, {"file": file}, format="multipart").json()
        run_jobs()
        return next(x for x in api.get(address).json()["results"] if x["id"] == sent["id"])

    return send


def test_orders_are_imported_once_under_the_suppliers_on_file(business, send):
    acme = add_supplier(business=business, name="Acme Supplies Ltd", by=None)
    assert [send("orders", ORDERS)["added"] for _ in range(2)] == [3, 0]
    assert (Order.objects.get(number="PO-1001").supplier, Supplier.objects.count()) == (acme, 2)
    lines = OrderLine.objects.values_list("unit_price", "is_service")
    assert list(lines) == [(2, False), (Decimal("0.1648"), False), (40, True)]


def test_orders_as_another_system_exports_them_are_understood(send):
    send(
        "orders",
        "Open purchase orders\n\nPO No.;Order Date;Vendor;Item;Qty Ordered;Line Total;"
        "Qty Invoiced;Account Code\n77;13/03/2026;Acme;Bolts;4;10,50 €;1;310\n",
    )
    line = OrderLine.objects.get()
    assert (line.unit_price, line.billed_elsewhere) == (Decimal("2.625"), 1)
    assert (line.order.currency, line.account.code) == ("EUR", "310")


def test_an_order_number_under_two_suppliers_imports_nothing(send):
    result = send("orders", ORDERS + "PO-1001,2026-03-01,Other,Nuts,1,1,GBP,,\n")
    assert "Row 5: order PO-1001 already belongs to another supplier" in result["reason"]
    assert not Order.objects.exists()
    assert not Supplier.objects.exists()


def test_receipts_find_their_lines_convert_units_and_are_not_counted_twice(send):
    send("orders", ORDERS)
    rows = "1001,2026-03-10,,30,b6,each\npo-1001,2026-03-10,M8 hex bolt,200,,\n"
    for _ in range(2):
        assert send("receipts", RECEIPTS + rows)["state"] == "done"
    received = GoodsReceipt.objects.order_by("line").values_list("line__description", "quantity")
    assert list(received) == [("Hex bolts M6", 3), ("Hex bolts M8", 200)]


@pytest.mark.parametrize(
    ("row", "why"),
    [
        ("PO-9,2026-03-10,Fitting,1,,", "there is no order “PO-9”"),
        ("PO-1001,2026-03-10,Hex bolts,1,,", "not clearly one line"),
        ("PO-1001,2026-03-10,Hex bolts M6,1,,kg", "Give the quantity in the order's unit"),
    ],
)
def test_a_receipt_that_fits_no_line_is_refused_by_row(send, row, why):
    send("orders", ORDERS)
    reason = send("receipts", f"{RECEIPTS}PO-1002,2026-03-10,Fitting,1,,\n{row}\n")["reason"]
    assert reason.startswith("Row 3")
    assert why in reason
    assert not GoodsReceipt.objects.exists()


def test_imported_history_shows_a_waiting_bill_to_be_booked_already(business, send):
    bill = a_bill(business, number="INV-0042")
    send("history", "date,supplier,reference,amount\n2026-03-14,ACME SUPPLIES,inv 42,20.00\n")
    assert "duplicate" in codes(bill)


@pytest.mark.skipif(not UBL.exists(), reason="needs ../shared/data/orders")
def test_a_ubl_order_and_its_despatch_advice_meet(send):
    order = (UBL / "oasis-UBL-Order-2.0-Example-International.xml").read_bytes()
    assert "takes a UBL DespatchAdvice" in send("receipts", order)["reason"]
    assert "damaged" in send("orders", order[:3000])["reason"]
    send("orders", order)
    send("receipts", (UBL / "oasis-UBL-DespatchAdvice-2.0-Example.xml").read_bytes())
    line = OrderLine.objects.get()
    assert (line.quantity, line.unit_price, line.receipts.get().quantity) == (100, 10, 90)
