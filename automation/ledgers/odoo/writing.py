"""A bill as the values that Odoo takes."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from automation.ledgers.http import Json, inverse, number
from automation.ledgers.interface import NoSuchCurrency
from automation.ledgers.odoo import orders
from automation.ledgers.odoo.rpc import JSON_2, Rpc
from automation.ledgers.values import LedgerBill, LedgerLine, Ref
from invoices.money import rounded, smallest_unit

CREATE, UPDATE, SET = 0, 1, 6


def currency_id(rpc: Rpc, code: str) -> int:
    def ask() -> int:
        active = [["name", "=", code], ["active", "=", True]]
        if found := rpc.call("res.currency", "search", domain=active):
            return int(found[0])
        raise NoSuchCurrency(code, "Odoo")

    return int(rpc.remembered(f"currency-{code}", ask))


def _includes_tax(rpc: Rpc, tax: Ref) -> bool:
    def ask() -> bool:
        return bool(
            rpc.call("account.tax", "read", [int(tax)], fields=["price_include"])[0][
                "price_include"
            ]
        )

    return bool(tax and rpc.remembered(f"tax-{tax}", ask))


def move_values(rpc: Rpc, bill: LedgerBill) -> dict[str, Json]:
    rows = orders.rows_for(rpc, bill)
    lines = [
        [CREATE, 0, _line_values(rpc, part, rows.get(part.order_line))]
        for line in bill.lines
        for part in as_kept(rpc, bill, line)
    ]
    values: dict[str, Json] = {
        "partner_id": int(bill.supplier),
        "ref": bill.number or False,
        "invoice_date": bill.date,
        "date": bill.posting_date,
        # The supplier's usual terms would replace the due date.
        "invoice_payment_term_id": False,
        "invoice_date_due": bill.due_date,
        "currency_id": currency_id(rpc, bill.currency),
        "invoice_origin": ", ".join(sorted({x["order_id"]["name"] for x in rows.values()}))
        or False,
        "invoice_line_ids": lines,
    }
    if bill.exchange_rate and rpc.has("account.move", "invoice_currency_rate"):
        values["invoice_currency_rate"] = inverse(bill.exchange_rate)
    return values


def as_kept(rpc: Rpc, bill: LedgerBill, line: LedgerLine) -> Iterator[LedgerLine]:
    """Odoo keeps two places of a quantity and, before 19, of a price. The rest gets a line."""
    inclusive = _includes_tax(rpc, line.tax_code)
    amount = line.net + line.tax if inclusive else line.net
    quantity = round(line.quantity, 2)
    price = round(amount / line.quantity, 8) if inclusive else line.unit_price
    if rpc.version < JSON_2:
        price = round(price, 2)
    yield replace(line, quantity=quantity, unit_price=price)
    if rest := amount - rounded(quantity * price, bill.currency):
        name = f"Rounding of {line.quantity:f} at {line.unit_price:f}"
        yield replace(line, description=name, quantity=Decimal(1), unit_price=rest, order_line="")


def _line_values(rpc: Rpc, line: LedgerLine, order: Json) -> dict[str, Json]:
    values = _coding(line) | {"name": line.description, "quantity": line.quantity}
    values["price_unit"] = line.unit_price
    if order:
        values["purchase_line_id"] = order["id"]
        values["product_id"] = (order["product_id"] or {}).get("id", False)
        values["product_uom_id"] = (order[orders.uom_field(rpc)] or {}).get("id", False)
    return values


def _coding(line: LedgerLine) -> dict[str, Json]:
    return {
        "account_id": int(line.account),
        "tax_ids": [[SET, 0, [int(line.tax_code)] if line.tax_code else []]],
        "analytic_distribution": {",".join(line.tracking): 100} if line.tracking else False,
    }


def net_pennies(move: Json, bill: LedgerBill) -> list[Json]:
    """Odoo can round the sum of the lines where the supplier rounded each."""
    short = bill.total - bill.tax - rounded(number(move["amount_untaxed"]), bill.currency)
    if not short or abs(short) > smallest_unit(bill.currency) * len(bill.lines):
        return []
    values = _coding(max(bill.lines, key=lambda line: abs(line.net))) | {"tax_ids": [[SET, 0, []]]}
    return [[CREATE, 0, values | {"name": "Rounding", "quantity": 1, "price_unit": short}]]


def tax_pennies(move: Json, bill: LedgerBill) -> list[Json]:
    """Odoo works the tax out for itself, but the supplier's figure is the one to book."""
    sign = -1 if bill.is_credit else 1
    wanted: dict[Ref, Decimal] = defaultdict(Decimal)
    for line in bill.lines:
        wanted[line.tax_code] += sign * line.tax
    changes = []
    for code, tax in wanted.items():
        rows = [
            x
            for x in move["line_ids"]
            if x["tax_line_id"] and code == str(x["group_tax_id"] or x["tax_line_id"])
        ]
        amounts = [rounded(number(row["amount_currency"]), bill.currency) for row in rows]
        if rows and (short := tax - sum(amounts)):
            changes.append([UPDATE, rows[0]["id"], {"amount_currency": amounts[0] + short}])
    return changes
