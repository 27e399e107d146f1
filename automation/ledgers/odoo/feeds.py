"""What sync reads from Odoo."""

import datetime as dt
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal

from automation.ledgers.http import Json, number
from automation.ledgers.interface import Record
from automation.ledgers.odoo import orders, reading
from automation.ledgers.odoo.chart import PAYING_JOURNALS, ref, shared_with
from automation.ledgers.odoo.reading import NAMED, SPENDING, VENDOR_DOCUMENTS, own
from automation.ledgers.odoo.rpc import Rpc, spec
from automation.ledgers.values import LedgerPayment, LedgerSupplier, Status, marker_in
from invoices.money import ZERO, rounded

PAYMENT = "payment/"
SIDES = ("credit", "debit")


@dataclass(frozen=True)
class Feed:
    model: str
    domain: list[Json]
    fields: Json
    convert: Callable[[Rpc, Json], Record]
    # A relation whose rows can change without touching the record itself.
    rows: str = ""


def feeds_of(rpc: Rpc) -> dict[str, Feed]:
    partners = [*shared_with(rpc), ["parent_id", "=", False], ["supplier_rank", ">", 0]]
    documents = [*own(rpc), "|", VENDOR_DOCUMENTS, *SPENDING]
    payable = [*own(rpc), ["account_id.account_type", "=", "liability_payable"]]
    paid = [*payable, ["journal_id.type", "in", PAYING_JOURNALS]]
    credited = [*payable, ["move_id.move_type", "=", "in_refund"]]
    matched = {
        f"matched_{side}_ids": spec(
            f"{side}_amount_currency", **{f"{side}_move_id": spec("move_id")}
        )
        for side in SIDES
    }
    line = spec(
        "date ref name move_id partner_id amount_currency parent_state",
        currency_id=NAMED,
        **matched,
    )
    found = {
        "suppliers": Feed("res.partner", partners, spec("name vat country_code"), _supplier),
        "bills": Feed(
            "account.move", documents, reading.bill_fields(rpc), reading.bill, "line_ids"
        ),
        "payments": Feed("account.move.line", paid, line, _payment),
        "credits": Feed("account.move.line", credited, line, _credit_used),
    }
    if rpc.has("account.move.line", "purchase_line_id"):
        confirmed = [*own(rpc), ["state", "in", ["purchase", "done", "cancel"]]]
        found["orders"] = Feed(
            "purchase.order", confirmed, orders.fields(rpc), orders.order, "order_line"
        )
    return found


def _supplier(rpc: Rpc, row: Json) -> LedgerSupplier:
    return LedgerSupplier(
        ref=ref(row["id"]),
        name=row["name"] or "",
        tax_number=row["vat"] or "",
        country=row["country_code"] or "",
    )


def _payment(rpc: Rpc, row: Json) -> LedgerPayment:
    """A payable line in a bank journal, be it from a payment or from a bank statement."""
    currency = row["currency_id"]["name"]
    settles: dict[str, Decimal] = defaultdict(Decimal)
    for side in SIDES:
        for part in row[f"matched_{side}_ids"]:
            settles[ref(part[f"{side}_move_id"]["move_id"])] += number(
                part[f"{side}_amount_currency"]
            )
    return LedgerPayment(
        ref=f"{PAYMENT}{row['id']}",
        marker=marker_in(row["ref"], row["name"]),
        status=Status.POSTED if row["parent_state"] == "posted" else Status.GONE,
        supplier=ref(row["partner_id"]),
        date=dt.date.fromisoformat(row["date"]),
        reference=row["ref"] or row["name"] or "",
        currency=currency,
        amount=rounded(number(row["amount_currency"]), currency),
        settles=settles,
    )


def _credit_used(rpc: Rpc, row: Json) -> LedgerPayment:
    """A credit note set against bills is a payment of nothing."""
    used = _payment(rpc, row)
    settles = {**used.settles, ref(row["move_id"]): sum(used.settles.values(), ZERO)}
    return replace(
        used, amount=ZERO, settles=settles, status=used.status if used.settles else Status.GONE
    )
