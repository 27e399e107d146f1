from django.urls import reverse

from invoices.suppliers import add_supplier
from matching.models import GoodsReceipt, Order
from tenants.models import Role
from tests.making import a_business, a_member, api_as, signed_in
from tests.matching.ordering import an_order

ENTRIES = {
    "number": "PO-7",
    "date": "2026-03-01",
    "supplier": "Acme <b>",
    "currency": "GBP",
    "form-TOTAL_FORMS": 2,
    "form-INITIAL_FORMS": 0,
    "form-0-description": "Bolts",
    "form-0-quantity": "10",
    "form-0-unit_price": "0.1648",
}


def test_an_order_is_typed_in_received_amended_and_closed(business, web):
    new = reverse("new-order", args=["cafe"])
    assert "tick the box" in web.post(new, ENTRIES).text
    page = web.post(new, ENTRIES | {"add_supplier": "on"}, follow=True)
    assert "Acme &lt;b&gt;" in page.text
    assert "already an order PO-7" in web.post(new, ENTRIES).text

    order = Order.objects.get()
    line, where = order.lines.get(), ["cafe", order.pk]
    receiving = reverse("receive-goods", args=where)
    assert "at least one line" in web.post(receiving, {"date": "2026-03-10"}).text
    web.post(receiving, {"date": "2026-03-10", f"line-{line.pk}": "4"})
    amended = {"form-INITIAL_FORMS": 1, "form-0-id": line.pk, "form-0-description": "Hex bolts"}
    web.post(reverse("edit-order", args=where), ENTRIES | amended)
    assert GoodsReceipt.objects.get().line.description == "Hex bolts"

    web.post(reverse("close-order", args=where))
    listing = reverse("orders", args=["cafe"])
    assert ["PO-7" in web.get(listing, {"show": x}).text for x in ("open", "all")] == [False, True]


def test_asking_for_more_lines_keeps_the_entries_and_saves_nothing(business, web):
    page = web.post(
        reverse("new-order", args=["cafe"]), ENTRIES | {"add_supplier": "on", "more": ""}
    )
    assert 'name="form-5-description"' in page.text
    assert 'value="Bolts"' in page.text
    assert not Order.objects.exists()


def test_an_auditor_reads_orders_and_changes_none(business):
    order, auditor = an_order(business), a_member(Role.AUDITOR, business)
    assert "Record the delivery" not in signed_in(auditor).get(order.get_absolute_url()).text
    assert (
        signed_in(auditor).post(reverse("close-order", args=["cafe", order.pk])).status_code == 403
    )
    assert api_as(auditor).post("/api/v1/businesses/cafe/receipts/", {}).status_code == 403


def test_the_api_takes_orders_and_receipts_for_their_own_business_only(business, api):
    a_business("shop")
    supplier = add_supplier(business=business, name="Acme", by=None)
    order = {"number": "9", "date": "2026-03-01", "supplier": supplier.pk, "currency": "GBP"}
    order["lines"] = [{"description": "Bolts", "quantity": "10", "unit_price": "0.1648"}]
    made = api.post("/api/v1/businesses/cafe/orders/", order).json()
    receipt = {"line": made["lines"][0]["id"], "date": "2026-03-10", "quantity": "4"}
    assert api.post("/api/v1/businesses/cafe/receipts/", receipt).status_code == 201
    (line,) = api.get("/api/v1/businesses/cafe/orders/").json()["results"][0]["lines"]
    assert (line["unit_price"], line["received"]) == ("0.1648", "4")
    assert api.post("/api/v1/businesses/shop/orders/", order).status_code == 422
    assert api.post("/api/v1/businesses/shop/receipts/", receipt).status_code == 422
