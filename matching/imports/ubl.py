"""UBL orders and despatch advices, as rows of the two import kinds."""

import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from invoices.reading.values import Unreadable
from invoices.tables.kinds import Row, Values
from invoices.tables.refusals import Refused

if TYPE_CHECKING:
    from invoices.reading.einvoices.parsing import Terms

_IS_UBL = re.compile(rb"urn:oasis:names:specification:ubl:schema:xsd:")
_SELLER = "SellerSupplierParty/Party"
_SYNTAX = {
    "number": ("ID",),
    "date": ("IssueDate",),
    "supplier": (f"{_SELLER}/PartyLegalEntity/RegistrationName", f"{_SELLER}/PartyName/Name"),
    "currency": ("DocumentCurrencyCode", "OrderLine/LineItem/Price/PriceAmount/@currencyID"),
    "order": ("OrderLineReference/OrderReference/ID", "OrderReference/ID"),
    "lines": ("OrderLine/LineItem | DespatchLine",),
    "description": ("Item/Name", "Item/Description"),
    "sku": ("Item/SellersItemIdentification/ID", "Item/BuyersItemIdentification/ID"),
    "quantity": ("Quantity | DeliveredQuantity",),
    "unit": ("Quantity/@unitCode | DeliveredQuantity/@unitCode",),
    "price": ("Price/PriceAmount",),
    "price_per": ("Price/BaseQuantity",),
    "net": ("LineExtensionAmount",),
    "allowance": ("AllowanceCharge/Amount",),
}
_NOT_IN_UBL = dict.fromkeys(("billed", "account", "tax_code", "type", "status"))


def order_rows(data: bytes) -> list[Row] | None:
    return _rows(data, "Order", _order_line, ("number", "date", "supplier", "unit_price"))


def despatch_rows(data: bytes) -> list[Row] | None:
    return _rows(data, "DespatchAdvice", _despatch_line, ("order", "date"))


def _order_line(order: "Terms", line: "Terms") -> Values:
    quantity, price, net = line.amount("quantity"), line.amount("price"), line.amount("net")
    if quantity and net is not None and (price is None or line.amount("allowance")):
        price = round(net / quantity, 8)
    elif price and (per := line.amount("price_per")):
        price /= per
    return _NOT_IN_UBL | {
        **{name: order.text(name) for name in ("number", "supplier", "currency")},
        "unit_price": price,
        "amount": quantity and price and quantity * price,
    }


def _despatch_line(advice: "Terms", line: "Terms") -> Values:
    return {"order": line.text("order") or advice.text("order"), "reference": advice.text("number")}


def _rows(
    data: bytes, tag: str, read: Callable[["Terms", "Terms"], Values], needed: tuple[str, ...]
) -> list[Row] | None:
    if not _IS_UBL.search(data[:8192].replace(b"\0", b"")):
        return None
    try:
        rows = list(_lines(data, tag, read))
    except Unreadable as unreadable:
        raise Refused(str(unreadable)) from unreadable
    problems = [
        f"{place}: the {name.replace('_', ' ')} is missing."
        for place, values in rows
        for name in (*needed, "description", "quantity")
        if values[name] is None
    ]
    if problems or not rows:
        raise Refused(*problems or ["The document has no lines."])
    return rows


def _lines(data: bytes, tag: str, read: Callable[["Terms", "Terms"], Values]) -> Iterator[Row]:
    # Every process lists the import kinds at start-up, and few of them ever parse XML.
    from invoices.reading.einvoices import parsing, syntaxes

    root = parsing.parse_document(data)
    if root.tag != tag:
        raise Refused(f"This is a UBL {root.tag}, and this import takes a UBL {tag}.")
    document = parsing.Terms(root, _SYNTAX)
    for number, line in enumerate(document.each("lines"), 1):
        unit = line.text("unit")
        item = {
            "date": document.date("date"),
            "description": line.text("description") or line.text("sku"),
            "sku": line.text("sku"),
            "quantity": line.amount("quantity"),
            "unit": unit and syntaxes.UNITS.get(unit, unit),
        }
        yield Row(f"Line {number}", read(document, line) | item)
