"""What is read from Odoo, by an API key or in a user's session."""

import datetime as dt
import hashlib
from collections.abc import Collection, Sequence
from functools import cached_property

from automation.ledgers.http import Json
from automation.ledgers.interface import BANK_DELAY, Declined, Page, Survey
from automation.ledgers.odoo import chart, orders, reading
from automation.ledgers.odoo.feeds import PAYMENT, Feed, feeds_of
from automation.ledgers.odoo.reading import SPENDING, VENDOR_DOCUMENTS
from automation.ledgers.odoo.rpc import Rpc, spec
from automation.ledgers.values import (
    LedgerBill,
    LedgerChart,
    LedgerPayment,
    Original,
    Ref,
    Status,
)

PAGE = 200
MOVE = "account.move"


class OdooBooks:
    def __init__(self, rpc: Rpc) -> None:
        self.rpc = rpc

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

    def survey(self, bill: LedgerBill) -> Survey:
        locked, archived = chart.lock_and_archived(self.rpc, [int(x.account) for x in bill.lines])
        theirs = ["commercial_partner_id", "=", int(bill.supplier)]
        recent = ["date", ">=", bill.posting_date - dt.timedelta(62)]
        signs = [["ref", "=ilike", bill.number or bill.marker], ["invoice_date", "=", bill.date]]
        alike = ["&", "&", theirs, recent, "|", "|", *signs, ["amount_total", "=", bill.total]]
        domain = ["|", ["narration", "like", bill.marker], *alike]
        first, last = (bill.posting_date + each for each in (-BANK_DELAY, BANK_DELAY))
        spending = ["&", "&", ["date", ">=", first], ["date", "<=", last], *SPENDING]
        if bill.is_spent_exactly(self.rpc.connection.business.currency):
            spending = ["&", ["amount_total", "=", bill.total], *spending]
        similar = self._bills(["|", "&", VENDOR_DOCUMENTS, *domain, *spending])
        rows = orders.rows_for(self.rpc, bill)
        return Survey(
            lock_date=locked,
            archived_accounts=archived,
            similar=similar,
            order_lines={
                k: orders.line(self.rpc, v) for k, v in rows.items() if v["state"] != "cancel"
            },
        )

    def read(self, ref: Ref) -> LedgerBill:
        found = self._bills([["id", "=", int(ref)]])
        return found[0] if found else LedgerBill(ref=ref, status=Status.GONE)

    def find_payment(self, payment: LedgerPayment) -> Ref:
        memo = "memo" if self.rpc.has("account.payment", "memo") else "ref"
        found = self.rpc.call("account.payment", "search", domain=[[memo, "like", payment.marker]])
        return f"account.payment/{found[0]}" if found else ""

    def companies(self) -> dict[str, str]:
        """Those that the user may work in, by id."""
        fields = spec("", company_ids=spec("name active"))
        (found,) = self.rpc.find("res.users", [["id", "=", self.rpc.user]], fields)
        return {str(each["id"]): each["name"] for each in found["company_ids"] if each["active"]}

    def find_supplier(self, name: str) -> Ref:
        usable = [*chart.shared_with(self.rpc), ["parent_id", "=", False], ["active", "=", True]]
        domain = [*usable, ["name", "=ilike", reading.literally(name)]]
        return next(map(str, self.rpc.call("res.partner", "search", domain=domain)), "")

    def has_file(self, ref: Ref, original: Original) -> bool:
        checksum = hashlib.sha1(original.data, usedforsecurity=False).hexdigest()
        # Odoo shrinks a large picture, which can then be known only by its name.
        same: Json = ["|", ["checksum", "=", checksum], ["name", "=", original.distinct_name]]
        same += [["res_model", "=", MOVE], ["res_id", "=", int(ref)]]
        return bool(self.rpc.call("ir.attachment", "search", domain=same))

    def journal_of(self, account: Ref) -> int:
        paying = [["type", "in", chart.PAYING_JOURNALS], ["default_account_id", "=", int(account)]]
        if found := self.rpc.call("account.journal", "search", domain=paying, limit=1):
            return int(found[0])
        raise Declined(
            "That account has no bank or cash journal in Odoo. Choose another on the Ledger tab."
        )

    def _bills(self, domain: list[Json]) -> list[LedgerBill]:
        rows = self.rpc.find(MOVE, reading.own(self.rpc) + domain, reading.bill_fields(self.rpc))
        return [reading.bill(self.rpc, row) for row in rows]
