"""QuickBooks Online as a Ledger."""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from automation.ledgers import http, oauth
from automation.ledgers.http import Json, given
from automation.ledgers.interface import BANK_DELAY, Declined, NoSuchCurrency, Page, Record, Survey
from automation.ledgers.quickbooks import shapes
from automation.ledgers.quickbooks.company import ANY_STATE, PAGE, Company, quoted
from automation.ledgers.quickbooks.shapes import BILL, CREDIT, PURCHASE, pointer
from automation.ledgers.values import (
    LedgerBill,
    LedgerChart,
    LedgerPayment,
    LedgerSupplier,
    LedgerTaxCode,
    LedgerTracking,
    Original,
    Ref,
    Status,
    marker_in,
)
from automation.models import Connection
from invoices.money import ZERO

# How many ids go in one query, which has to fit in an address.
IDS_AT_ONCE = 200


@contextmanager
def opened(connection: Connection) -> Iterator["QuickBooks"]:
    with oauth.session(connection) as session:
        yield QuickBooks(Company(session, connection.company))


def holder(access_token: str, answer: Mapping[str, Any]) -> str:
    """The company, which the user chose on Intuit's own page."""
    if not str(realm := answer.get("realmId", "")).isdecimal():
        raise Declined("QuickBooks did not say which company to connect. Try again.")
    return str(realm)


def companies(connection: Connection) -> dict[str, str]:
    with oauth.session(connection) as session:
        realm = session.grant.holder
        found = Company(session, realm).call("GET", f"companyinfo/{realm}")
    return {realm: found["CompanyInfo"]["CompanyName"]}


class QuickBooks:
    feeds = ("Vendor", BILL, CREDIT, PURCHASE, "BillPayment", "PurchaseOrder")

    def __init__(self, company: Company) -> None:
        self.company = company

    def chart(self) -> LedgerChart:
        company = self.company
        lists = {
            "Class": company.all("Class", ANY_STATE),
            "Customer": company.all("Customer", ANY_STATE, "Job = true"),
        }
        return LedgerChart(
            currency=company.currency,
            lock_date=company.lock_date,
            accounts=[shapes.account(each) for each in company.accounts.values()],
            tax_codes=[self._tax_code(each) for each in company.tax_codes],
            rates=[company.rate(each) for each in company.foreign_currencies],
            tracking=[
                LedgerTracking(
                    ref=f"{entity}/{row['Id']}",
                    category="Class" if entity == "Class" else "Project",
                    name=row["FullyQualifiedName"],
                    archived=not row["Active"],
                )
                for entity, rows in lists.items()
                for row in rows
            ],
        )

    def changes(self, feed: str, since: dt.datetime | None, start: str) -> Page:
        conditions = [ANY_STATE] if feed == "Vendor" else []
        if since:
            conditions.append(
                f"MetaData.LastUpdatedTime >= {quoted(since.isoformat(timespec='seconds'))}"
            )
        position = int(start or 1)
        rows = self.company.page(feed, *conditions, start=position)
        return Page(
            [self._record(feed, row) for row in rows],
            str(position + PAGE) if len(rows) == PAGE else "",
        )

    def vanished(self, refs: Collection[Ref]) -> Collection[Ref]:
        gone, ids = set(refs), defaultdict(list)
        for entity, _, pk in (each.partition("/") for each in refs):
            ids[entity].append(quoted(pk))
        for entity, wanted in ids.items():
            for at in range(0, len(wanted), IDS_AT_ONCE):
                among = f"Id IN ({', '.join(wanted[at : at + IDS_AT_ONCE])})"
                gone -= {
                    f"{entity}/{x['Id']}" for x in self.company.page(entity, among, fields="Id")
                }
        return gone

    def supplier(self, wanted: LedgerSupplier) -> Ref:
        name = " ".join(re.sub(":", " ", wanted.name).split())[:100]
        if found := self.company.page("Vendor", f"DisplayName = {quoted(name)}"):
            return str(found[0]["Id"])
        self._require_currency(wanted.currency)
        foreign = wanted.currency != self.company.currency
        vendor = {"DisplayName": name, "CurrencyRef": pointer(wanted.currency) if foreign else None}
        return str(self.company.call("POST", "vendor", json=given(vendor))["Vendor"]["Id"])

    def survey(self, bill: LedgerBill) -> Survey:
        # The query language has no OR, so each sign of a twin is a query of its own.
        entity, theirs = CREDIT if bill.is_credit else BILL, f"VendorRef = {quoted(bill.supplier)}"
        same_day = f"TxnDate = {quoted(bill.posting_date)}"
        same_total = f"TotalAmt = {quoted(bill.total)}"
        similar = self._bills(entity, theirs, same_day) + self._bills(entity, theirs, same_total)
        if bill.number:
            similar += self._bills(entity, theirs, f"DocNumber = {quoted(bill.number)}")
        first, last = (quoted(bill.posting_date + x) for x in (-BANK_DELAY, BANK_DELAY))
        exact = [same_total] if bill.is_spent_exactly(self.company.currency) else []
        similar += self._bills(PURCHASE, f"TxnDate >= {first}", f"TxnDate <= {last}", *exact)
        orders = [shapes.order(each, self.company) for each in self._orders(bill)]
        return Survey(
            lock_date=self.company.lock_date,
            archived_accounts={
                pk for pk, each in self.company.accounts.items() if not each["Active"]
            },
            similar=similar,
            order_lines={x.ref: x for each in orders if not each.closed for x in each.lines},
        )

    def enter(self, bill: LedgerBill, key: str) -> Ref:
        return self._write(shapes.entity_for(bill), self._body(bill), {"requestid": key})

    def complete(self, ref: Ref, bill: LedgerBill) -> None:
        """Entering leaves nothing to do."""

    def attach(self, ref: Ref, original: Original) -> None:
        entity, _, pk = ref.partition("/")
        on_it = [
            f"AttachableRef.EntityRef.{k} = {quoted(v)}"
            for k, v in [("Type", entity), ("value", pk)]
        ]
        name = original.distinct_name
        if name not in [each.get("FileName") for each in self.company.page("Attachable", *on_it)]:
            about = {
                "AttachableRef": [{"EntityRef": {"type": entity, "value": pk}}],
                "FileName": name,
                "ContentType": original.media_type,
            }
            parts = {
                "file_metadata_01": ("about.json", http.encoded(about), "application/json"),
                "file_content_01": (name, original.data, original.media_type),
            }
            self.company.call("POST", "upload", files=parts)

    def amend(self, ref: Ref, bill: LedgerBill) -> None:
        entity, _, pk = ref.partition("/")
        if not (now := self.company.one(entity, pk)):
            raise Declined("The bill has been deleted in QuickBooks.")
        # An update clears whatever it leaves out.
        kept = {
            name: now.get(name)
            for name in ("Id", "SyncToken", "DepartmentRef", "APAccountRef", "PrivateNote")
        }
        self._write(entity, self._body(bill) | given(kept))

    def read(self, ref: Ref) -> LedgerBill:
        entity, _, pk = ref.partition("/")
        row = self.company.one(entity, pk)
        return (
            shapes.bill(entity, row, self.company)
            if row
            else LedgerBill(ref=ref, status=Status.GONE)
        )

    def find_payment(self, payment: LedgerPayment) -> Ref:
        rows = self.company.all("BillPayment", f"TxnDate = {quoted(payment.date)}")
        ours = (each for each in rows if marker_in(each.get("PrivateNote")) == payment.marker)
        return next((f"BillPayment/{each['Id']}" for each in ours), "")

    def pay(self, payment: LedgerPayment, key: str) -> Ref:
        net = sum(x if ref.startswith(BILL) else -x for ref, x in payment.settles.items())
        foreign, account = payment.bills_currency != payment.currency, pointer(payment.paid_from)
        if payment.amount < 0:
            raise Declined(
                "QuickBooks takes a supplier's refund only as a deposit. Enter it by hand."
            )
        values = {
            "VendorRef": pointer(payment.supplier),
            "TxnDate": payment.date,
            "PrivateNote": f"{payment.reference} {payment.marker}".strip(),
            "CurrencyRef": pointer(payment.bills_currency),
            "ExchangeRate": round(payment.amount / net, 8) if foreign else None,
            "TotalAmt": net if foreign else payment.amount,
            "Line": [
                {
                    "Amount": amount,
                    "LinkedTxn": [dict(zip(("TxnType", "TxnId"), ref.split("/"), strict=True))],
                }
                for ref, amount in payment.settles.items()
            ],
        }
        if self._is_card(payment.paid_from):
            values |= {"PayType": "CreditCard", "CreditCardPayment": {"CCAccountRef": account}}
        else:
            values |= {"PayType": "Check", "CheckPayment": {"BankAccountRef": account}}
        return self._write("BillPayment", given(values), {"requestid": key})

    def _tax_code(self, row: Json) -> LedgerTaxCode:
        percents = self.company.tax_rates[row["Id"]].values()
        added = sum((max(each, ZERO) for each in percents), ZERO)
        return LedgerTaxCode(
            ref=row["Id"],
            name=row["Name"],
            rate=added,
            reverse_charge=bool(added and not sum(percents)),
            archived=not row["Active"],
        )

    def _record(self, feed: str, row: Json) -> Record:
        if feed == "Vendor":
            return LedgerSupplier(ref=row["Id"], name=row["DisplayName"])
        if feed == "BillPayment":
            return shapes.payment(row, self.company)
        if feed == "PurchaseOrder":
            return shapes.order(row, self.company)
        return shapes.bill(feed, row, self.company)

    def _bills(self, entity: str, *conditions: str) -> list[LedgerBill]:
        return [
            shapes.bill(entity, row, self.company) for row in self.company.all(entity, *conditions)
        ]

    def _orders(self, bill: LedgerBill) -> list[Json]:
        ids = {quoted(line.order_line.partition("/")[0]) for line in bill.lines if line.order_line}
        return self.company.all("PurchaseOrder", f"Id IN ({', '.join(sorted(ids))})") if ids else []

    def _require_currency(self, code: str) -> None:
        if code != self.company.currency and code not in self.company.foreign_currencies:
            raise NoSuchCurrency(code, "QuickBooks")

    def _is_card(self, account: Ref) -> bool:
        return bool(self.company.accounts.get(account, {}).get("AccountType") == "Credit Card")

    def _body(self, bill: LedgerBill) -> Json:
        self._require_currency(bill.currency)
        by_card = bool(bill.paid_from) and self._is_card(bill.paid_from)
        if bill.paid_from and bill.is_credit and not by_card:
            raise Declined(
                "QuickBooks takes money back into a bank only as a deposit. Enter it by hand."
            )
        ordered = {
            f"{row['Id']}/{x['Id']}": x
            for row in self._orders(bill)
            for x in shapes.expense_lines(row)
        }
        return shapes.body(bill, self.company, ordered, by_card=by_card)

    def _write(self, entity: str, body: Json, params: Json = None) -> Ref:
        return (
            f"{entity}/{self.company.call('POST', entity.lower(), params, json=body)[entity]['Id']}"
        )
