"""Odoo's purchase orders, with what has arrived for each line."""

import datetime as dt
from decimal import Decimal

from automation.ledgers.http import Json, number
from automation.ledgers.odoo.chart import ref
from automation.ledgers.odoo.reading import NAMED
from automation.ledgers.odoo.rpc import Rpc, spec
from automation.ledgers.values import LedgerBill, LedgerOrder, LedgerOrderLine, LedgerReceipt, Ref

LINE = "purchase.order.line"


def uom_field(rpc: Rpc) -> str:
    return "product_uom_id" if rpc.has(LINE, "product_uom_id") else "product_uom"


def fields(rpc: Rpc) -> Json:
    partner = spec("", commercial_partner_id=NAMED)
    return spec(
        "name date_order state", partner_id=partner, currency_id=NAMED, order_line=_line_fields(rpc)
    )


def _line_fields(rpc: Rpc) -> Json:
    names = "name display_type product_qty price_unit price_subtotal qty_invoiced qty_received"
    names += " date_planned tax_ids" if rpc.has(LINE, "tax_ids") else " date_planned taxes_id"
    category = spec("property_account_expense_categ_id")
    product = spec("default_code purchase_method property_account_expense_id", categ_id=category)
    related = {"product_id": product, uom_field(rpc): NAMED}
    if rpc.has(LINE, "move_ids"):
        related["move_ids"] = spec("state date quantity reference location_dest_usage")
    return spec(names, **related)


def rows_for(rpc: Rpc, bill: LedgerBill) -> dict[Ref, Json]:
    ids = [int(each.order_line) for each in bill.lines if each.order_line]
    if not ids:
        return {}
    wanted = _line_fields(rpc) | spec("state discount", order_id=NAMED)
    return {ref(row["id"]): row for row in rpc.find(LINE, [["id", "in", ids]], wanted)}


def order(rpc: Rpc, row: Json) -> LedgerOrder:
    supplier = row["partner_id"]["commercial_partner_id"]
    return LedgerOrder(
        ref=ref(row["id"]),
        number=row["name"],
        supplier=ref(supplier["id"]),
        supplier_name=supplier["name"] or "",
        date=dt.date.fromisoformat(row["date_order"][:10]),
        currency=row["currency_id"]["name"],
        closed=row["state"] == "cancel",
        lines=tuple(line(rpc, each) for each in row["order_line"] if not each["display_type"]),
    )


def line(rpc: Rpc, row: Json) -> LedgerOrderLine:
    product = row["product_id"] or {}
    usual = (product.get("categ_id") or {}).get("property_account_expense_categ_id")
    quantity, price, net = (number(row[x]) for x in ("product_qty", "price_unit", "price_subtotal"))
    # The listed price may be before a discount, or may include tax.
    if quantity and abs(quantity * price - net) > Decimal("0.01"):
        price = round(net / quantity, 6)
    return LedgerOrderLine(
        ref=ref(row["id"]),
        description=row["name"] or "",
        quantity=quantity,
        unit_price=price,
        sku=product.get("default_code") or "",
        unit=(row[uom_field(rpc)] or {}).get("name", ""),
        account=ref(product.get("property_account_expense_id") or usual),
        tax_code=ref(next(iter(row.get("tax_ids") or row.get("taxes_id") or []), "")),
        billed=number(row["qty_invoiced"]),
        needs_receipt=product.get("purchase_method") == "receive",
        receipts=_receipts(row),
    )


def _receipts(row: Json) -> tuple[LedgerReceipt, ...]:
    """Odoo's own total is the authority. Stock moves, perhaps in another unit, give its dates."""
    received = number(row["qty_received"])
    moves = [each for each in row.get("move_ids", []) if each["state"] == "done"]
    moved = [
        number(each["quantity"]) * (-1 if each["location_dest_usage"] == "supplier" else 1)
        for each in moves
    ]
    scale = received / sum(moved) if sum(moved) else 1
    by_hand = {"id": f"line/{row['id']}", "reference": "", "date": row["date_planned"]}
    parts = [(move, quantity * scale) for move, quantity in zip(moves, moved, strict=True)]
    return tuple(
        LedgerReceipt(
            ref=ref(each["id"]),
            number=each["reference"] or "",
            date=dt.date.fromisoformat(each["date"][:10]),
            quantity=round(quantity, 6) if scale != 1 else quantity,
        )
        for each, quantity in [*parts, (by_hand, Decimal(0) if sum(moved) else received)]
        if each["date"]
    )
