"""Odoo as a Ledger."""

import base64
from collections.abc import Iterator
from contextlib import contextmanager

from automation.ledgers import http
from automation.ledgers.http import Json
from automation.ledgers.interface import Declined
from automation.ledgers.odoo import writing
from automation.ledgers.odoo.books import MOVE, OdooBooks
from automation.ledgers.odoo.rpc import KeyRpc, Rpc, spec
from automation.ledgers.values import (
    LedgerBill,
    LedgerPayment,
    LedgerSupplier,
    Original,
    Ref,
    Status,
)
from automation.models import Connection

# What shows how far entering a bill has got.
PROGRESS = spec(
    "state date payment_state amount_untaxed",
    line_ids=spec("display_type amount_currency tax_line_id group_tax_id"),
)


@contextmanager
def opened(connection: Connection) -> Iterator["Odoo"]:
    with http.client() as client:
        yield Odoo(KeyRpc(client, connection))


def companies(connection: Connection) -> dict[str, str]:
    with opened(connection) as odoo:
        return odoo.companies()


class Odoo(OdooBooks):
    def __init__(self, rpc: Rpc) -> None:
        super().__init__(rpc)
        # The bill that `enter` last made, which saves asking what is left to do on it.
        self.just_entered: dict[Ref, Json] = {}

    def supplier(self, wanted: LedgerSupplier) -> Ref:
        if found := self.find_supplier(wanted.name):
            return found
        countries = self.rpc.call("res.country", "search", domain=[["code", "=", wanted.country]])
        values = {"name": wanted.name, "is_company": True, "supplier_rank": 1}
        values |= {"vat": wanted.tax_number or False, "country_id": next(iter(countries), False)}
        # A misread tax number is no reason to hold up the bill.
        return str(self.rpc.create("res.partner", values, no_vat_validation=True))

    def enter(self, bill: LedgerBill, key: str) -> Ref:
        kind = "in_refund" if bill.is_credit else "in_invoice"
        values = writing.move_values(self.rpc, bill) | {"move_type": kind}
        values["narration"] = bill.note
        context = {"default_move_type": kind}
        (move,) = self.rpc.call(
            MOVE, "web_save", vals=values, specification=PROGRESS, context=context
        )
        self.just_entered = {str(move["id"]): move}
        return str(move["id"])

    def complete(self, ref: Ref, bill: LedgerBill) -> None:
        ids, move = [int(ref)], self.just_entered.get(ref) or self._progress(ref)
        if ref in self.just_entered:
            self.just_entered[ref] = None  # It is about to be out of date.
        if move and move["state"] == "draft":
            if changes := writing.net_pennies(move, bill):
                self.rpc.call(MOVE, "write", ids, vals={"invoice_line_ids": changes})
                move = self._progress(ref)
            if changes := writing.tax_pennies(move, bill):
                self.rpc.call(MOVE, "write", ids, vals={"line_ids": changes})
            if bill.status == Status.POSTED:
                self._post(ids)
        if move and bill.paid_from and bill.total and move["payment_state"] == "not_paid":
            self.pay(LedgerPayment.of_spending(ref, bill), bill.marker)

    def attach(self, ref: Ref, original: Original) -> None:
        where = {"res_model": MOVE, "res_id": int(ref)}
        if ref in self.just_entered or not self.has_file(ref, original):
            values = {"name": original.name, "datas": base64.b64encode(original.data).decode()}
            self.just_entered = {}
            self.rpc.create("ir.attachment", values | where)

    def amend(self, ref: Ref, bill: LedgerBill) -> None:
        ids, move = [int(ref)], self._progress(ref)
        values = writing.move_values(self.rpc, bill)
        old = [[2, each["id"], 0] for each in move["line_ids"] if each["display_type"] == "product"]
        values["invoice_line_ids"][:0] = old
        if move["state"] == "posted":
            self.rpc.call(MOVE, "button_draft", ids)
        if move["date"][:7] != f"{bill.posting_date:%Y-%m}":
            values["name"] = "/"  # Its number names its month, so it needs a new one.
        try:
            self.rpc.call(MOVE, "write", ids, vals=values)
        except Declined:
            if move["state"] == "posted":
                self._post(ids)
            raise
        self.complete(ref, bill)

    def pay(self, payment: LedgerPayment, key: str) -> Ref:
        values = {
            "journal_id": self.journal_of(payment.paid_from),
            "payment_date": payment.date,
            "currency_id": writing.currency_id(self.rpc, payment.currency),
            "amount": abs(payment.amount),
            "communication": payment.memo,
            "group_payment": True,
        }
        bills = {"active_model": MOVE, "active_ids": [int(each) for each in payment.settles]}
        form = self.rpc.create("account.payment.register", values, **bills)
        self.rpc.call("account.payment.register", "action_create_payments", [form], context=bills)
        return self.find_payment(payment)

    def _progress(self, ref: Ref) -> Json:
        return next(iter(self.rpc.find(MOVE, [["id", "=", int(ref)]], PROGRESS)), None)

    def _post(self, ids: list[int]) -> None:
        # Otherwise Odoo answers an unusual amount with a dialog, and posts nothing.
        self.rpc.call(
            MOVE, "action_post", ids, context={"disable_abnormal_invoice_detection": True}
        )
