"""Xero as a Ledger."""

import base64
import datetime as dt
import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from functools import cached_property
from typing import Any
from urllib.parse import quote

from automation.ledgers import http, oauth
from automation.ledgers.http import Json, given
from automation.ledgers.interface import (
    BANK_DELAY,
    Declined,
    NoSuchCurrency,
    Page,
    Record,
    Survey,
    Unavailable,
)
from automation.ledgers.values import (
    LedgerAccount,
    LedgerBill,
    LedgerChart,
    LedgerOrder,
    LedgerPayment,
    LedgerSupplier,
    LedgerTracking,
    Original,
    Ref,
    Status,
    marker_in,
)
from automation.ledgers.xero import shapes
from automation.ledgers.xero.shapes import CREDIT_NOTES, INVOICES, RESOURCES, SPENDING
from automation.models import Connection

PAGE = 500
# Each feed's filter, and an order that edits do not disturb, so that paging skips nothing.
FEEDS = {
    "Contacts": {"where": "IsSupplier==true", "order": "ContactID", "includeArchived": "true"},
    **{name: {"where": x.types, "order": x.id, "unitdp": "4"} for name, x in RESOURCES.items()},
    "Payments": {
        "where": 'PaymentType=="ACCPAYPAYMENT" OR PaymentType=="APCREDITPAYMENT"',
        "order": "PaymentID",
    },
    "PurchaseOrders": {"order": "PurchaseOrderNumber"},
}


class NotFound(Declined):
    pass


@contextmanager
def opened(connection: Connection) -> Iterator["Xero"]:
    with oauth.session(connection) as session:
        yield Xero(session, connection.company)


def holder(access_token: str, answer: Mapping[str, Any]) -> str:
    """The user. The token came straight from Xero, so its signature needs no checking."""
    claims = base64.urlsafe_b64decode(access_token.split(".")[1] + "==")
    return str(json.loads(claims)["xero_userid"])


def companies(connection: Connection) -> dict[str, str]:
    with oauth.session(connection) as session:
        tenants = http.decoded(session.send("GET", "/connections"), "Xero")
    return {x["tenantId"]: x["tenantName"] for x in tenants if x["tenantType"] == "ORGANISATION"}


class Xero:
    feeds = tuple(FEEDS)

    def __init__(self, session: oauth.Session, tenant: str) -> None:
        self.session, self.tenant = session, tenant
        self.calls_left = True

    def chart(self) -> LedgerChart:
        rates = self._call("GET", "TaxRates")["TaxRates"]
        return LedgerChart(
            currency=self._organisation["BaseCurrency"],
            lock_date=self._lock_date,
            accounts=self._accounts,
            tax_codes=[shapes.tax_code(x) for x in rates if x.get("CanApplyToExpenses")],
            tracking=[
                LedgerTracking(
                    ref=option["TrackingOptionID"],
                    category=category["Name"],
                    name=option["Name"],
                    archived={category["Status"], option["Status"]} != {"ACTIVE"},
                )
                for category, option in self._options
            ],
        )

    def changes(self, feed: str, since: dt.datetime | None, start: str) -> Page:
        page = int(start or 1)
        headers = {"If-Modified-Since": f"{since:%Y-%m-%dT%H:%M:%S}"} if since else {}
        query = FEEDS[feed] | {"page": page, "pageSize": PAGE}
        rows = self._call("GET", feed, params=query, headers=headers).get(feed, [])
        records = [record for row in rows for record in self._records(feed, row)]
        return Page(records, str(page + 1) if len(rows) == PAGE else "")

    def vanished(self, refs: Collection[Ref]) -> Collection[Ref]:
        """Xero keeps what is deleted, and its feeds say so."""
        return ()

    def supplier(self, wanted: LedgerSupplier) -> Ref:
        name = " ".join(re.sub("[<>]", " ", wanted.name).split())[:255]
        found = self._call("GET", "Contacts", params={"searchTerm": name})["Contacts"]
        found = [each for each in found if each["Name"].casefold() == name.casefold()]
        contact = given({"Name": name, "TaxNumber": wanted.tax_number[:50]})
        return str((found or self._write("PUT", "Contacts", [contact]))[0]["ContactID"])

    def survey(self, bill: LedgerBill) -> Survey:
        theirs = f'Contact.ContactID==guid("{bill.supplier}")'
        resource = CREDIT_NOTES if bill.is_credit else INVOICES
        signs = [f"Date=={_date(bill.posting_date)}", f"Total=={bill.total:f}"]
        # Xero documents no way to escape a quote, so an unusual number is left out.
        if re.fullmatch(r"[\w ./#-]+", bill.number):
            signs.append(f'{RESOURCES[resource].number}=="{bill.number}"')
        similar = self._bills(
            resource, f"{RESOURCES[resource].types} AND {theirs} AND ({' OR '.join(signs)})"
        )
        first, last = (_date(bill.posting_date + x) for x in (-BANK_DELAY, BANK_DELAY))
        kind = "RECEIVE" if bill.is_credit else "SPEND"
        spending = f'Type=="{kind}" AND Date>={first} AND Date<={last}'
        if bill.is_spent_exactly(self._organisation["BaseCurrency"]):
            spending += f" AND Total=={bill.total:f}"
        similar += self._bills(SPENDING, spending)
        return Survey(
            lock_date=self._lock_date,
            archived_accounts={each.ref for each in self._accounts if each.archived},
            similar=similar,
            order_lines={
                x.ref: x for each in self._orders(bill) if not each.closed for x in each.lines
            },
        )

    def enter(self, bill: LedgerBill, key: str) -> Ref:
        resource = shapes.resource_for(bill)
        (row,) = self._write("PUT", resource, [self._body(bill)], key=key, params={"unitdp": 4})
        return f"{resource}/{row[RESOURCES[resource].id]}"

    def complete(self, ref: Ref, bill: LedgerBill) -> None:
        """The API cannot link a bill to an order, but it can mark one that is billed in full."""
        billed: dict[Ref, Decimal] = defaultdict(Decimal)
        for line in bill.lines:
            billed[line.order_line] += line.quantity
        for order in self._orders(bill) if not bill.is_credit else ():
            if not order.closed and all(billed[x.ref] >= x.quantity for x in order.lines):
                self._write("POST", f"PurchaseOrders/{order.ref}", [{"Status": "BILLED"}])

    def attach(self, ref: Ref, original: Original) -> None:
        # Posting replaces a file of the same name, so repeating it does no harm.
        path = f"{ref}/Attachments/{quote(original.distinct_name)}"
        kind = {"Content-Type": original.media_type or "application/octet-stream"}
        self._call("POST", path, content=original.data, headers=kind)

    def amend(self, ref: Ref, bill: LedgerBill) -> None:
        resource, _, pk = ref.partition("/")
        body = self._body(bill) | {RESOURCES[resource].id: pk}
        self._write("POST", ref, [body], params={"unitdp": 4})

    def read(self, ref: Ref) -> LedgerBill:
        resource = ref.partition("/")[0]
        try:
            (row,) = self._call("GET", ref, params={"unitdp": 4})[resource]
        except NotFound:
            return LedgerBill(ref=ref, status=Status.GONE)
        return shapes.bill(resource, row, self._by_code)

    def find_payment(self, payment: LedgerPayment) -> Ref:
        rows = self._all(
            "Payments", {"where": f'Date=={_date(payment.date)} AND Status=="AUTHORISED"'}
        )
        ours = (x for x in rows if marker_in(x.get("Reference")) == payment.marker)
        return next((f"Payments/{each['PaymentID']}" for each in ours), "")

    def pay(self, payment: LedgerPayment, key: str) -> Ref:
        """One payment for each bill and a refund for each credit note, all made or none."""
        net = sum(x if ref.startswith(INVOICES) else -x for ref, x in payment.settles.items())
        foreign = payment.bills_currency != payment.currency
        if net != payment.amount and not foreign:
            raise Declined(
                "Xero takes only a payment that its bills use up. Enter this one by hand."
            )
        rows = []
        for ref, amount in payment.settles.items():
            resource, _, pk = ref.partition("/")
            values = {
                resource.removesuffix("s"): {RESOURCES[resource].id: pk},
                "Account": {"AccountID": payment.paid_from},
                "Date": payment.date,
                "Amount": amount,
                "CurrencyRate": round(net / payment.amount, 6) if foreign else None,
                "Reference": f"{payment.reference[:200]} {payment.marker}".strip(),
            }
            rows.append(given(values))
        made = self._write("PUT", "Payments", rows, key=key, params={"summarizeErrors": "true"})
        return f"Payments/{made[0]['PaymentID']}"

    @cached_property
    def _organisation(self) -> Json:
        return self._call("GET", "Organisation")["Organisations"][0]

    @property
    def _lock_date(self) -> dt.date | None:
        locks = (self._organisation.get(x) for x in ("PeriodLockDate", "EndOfYearLockDate"))
        return max((shapes.day(each) for each in locks if each), default=None)

    @cached_property
    def _accounts(self) -> list[LedgerAccount]:
        return [shapes.account(each) for each in self._call("GET", "Accounts")["Accounts"]]

    @cached_property
    def _by_code(self) -> dict[str, Ref]:
        return {each.code: each.ref for each in self._accounts if each.code}

    @cached_property
    def _options(self) -> list[tuple[Json, Json]]:
        found = self._call("GET", "TrackingCategories", params={"includeArchived": "true"})
        return [(x, option) for x in found["TrackingCategories"] for option in x.get("Options", [])]

    @cached_property
    def _currencies(self) -> list[str]:
        return [each["Code"] for each in self._call("GET", "Currencies")["Currencies"]]

    def _body(self, bill: LedgerBill) -> Json:
        is_foreign = bill.currency != self._organisation["BaseCurrency"]
        if is_foreign and bill.currency not in self._currencies:
            raise NoSuchCurrency(bill.currency, "Xero")
        tracking = {
            option["TrackingOptionID"]: {"Name": category["Name"], "Option": option["Name"]}
            for category, option in (self._options if any(x.tracking for x in bill.lines) else ())
        }
        return shapes.body(bill, {ref: code for code, ref in self._by_code.items()}, tracking)

    def _records(self, feed: str, row: Json) -> Iterator[Record]:
        if feed in RESOURCES:
            yield shapes.bill(feed, row, self._by_code)
        if feed == CREDIT_NOTES:
            yield shapes.credit_used(row)
        elif feed == "Contacts":
            yield shapes.supplier(row)
        elif feed == "Payments":
            yield shapes.payment(row)
        elif feed == "PurchaseOrders" and row["Status"] not in ("DRAFT", "SUBMITTED"):
            yield shapes.order(row, self._by_code)

    def _orders(self, bill: LedgerBill) -> Iterator[LedgerOrder]:
        for pk in {each.order_line.partition("/")[0] for each in bill.lines} - {""}:
            yield shapes.order(
                self._call("GET", f"PurchaseOrders/{pk}")["PurchaseOrders"][0], self._by_code
            )

    def _bills(self, resource: str, where: str) -> list[LedgerBill]:
        rows = self._all(resource, {"where": where, "unitdp": 4})
        return [shapes.bill(resource, row, self._by_code) for row in rows]

    def _all(self, resource: str, query: Json) -> list[Json]:
        rows: list[Json] = []
        while len(rows) % PAGE == 0:
            paging = {"page": len(rows) // PAGE + 1, "pageSize": PAGE}
            if not (page := self._call("GET", resource, params=query | paging).get(resource)):
                break
            rows += page
        return rows

    def _write(
        self, method: str, path: str, rows: list[Json], key: str = "", **options: Any
    ) -> Json:
        resource, headers = path.partition("/")[0], given({"Idempotency-Key": key})
        written = self._call(method, path, json={resource: rows}, headers=headers, **options)[
            resource
        ]
        if problems := _problems(written):
            raise Declined(f"Xero declined: {problems}")
        return written

    def _call(self, method: str, path: str, **options: Any) -> Json:
        if not self.calls_left:
            raise Unavailable("Xero's calls for this minute are used up.", dt.timedelta(minutes=1))
        options["headers"] = options.get("headers", {}) | {"xero-tenant-id": self.tenant}
        response = self.session.send(method, f"/api.xro/2.0/{path}", **options)
        self.calls_left = response.headers.get("X-MinLimit-Remaining") != "0"
        if response.status_code == 304:
            return {}
        if response.status_code == 404:
            raise NotFound("Xero no longer has a record that this needs.")
        if response.status_code == 413:
            raise Declined("It is too large for Xero.")
        answer = http.decoded(response, "Xero")
        if not response.is_success:
            raise Declined(
                f"Xero declined: {_problems(answer.get('Elements', [])) or answer.get('Message')}"
            )
        return answer


def _problems(rows: list[Json]) -> str:
    messages = (each["Message"] for row in rows for each in row.get("ValidationErrors", []))
    return " ".join(f"{each.rstrip('.')}." for each in dict.fromkeys(messages))


def _date(day: dt.date) -> str:
    return f"DateTime({day.year},{day.month:02},{day.day:02})"
