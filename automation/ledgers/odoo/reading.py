"""Odoo's bills, credit notes and coded bank lines as ledger values."""

import datetime as dt
from collections.abc import Callable
from decimal import Decimal

from automation.ledgers.http import Json, inverse, number
from automation.ledgers.odoo.chart import ref
from automation.ledgers.odoo.rpc import Rpc, spec
from automation.ledgers.values import (
    LedgerBill,
    LedgerLine,
    Status,
    marker_in,
)
from invoices.money import ZERO, rounded

VENDOR_DOCUMENTS = ["move_type", "in", ["in_invoice", "in_refund", "in_receipt"]]
# A bank line that was coded straight to an expense, with no bill.
SPENDING = [
    "&",
    ["statement_line_id", "!=", False],
    ["line_ids", "any", [["account_id.account_type", "=like", "expense%"]]],
]
STATUSES = {"draft": Status.DRAFT, "posted": Status.POSTED, "cancel": Status.GONE}
NAMED = spec("name")


def own(rpc: Rpc) -> list[Json]:
    return [["company_id", "=", int(rpc.connection.company)]]


def literally(text: str) -> str:
    """For "=ilike", in which some characters are wild."""
    return text.replace("\\", "\\\\").replace("%", r"\%").replace("_", r"\_")


def day(text: Json) -> dt.date | None:
    return dt.date.fromisoformat(text[:10]) if text else None


def bill_fields(rpc: Rpc) -> Json:
    line = "name display_type sequence quantity price_unit price_subtotal price_total account_id"
    line += " tax_ids analytic_distribution amount_currency tax_line_id partner_id"
    line += " purchase_line_id" * rpc.has("account.move.line", "purchase_line_id")
    rate = " invoice_currency_rate" * rpc.has("account.move", "invoice_currency_rate")
    return spec(
        "move_type state ref invoice_date date invoice_date_due narration amount_tax amount_total"
        " amount_residual payment_state" + rate,
        commercial_partner_id=NAMED,
        currency_id=NAMED,
        journal_id=spec("default_account_id"),
        line_ids=spec(line),
    )


def bill(rpc: Rpc, move: Json) -> LedgerBill:
    currency, partner = move["currency_id"]["name"], move["commercial_partner_id"] or {}
    rows = sorted(move["line_ids"], key=lambda line: (line["sequence"], line["id"]))
    facts = _spending if move["move_type"] == "entry" else _document
    return LedgerBill(
        ref=ref(move["id"]),
        marker=marker_in(move["narration"]),
        status=STATUSES[move["state"]],
        supplier=ref(partner.get("id")),
        supplier_name=partner.get("name") or "",
        number=move["ref"] or "",
        posting_date=dt.date.fromisoformat(move["date"]),
        currency=currency,
        url=f"{rpc.address}/web#model=account.move&view_type=form&id={move['id']}",
        **facts(move, rows, lambda value: rounded(number(value), currency)),
    )


def _document(move: Json, rows: Json, money: Callable[[Json], Decimal]) -> Json:
    total = money(move["amount_total"])
    unpaid = ZERO if move["payment_state"] == "in_payment" else money(move["amount_residual"])
    return {
        "is_credit": move["move_type"] == "in_refund",
        "date": day(move["invoice_date"]),
        "due_date": day(move["invoice_date_due"]),
        "tax": money(move["amount_tax"]),
        "total": total,
        "exchange_rate": inverse(move.get("invoice_currency_rate")),
        "paid": total - unpaid if move["state"] == "posted" else ZERO,
        "lines": tuple(
            _line(
                row,
                quantity=number(row["quantity"]),
                unit_price=number(row["price_unit"]),
                net=money(row["price_subtotal"]),
                tax=money(row["price_total"]) - money(row["price_subtotal"]),
            )
            for row in rows
            if row["display_type"] == "product"
        ),
    }


def _spending(move: Json, rows: Json, money: Callable[[Json], Decimal]) -> Json:
    bank = move["journal_id"]["default_account_id"]
    spent = [row for row in rows if row["account_id"] != bank]
    sign = -1 if sum(number(row["amount_currency"]) for row in spent) < 0 else 1
    amounts = [(row, sign * money(row["amount_currency"])) for row in spent]
    return {
        "is_credit": sign < 0,
        "paid_from": ref(bank),
        "tax": sum((amount for row, amount in amounts if row["tax_line_id"]), ZERO),
        "total": sum((amount for _, amount in amounts), ZERO),
        "lines": tuple(
            _line(row, quantity=Decimal(1), unit_price=amount, net=amount)
            for row, amount in amounts
            if not row["tax_line_id"]
        ),
    }


def _line(row: Json, **amounts: Json) -> LedgerLine:
    shares = row["analytic_distribution"] or {}
    whole = [each for key, share in shares.items() if share == 100 for each in key.split(",")]
    return LedgerLine(
        description=row["name"] or "",
        account=ref(row["account_id"]),
        tax_code=ref(next(iter(row["tax_ids"]), "")),
        tracking=tuple(sorted(whole)),
        order_line=ref(row.get("purchase_line_id")),
        **amounts,
    )
