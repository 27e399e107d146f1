"""Reads Odoo by the calls that its own pages make, from inside the signed-in page."""

import json
from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property
from typing import Any

from automation.browser.engine.hands import Hands
from automation.browser.ledger.books import Arrival
from automation.browser.ledger.odoo_form import choices, form_facts
from automation.browser.ledger.visit import Lapsed, Visit
from automation.browser.plans.facts import Choice, Facts
from automation.browser.plans.notation import Notation
from automation.ledgers import http
from automation.ledgers.http import Json, number
from automation.ledgers.interface import Declined, Unavailable
from automation.ledgers.odoo import reading
from automation.ledgers.odoo.books import MOVE, OdooBooks
from automation.ledgers.odoo.rpc import JSON_2, Rpc, spec
from automation.ledgers.values import LedgerBill, LedgerPayment, LedgerSupplier, Ref, Status

POST = """async ([address, body]) => {
  const headers = { "Content-Type": "application/json" };
  const signal = AbortSignal.timeout(120000);
  const answer = await fetch(address, { method: "POST", headers, body, signal });
  return [answer.status, await answer.text()];
}"""
# Nothing else goes this way, so every write is one that a person could watch in the pages.
READS = {"context_get", "fields_get", "get_relevant_plans", "has_group", "read", "search"}
READS |= {"web_search_read"}


class SessionRpc(Rpc):
    def __init__(self, visit: Visit) -> None:
        super().__init__(visit.connection)
        self.visit = visit

    def call(self, model: str, method: str, ids: Sequence[int] = (), /, **named: Any) -> Json:
        if method not in READS:
            raise TypeError(f"{method} is not a way of reading.")
        named["context"] = self.context | named.get("context", {})
        call = {"model": model, "method": method, "args": [ids] if ids else [], "kwargs": named}
        return self._rpc(f"/web/dataset/call_kw/{model}/{method}", call)

    def _post(self, path: str, body: Json) -> Json:
        def post(hands: Hands) -> Json:
            request = [self.address + path, http.encoded(body).decode()]
            status, text = hands.page.evaluate(POST, request)
            if status == 404:  # A session that Odoo has forgotten names no database.
                raise Lapsed
            if status != 200:
                raise Unavailable(f"Odoo is out of service (HTTP {status}).")
            answer = json.loads(text, parse_float=Decimal)
            if answer.get("error", {}).get("code") == 100:
                raise Lapsed
            return answer

        return self.visit.doing(post)


class SessionBooks(OdooBooks):
    def __init__(self, visit: Visit) -> None:
        super().__init__(SessionRpc(visit))

    @cached_property
    def notation(self) -> Notation:
        def ask() -> Json:
            code = self.rpc.call("res.users", "context_get")["lang"]
            fields = spec("date_format decimal_point")
            return self.rpc.find("res.lang", [["code", "=", code]], fields)[0]

        language = self.rpc.remembered("language", ask)
        return Notation(language["date_format"], language["decimal_point"])

    def companies(self) -> dict[str, str]:
        if self.rpc.version < JSON_2:
            raise Declined(f"The agent knows the pages of Odoo {JSON_2}. Connect with an API key.")
        if not self.rpc.is_in("account.group_account_readonly"):
            raise Declined(
                "Odoo does not show this user a bill's Account column. Give the user full "
                "accounting features, and connect again."
            )
        return super().companies()

    def find_bill(self, marker: str) -> Ref:
        marked = [*reading.own(self.rpc), ["narration", "like", marker], ["state", "!=", "cancel"]]
        return next((str(x) for x in self.rpc.call(MOVE, "search", domain=marked, order="id")), "")

    def arrivals(self, order: str) -> Sequence[Arrival]:
        """From the receipts whose Source Document is the order, and from returns of them."""
        if not self.rpc.has("product.product", "stock_move_ids"):
            raise Declined("Odoo shows this user no receipts, so the order cannot be checked.")
        origin = ["picking_id.origin", "=ilike", reading.literally(order)]
        returned = ["origin_returned_move_id", "any", [origin]]
        domain = [*reading.own(self.rpc), ["state", "=", "done"], "|", origin, returned]
        names = "picking_id quantity location_usage location_dest_usage"
        moves = self.rpc.find(
            "stock.move", domain, spec(names, product_id=spec("name default_code"))
        )
        return [
            Arrival(
                receipt=str(move["picking_id"]),
                description=move["product_id"]["name"],
                sku=move["product_id"]["default_code"] or "",
                quantity=number(move["quantity"]) * (1 if inward else -1),
            )
            for move in moves
            if (inward := move["location_usage"] == "supplier")
            or move["location_dest_usage"] == "supplier"
        ]

    def supplier_facts(self, supplier: LedgerSupplier) -> Facts:
        countries = self.rpc.find("res.country", [["code", "=", supplier.country]], spec("name"))
        return {
            "name": supplier.name,
            "tax_number": supplier.tax_number or None,
            "country": Choice(countries[0]["name"]) if countries else None,
        }

    def bill_facts(self, bill: LedgerBill, replacing: LedgerBill | None) -> Facts:
        return form_facts(self.rpc, bill, replacing)

    def record_facts(self, bill: LedgerBill) -> Facts:
        return {
            "kind": "vendor-refunds" if bill.is_credit else "bills",
            "ref": bill.ref,
            "was_posted": bill.status == Status.POSTED,
        }

    def payment_facts(self, payment: LedgerPayment) -> Facts:
        refs = list(payment.settles)
        several = [["id", "in", [int(each) for each in refs if len(refs) > 1]]]
        names = [each["name"] for each in self.rpc.find(MOVE, several, spec("name"))]
        journal = self.journal_of(payment.paid_from)
        has_currencies = self.rpc.is_in("base.group_multi_currency")
        return {
            **self.record_facts(self.read(refs[0])),
            "settled": [{"name": x, "quoted": json.dumps(x, ensure_ascii=False)} for x in names],
            "bank": choices(self.rpc, "account.journal", [str(journal)])[str(journal)],
            "paid_on": payment.date,
            "currency": Choice(payment.currency) if has_currencies else None,
            "amount": abs(payment.amount),
            "memo": payment.memo,
        }
