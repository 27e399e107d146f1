"""Odoo as a Ledger."""

import base64
import datetime as dt
import hashlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property

from automation.ledgers import http
from automation.ledgers.http import Json
from automation.ledgers.interface import BANK_DELAY, Declined, Page, Survey
from automation.ledgers.odoo import chart, orders, reading, writing
from automation.ledgers.odoo.feeds import PAYMENT, Feed, feeds_of
from automation.ledgers.odoo.reading import SPENDING, VENDOR_DOCUMENTS
from automation.ledgers.odoo.rpc import Rpc, spec
from automation.ledgers.values import (
    LedgerBill,
    LedgerChart,
    LedgerPayment,
    LedgerSupplier,
    Original,
    Ref,
    Status,
)
from automation.models import Connection

PAGE = 200
MOVE = "account.move"
# What shows how far entering a bill has got.
PROGRESS = spec(
    "state date payment_state amount_untaxed",
    line_ids=spec("display_type amount_currency tax_line_id group_tax_id"),
)


@contextmanager
def opened(connection: Connection) -> Iterator["Odoo"]:
    with http.client() as client:
        yield Odoo(Rpc(client, connection))


def companies(connection: Connection) -> dict[str, str]:
    """Those that the key's user may work in, by id."""
    with opened(connection) as odoo:
        user = odoo.rpc.call("res.users", "context_get")["uid"]
        fields = spec("", company_ids=spec("name active"))
        (found,) = odoo.rpc.find("res.users", [["id", "=", user]], fields)
    return {str(each["id"]): each["name"] for each in found["company_ids"] if each["active"]}


class Odoo:
    def __init__(self, rpc: Rpc) -> None:
        self.rpc = rpc
        # The bill that `enter` last made, which saves asking what is left to do on it.
        self.just_entered: dict[Ref, Json] = {}

    @cached_property
    def _feeds(self) -> dict[str, Feed]:
        return feeds_of(self.rpc)

    @property
    def feeds(self) -> Sequence[str]:
        return list(self._feeds)

    def chart(self) -> LedgerChart:
        return chart.chart(self.rpc)

    def changes(self, feed: str, since: dt.datetime | None, start: str) -> Page:
        source = self._feeds[feed]
        domain = [*source.domain, ["id", ">", int(start or 0)]]
        if since:
            changed = ["write_date", ">=", f"{since:%Y-%m-%d %H:%M:%S}"]
            domain += ["|", changed, [source.rows, "any", [changed]]] if source.rows else [changed]
        rows = self.rpc.find(source.model, domain, source.fields, PAGE)
        records = [source.convert(self.rpc, row) for row in rows]
        return Page(records, str(rows[-1]["id"]) if len(rows) == PAGE else "")

    def vanished(self, refs: Collection[Ref]) -> Collection[Ref]:
        gone = set(refs)
        for model, prefix in [(MOVE, ""), ("account.move.line", PAYMENT)]:
            ids = [int(rest) for each in refs if (rest := each.removeprefix(prefix)).isdecimal()]
            there = self.rpc.call(model, "search", domain=[["id", "in", ids]]) if ids else []
            gone -= {f"{prefix}{each}" for each in there}
        return gone

    def supplier(self, wanted: LedgerSupplier) -> Ref:
        name = wanted.name.replace("\\", "\\\\").replace("%", r"\%").replace("_", r"\_")
        usable = [*chart.shared_with(self.rpc), ["parent_id", "=", False], ["active", "=", True]]
        if found := self.rpc.call(
            "res.partner", "search", domain=[*usable, ["name", "=ilike", name]]
        ):
            return str(found[0])
        countries = self.rpc.call("res.country", "search", domain=[["code", "=", wanted.country]])
        values = {"name": wanted.name, "is_company": True, "supplier_rank": 1}
        values |= {"vat": wanted.tax_number or False, "country_id": next(iter(countries), False)}
        # A misread tax number is no reason to hold up the bill.
        return str(self.rpc.create("res.partner", values, no_vat_validation=True))

    def survey(self, bill: LedgerBill) -> Survey:
        locked, archived = chart.lock_and_archived(self.rpc, [int(x.account) for x in bill.lines])
        theirs = ["commercial_partner_id", "=", int(bill.supplier)]
        recent = ["date", ">=", bill.posting_date - dt.timedelta(62)]
        signs = [["ref", "=ilike", bill.number or bill.marker], ["invoice_date", "=", bill.date]]
        alike = ["&", "&", theirs, recent, "|", "|", *signs, ["amount_total", "=", bill.total]]
        domain = ["|", ["narration", "like", bill.marker], *alike]
        similar = self._bills([VENDOR_DOCUMENTS, *domain])
        if bill.paid_from:
            near = [
                ["date", ">=", bill.posting_date - BANK_DELAY],
                ["date", "<=", bill.posting_date + BANK_DELAY],
            ]
            similar += self._bills([*SPENDING, *near])
        rows = orders.rows_for(self.rpc, bill)
        return Survey(
            lock_date=locked,
            archived_accounts=archived,
            similar=similar,
            order_lines={
                k: orders.line(self.rpc, v) for k, v in rows.items() if v["state"] != "cancel"
            },
        )

    def enter(self, bill: LedgerBill, key: str) -> Ref:
        kind = "in_refund" if bill.is_credit else "in_invoice"
        values = writing.move_values(self.rpc, bill) | {"move_type": kind}
        values["narration"] = f"Entered by Ledgerlane, {bill.marker}"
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
            payment = LedgerPayment(
                marker=bill.marker,
                date=bill.posting_date,
                reference=bill.number,
                paid_from=bill.paid_from,
                currency=bill.currency,
                amount=bill.total,
                settles={ref: bill.total},
            )
            self.pay(payment, bill.marker)

    def attach(self, ref: Ref, original: Original) -> None:
        where = {"res_model": MOVE, "res_id": int(ref)}
        same = where | {"checksum": hashlib.sha1(original.data, usedforsecurity=False).hexdigest()}
        domain = [[name, "=", value] for name, value in same.items()]
        if ref in self.just_entered or not self.rpc.call("ir.attachment", "search", domain=domain):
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

    def read(self, ref: Ref) -> LedgerBill:
        found = self._bills([["id", "=", int(ref)]])
        return found[0] if found else LedgerBill(ref=ref, status=Status.GONE)

    def find_payment(self, payment: LedgerPayment) -> Ref:
        memo = "memo" if self.rpc.has("account.payment", "memo") else "ref"
        found = self.rpc.call("account.payment", "search", domain=[[memo, "like", payment.marker]])
        return f"account.payment/{found[0]}" if found else ""

    def pay(self, payment: LedgerPayment, key: str) -> Ref:
        journals = [
            ["type", "in", chart.PAYING_JOURNALS],
            ["default_account_id", "=", int(payment.paid_from)],
        ]
        journal = self.rpc.call("account.journal", "search", domain=journals, limit=1)
        if not journal:
            raise Declined(
                "That account has no bank or cash journal in Odoo. "
                "Choose another on the Ledger tab."
            )
        values = {
            "journal_id": journal[0],
            "payment_date": payment.date,
            "currency_id": writing.currency_id(self.rpc, payment.currency),
            "amount": abs(payment.amount),
            "communication": f"{payment.reference} {payment.marker}".strip(),
            "group_payment": True,
        }
        bills = {"active_model": MOVE, "active_ids": [int(each) for each in payment.settles]}
        form = self.rpc.create("account.payment.register", values, **bills)
        self.rpc.call("account.payment.register", "action_create_payments", [form], context=bills)
        return self.find_payment(payment)

    def _bills(self, domain: list[Json]) -> list[LedgerBill]:
        rows = self.rpc.find(MOVE, reading.own(self.rpc) + domain, reading.bill_fields(self.rpc))
        return [reading.bill(self.rpc, row) for row in rows]

    def _progress(self, ref: Ref) -> Json:
        return next(iter(self.rpc.find(MOVE, [["id", "=", int(ref)]], PROGRESS)), None)

    def _post(self, ids: list[int]) -> None:
        # Otherwise Odoo answers an unusual amount with a dialog, and posts nothing.
        self.rpc.call(
            MOVE, "action_post", ids, context={"disable_abnormal_invoice_detection": True}
        )
