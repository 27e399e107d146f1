"""The columns of the two kinds. This must not import Django."""

from dataclasses import replace
from decimal import Decimal

from invoices.tables import common_columns as common
from invoices.tables.common_columns import Figures
from invoices.tables.kinds import Column, Kind, Need, Type, Values, Working
from matching.imports import ubl

_ORDER_NUMBER = (
    "purchase order number, purchase order no, po number, po no, order number, order no, "
    "purchase order, po, order reference, order ref, order id, order, bestellnummer, bestellung, "
    "auftragsnummer, numéro de commande, n° de commande, bon de commande, commande, ordernummer, "
    "inkoopnummer, número de pedido, pedido"
)
_NOT_THE_NUMBER = "date, line, lines, quantity, qty, status, total, type, supplier, vendor, item"

DESCRIPTION = replace(
    common.DESCRIPTION,
    need=Need.EXPECTED,
    wordings="description, item description, product description, line description, item name, "
    "product name, product/service, product, item, goods, article, details, beschreibung, "
    "bezeichnung, artikelbezeichnung, artikel, désignation, libellé, omschrijving, descripción, "
    "concepto",
    unless="code, no, number, id, account, tax, vat",
)
SKU = Column(
    "sku",
    "Product code",
    Type.TEXT,
    Need.OPTIONAL,
    "sku, item code, product code, stock code, inventory item code, part number, part no, item no, "
    "item number, article no, code, artikelnummer, art nr, référence article, code article, "
    "artikelcode, código",
    unless="tax, vat, account, nominal, supplier, vendor, currency, post, cost",
    max_length=100,
)
UNIT = Column(
    "unit",
    "Unit",
    Type.TEXT,
    Need.OPTIONAL,
    "unit, uom, unit of measure, pack, pack size, einheit, unité, eenheid, unidad",
    exact=True,
    max_length=100,
)


def _words(name: str, label: str, wordings: str) -> Column:
    return Column(name, label, Type.TEXT, Need.OPTIONAL, wordings, exact=True)


def _unit_prices(amounts: Figures, quantities: Figures) -> Figures:
    return [
        round(amount / quantity, 8).normalize() + 0 if amount is not None and quantity else None
        for amount, quantity in zip(amounts, quantities, strict=True)
    ]


def _named(row: Values) -> None:
    row["description"] = row["description"] or row["sku"]


def _finish_order(row: Values) -> str | None:
    if (row["status"] or "").casefold() in ("draft", "deleted", "rfq"):
        return "a draft or deleted order"
    if row["description"] and row["quantity"] is None and row["unit_price"] is None:
        return "a remark with no quantity or price"
    _named(row)
    if row["unit_price"] is not None and row["quantity"] is not None:
        if row["discount"]:
            row["unit_price"] *= 1 - row["discount"] / Decimal(100)
        row["amount"] = row["quantity"] * row["unit_price"]
    return None


ORDERS = Kind(
    name="orders",
    title="Purchase orders",
    purpose="What has been ordered, a row for each line, or a UBL order. Bills are matched "
    "against these. An order that is already here is brought up to date.",
    columns=(
        Column(
            "number",
            "Order number",
            Type.TEXT,
            Need.REQUIRED,
            f"{_ORDER_NUMBER}, number, num, no, reference",
            unless=f"{_NOT_THE_NUMBER}, part, product, account, article",
            max_length=100,
        ),
        replace(
            common.DATE,
            wordings="order date, purchase order date, po date, date ordered, date, issue date, "
            "confirmation date, bestelldatum, datum, date de commande, orderdatum, besteldatum, "
            "fecha de pedido, fecha",
        ),
        replace(common.SUPPLIER, need=Need.REQUIRED),
        replace(DESCRIPTION, need=Need.REQUIRED),
        SKU,
        replace(
            common.QUANTITY,
            need=Need.REQUIRED,
            wordings=f"quantity ordered, ordered quantity, qty ordered, order qty, ordered, "
            f"{common.QUANTITY.wordings}",
            unless="received, billed, invoiced, outstanding, open",
        ),
        UNIT,
        Column(
            "amount",
            "Net amount",
            Type.MONEY,
            Need.OPTIONAL,
            "line amount, net amount, line total, net, amount, subtotal, betrag, montant ht, "
            "bedrag, importe",
            exact=True,
        ),
        replace(
            common.UNIT_PRICE,
            type=Type.MONEY,
            need=Need.REQUIRED,
            wordings=f"{common.UNIT_PRICE.wordings}, price, rate, cost, preis, prix, prijs, precio",
            unless="tax, vat, total, exchange, centre, code, discount",
        ),
        Column(
            "discount",
            "Discount, percent",
            Type.NUMBER,
            Need.WORKING,
            "discount %, discount rate, discount percent, disc %",
            exact=True,
        ),
        common.CURRENCY,
        Column(
            "billed",
            "Quantity billed elsewhere",
            Type.NUMBER,
            Need.OPTIONAL,
            "billed elsewhere, quantity billed, billed quantity, billed qty, qty billed, billed, "
            "quantity invoiced, invoiced quantity, qty invoiced, invoiced",
            exact=True,
        ),
        _words("account", "Account", "account, account code, nominal code, gl code, konto"),
        common.TAX_CODE,
        _words("type", "Goods or service", "type, line type, item type, product type"),
        _words("status", "Status", "status, order status, po status, state"),
    ),
    template=(
        "number",
        "date",
        "supplier",
        "description",
        "quantity",
        "unit_price",
        "currency",
        "sku",
        "unit",
    ),
    store="matching.imports.orders.store",
    workings=(Working("unit_price", ("amount", "quantity"), _unit_prices),),
    finish=_finish_order,
    reader=ubl.order_rows,
    formats="CSV, Excel or UBL",
)

RECEIPTS = Kind(
    name="receipts",
    title="Goods receipts",
    purpose="What has arrived on each order, or a UBL despatch advice. A return is a negative "
    "quantity. Bills that were waiting for these goods are checked again.",
    columns=(
        Column(
            "order",
            "Order number",
            Type.TEXT,
            Need.REQUIRED,
            f"{_ORDER_NUMBER}, source document",
            unless=_NOT_THE_NUMBER,
            max_length=100,
        ),
        replace(
            common.DATE,
            wordings="date received, received date, receipt date, delivery date, grn date, "
            "received on, date, effective date, lieferdatum, eingangsdatum, datum, "
            "date de réception, date de livraison, ontvangstdatum, fecha de recepción, fecha",
            unless="due, order, po, planned, expected, scheduled",
        ),
        replace(DESCRIPTION, need=Need.OPTIONAL),
        SKU,
        replace(
            common.QUANTITY,
            need=Need.REQUIRED,
            wordings="quantity received, received quantity, qty received, received qty, "
            f"quantity delivered, qty delivered, {common.QUANTITY.wordings}, received, delivered",
            unless="ordered, order, billed, invoiced, outstanding, date, by",
        ),
        UNIT,
        _words(
            "reference",
            "Delivery note",
            "delivery note, grn, grn no, receipt no, reference, lieferschein",
        ),
    ),
    template=("order", "date", "description", "quantity", "sku", "unit"),
    store="matching.imports.receipts.store",
    identity=("order", "date", "description", "sku", "quantity", "reference"),
    finish=_named,
    reader=ubl.despatch_rows,
    formats="CSV, Excel or UBL",
)
