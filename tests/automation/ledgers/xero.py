"""A stand-in for Xero's Accounting API, and a bookkeeper's hands in it."""

import datetime as dt
import operator
import re
from collections import defaultdict
from decimal import Decimal
from uuid import uuid4

from django.utils import timezone

from tests.automation.ledgers import specs
from tests.automation.ledgers.standing_in import ACCOUNTS, TAXES, Held, Rejected, StandIn, pennies

DOCUMENTS = ("Invoices", "CreditNotes", "BankTransactions")
COMPARISON = re.compile(
    r'([\w.]+)(==|>=|<=)(?:guid\("(.*?)"\)|"(.*?)"|DateTime\((.*?)\)|([\w.-]+))'
)
OPERATORS = {"==": operator.eq, ">=": operator.ge, "<=": operator.le}


def ms_date(text):
    return f"/Date({(dt.date.fromisoformat(text) - dt.date(1970, 1, 1)).days * 86_400_000}+0000)/"


def selector(where):
    """Xero's filter language: comparisons, AND, OR and brackets."""
    tests = []

    def note(found):
        field, sign, guid, text, date, plain = found.groups()
        if date:
            text = str(dt.date(*map(int, date.split(","))))
        wanted = guid or text if plain is None else plain == "true" or Decimal(plain)
        tests.append((field.split("."), OPERATORS[sign], wanted))
        return f" t({len(tests) - 1}) "

    logic = COMPARISON.sub(note, where).replace("AND", "and").replace("OR", "or")
    assert re.fullmatch(r"(t\(\d+\)|and|or|[() ])*", logic), where
    code = compile(logic.strip() or "True", "where", "eval")

    def holds(row, at):
        path, compare, wanted = tests[at]
        for name in path:
            row = (row or {}).get(name)
        return row is not None and compare(row, wanted)

    return lambda row: eval(code, {"t": lambda at: holds(row, at)})


class Xero(StandIn):
    kind, title = "xero", "Xero"
    calls_a_minute = 60
    token_life = grace = dt.timedelta(minutes=30)
    key_life = dt.timedelta(minutes=6)

    def __init__(self):
        super().__init__()
        self.tables, self.files, self.changed = defaultdict(dict), defaultdict(dict), {}
        self.tenants = {"tenant": "Cafe"}
        self.organisation = self.put("Organisation", {"BaseCurrency": "GBP"})
        for code in ("GBP", "EUR"):
            self.put("Currencies", {"Code": code})
        for code, name in ACCOUNTS.items():
            self.put(
                "Accounts", {"Code": code, "Name": name, "Type": "EXPENSE", "Class": "EXPENSE"}
            )
        self.bank = self.put("Accounts", {"Name": "Bank", "Type": "BANK", "Class": "ASSET"})
        for name, rates in TAXES.items():
            parts = {
                "TaxComponents": [{"Rate": each} for each in rates],
                "EffectiveRate": sum(rates),
            }
            self.put(
                "TaxRates",
                {"Name": name, "TaxType": name.upper(), "CanApplyToExpenses": True, **parts},
            )
        self.option = {"TrackingOptionID": str(uuid4()), "Name": "Harbour", "Status": "ACTIVE"}
        self.put("TrackingCategories", {"Name": "Site", "Options": [self.option]})

    # The API

    def key_of(self, request):
        key = request.headers.get("Idempotency-Key", "")
        assert len(key) <= 128
        return key

    def rejection(self, message):
        return {
            "Message": "A validation exception occurred",
            "Elements": [{"ValidationErrors": [{"Message": message}]}],
        }

    def answer(self, request):
        if request.path == "/connections":
            return [
                {"tenantId": k, "tenantName": v, "tenantType": "ORGANISATION"}
                for k, v in self.tenants.items()
            ]
        resource, *rest = parts = request.path.removeprefix("/api.xro/2.0/").split("/")
        specs.check_xero(request, parts)
        assert request.headers["xero-tenant-id"] in self.tenants
        places = 4 if request.query.get("unitdp") == "4" else 2
        if len(rest) == 3:
            self.files[rest[0]][rest[2]] = request.body
            return {"Attachments": [{"FileName": rest[2]}]}
        if request.method != "GET":
            all_or_none = request.query.get("summarizeErrors") == "true"
            assert all_or_none or len(request.json()[resource]) == 1, "could be half done"
            old = self.tables[resource][rest[0]] if rest else None
            rows = [self._write(resource, each, old, places) for each in request.json()[resource]]
        else:
            rows = [self.tables[resource][rest[0]]] if rest else self._list(resource, request)
        return {resource.removesuffix("s") + "s": [self._shown(x) for x in rows]}

    def _list(self, resource, request):
        query, since = request.query, request.headers.get("If-Modified-Since", "")
        rows = filter(selector(query.get("where", "")), self.tables[resource].values())
        rows = [x for x in rows if not since or self.changed[id(x)] >= since]
        rows = [x for x in rows if query.get("searchTerm", "").lower() in x.get("Name", "").lower()]
        if "order" in query:
            rows.sort(key=operator.itemgetter(query["order"]))
        if "page" not in query:  # Only a paged answer has the lines.
            return [{k: v for k, v in each.items() if k != "LineItems"} for each in rows]
        size = int(query.get("pageSize", 100))
        assert size <= 1000
        return rows[(int(query["page"]) - 1) * size :][:size]

    def _shown(self, row):
        return {k: ms_date(v) if k.endswith("Date") and v else v for k, v in row.items()}

    def put(self, resource, row):
        row.setdefault("Status", "ACTIVE")
        pk = row.setdefault(f"{resource.removesuffix('s')}ID", str(uuid4()))
        self.tables[resource][pk] = row
        self.changed[id(row)] = f"{timezone.now():%Y-%m-%dT%H:%M:%S}"
        return row

    def _write(self, resource, row, old=None, places=4):
        if resource == "Contacts" and self.named("Contacts", row["Name"]):
            raise Rejected(
                f"The contact name {row['Name']} is already assigned to another contact."
            )
        if resource == "Payments":
            self._settle(row)
        elif "LineItems" in row:
            self._price(resource, row, old, places)
        return self.put(resource, (old or {}) | row)

    def _price(self, resource, row, old, places):
        if old and resource != "BankTransactions" and self._owed(old) != old["Total"]:
            raise Rejected("This document cannot be edited as it has a payment allocated to it.")
        if row["Date"] <= (self.organisation.get("PeriodLockDate") or ""):
            raise Rejected("The document date cannot be before the period lock date.")
        contact = self.tables["Contacts"][row["Contact"]["ContactID"]]
        row["Contact"]["Name"] = contact["Name"]
        if resource == "Invoices":
            self.put("Contacts", contact)["IsSupplier"] = True
        accounts = {x.get("Code"): x["Status"] for x in self.tables["Accounts"].values()}
        for line in row["LineItems"]:
            if accounts.get(line["AccountCode"]) != "ACTIVE":
                raise Rejected(f"Account code '{line['AccountCode']}' is not a valid code.")
            line["LineItemID"], line["UnitAmount"] = (
                str(uuid4()),
                round(Decimal(line["UnitAmount"]), places),
            )
            line["LineAmount"] = pennies(line["Quantity"] * line["UnitAmount"])
            rate = sum(TAXES[line["TaxType"].title()]) if "TaxType" in line else 0
            line.setdefault("TaxAmount", pennies(line["LineAmount"] * rate / 100))
            for each in line.get("Tracking", []):
                assert (each["Name"], each["Option"]) == ("Site", "Harbour")
                each["TrackingOptionID"] = self.option["TrackingOptionID"]
        row["TotalTax"] = sum(each["TaxAmount"] for each in row["LineItems"])
        row["Total"] = row["TotalTax"] + sum(each["LineAmount"] for each in row["LineItems"])
        if owed := {"Invoices": "AmountDue", "CreditNotes": "RemainingCredit"}.get(resource):
            row[owed] = row["Total"]

    def _settle(self, payment):
        name = "Invoice" if "Invoice" in payment else "CreditNote"
        bill = self.tables[f"{name}s"][payment[name][f"{name}ID"]]
        if bill["Status"] != "AUTHORISED" or payment["Amount"] > self._owed(bill):
            raise Rejected("Payment amount exceeds the amount outstanding on this document.")
        bill["AmountDue" if name == "Invoice" else "RemainingCredit"] -= payment["Amount"]
        bill["Status"] = "AUTHORISED" if self._owed(bill) else "PAID"
        self.put(f"{name}s", bill)
        payment[name] |= {"Contact": bill["Contact"], "CurrencyCode": bill["CurrencyCode"]}
        payment["PaymentType"] = "ACCPAYPAYMENT" if name == "Invoice" else "APCREDITPAYMENT"
        payment["Status"] = "AUTHORISED"

    def _owed(self, row):
        return row.get("AmountDue", row.get("RemainingCredit", 0))

    def named(self, resource, name, field="Name"):
        return next((x for x in self.tables[resource].values() if x.get(field) == name), None)

    # A bookkeeper

    def suppliers(self):
        return [each["Name"] for each in self.tables["Contacts"].values()]

    def held(self):
        return [
            Held(
                number=row.get("InvoiceNumber")
                or row.get("CreditNoteNumber")
                or row.get("Reference", ""),
                supplier=row["Contact"]["Name"],
                is_credit=resource == "CreditNotes",
                draft=row["Status"] == "DRAFT",
                date=row["Date"],
                due=row.get("DueDate"),
                currency=row["CurrencyCode"],
                tax=row["TotalTax"],
                total=row["Total"],
                owed=self._owed(row),
                accounts=[ACCOUNTS[each["AccountCode"]] for each in row["LineItems"]],
                prices=[each["UnitAmount"] for each in row["LineItems"]],
                tracked=any(each.get("Tracking") for each in row["LineItems"]),
                files=len(self.files[pk]),
            )
            for resource in DOCUMENTS
            for pk, row in self.tables[resource].items()
            if row["Status"] != "VOIDED"
        ]

    def _by_hand(self, resource, supplier, date, account, line, **row):
        contact = self.named("Contacts", supplier) or self.put("Contacts", {"Name": supplier})
        line = {
            "Description": "Keyed in",
            "Quantity": 1,
            "AccountCode": self.named("Accounts", account)["Code"],
        } | line
        row |= {"Contact": {"ContactID": contact["ContactID"]}, "Date": date, "LineItems": [line]}
        self._write(resource, row | {"Status": "AUTHORISED", "CurrencyCode": "GBP"})

    def key_in(self, supplier, number, net, *, account="Stock", date="2026-03-14"):
        line = {"UnitAmount": net, "TaxType": "STANDARD"}
        self._by_hand(
            "Invoices", supplier, date, account, line, Type="ACCPAY", InvoiceNumber=number
        )

    def spend(self, supplier, total, *, account="Stock", date="2026-03-16"):
        bank = {"AccountID": self.bank["AccountID"]}
        self._by_hand(
            "BankTransactions",
            supplier,
            date,
            account,
            {"UnitAmount": total},
            Type="SPEND",
            BankAccount=bank,
        )

    def order(self, supplier, number, quantity, description, price):
        line = {
            "Description": description,
            "Quantity": quantity,
            "UnitAmount": price,
            "TaxType": "STANDARD",
        }
        self._by_hand(
            "PurchaseOrders", supplier, "2026-03-01", "Stock", line, PurchaseOrderNumber=number
        )

    def bill_order(self, number):
        self.put("PurchaseOrders", self._order(number))["Status"] = "BILLED"

    def billed(self, number):
        order = self._order(number)
        return order["LineItems"][0]["Quantity"] if order["Status"] == "BILLED" else 0

    def recode(self, number, account):
        self._bill(number)["LineItems"][0]["AccountCode"] = self.named("Accounts", account)["Code"]

    def delete(self, number):
        self._bill(number)["Status"] = "VOIDED"

    def pay(self, number):
        bill = self._bill(number)
        self._write(
            "Payments",
            {
                "Invoice": {"InvoiceID": bill["InvoiceID"]},
                "Amount": bill["Total"],
                "Date": "2026-04-01",
            },
        )

    def lock(self, date):
        self.organisation["PeriodLockDate"] = date

    def archive(self, account):
        self.named("Accounts", account)["Status"] = "ARCHIVED"

    def _order(self, number):
        return self.named("PurchaseOrders", number, "PurchaseOrderNumber")

    def _bill(self, number):
        return self.put("Invoices", self.named("Invoices", number, "InvoiceNumber"))
