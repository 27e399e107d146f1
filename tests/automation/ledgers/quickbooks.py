"""A stand-in for QuickBooks Online's Accounting API, and a bookkeeper's hands in it."""

import datetime as dt
import email
import json
import operator
import re
from collections import defaultdict
from decimal import Decimal
from itertools import count

from django.utils import timezone

from tests.automation.ledgers import specs
from tests.automation.ledgers.standing_in import ACCOUNTS, TAXES, Held, Rejected, StandIn, pennies

DOCUMENTS = ("Bill", "VendorCredit", "Purchase")
WRITABLE = {each.lower(): each for each in (*DOCUMENTS, "Vendor", "BillPayment")}
LITERAL = r"'(?:[^'\\]|\\.)*'|true|false"
CONDITION = rf"([\w.]+) (=|>=|<=|IN) ({LITERAL}|\((?:(?:{LITERAL})(?:, )?)+\))"
QUERY = re.compile(
    r"SELECT (?:\*|Id) FROM (\w+)(?: WHERE (.+))? ORDERBY Id STARTPOSITION (\d+) MAXRESULTS (\d+)"
)
OPERATORS = {"=": operator.eq, ">=": operator.ge, "<=": operator.le}


def literal(text):
    return text == "true" if text[0] != "'" else re.sub(r"\\(.)", r"\1", text[1:-1])


def field_of(row, path):
    for name in path.split("."):
        row = row[0] if isinstance(row, list) else row or {}
        row = row.get(name, row.get(name.lower()))
    return row["value"] if isinstance(row, dict) else row


def holds(row, field, sign, wanted):
    found = field_of(row, field)
    if sign == "IN" or found is None:
        return found in wanted
    return OPERATORS[sign](found, Decimal(wanted[0]) if field == "TotalAmt" else wanted[0])


def detail(line):
    return line[line["DetailType"]]


class QuickBooks(StandIn):
    kind, title = "quickbooks", "QuickBooks"
    calls_a_minute = 500
    token_life, grace = dt.timedelta(hours=1), dt.timedelta(days=1)
    # Nothing says how long Intuit keeps a request id, so this counts on very little.
    key_life = dt.timedelta(minutes=1)

    def __init__(self):
        super().__init__()
        self.tables, self.ids, self.closed_to = defaultdict(dict), count(1), None
        for code, name in ACCOUNTS.items():
            self.put("Account", {"AcctNum": code, "Name": name, "AccountType": "Expense"})
        self.bank = self.put("Account", {"Name": "Bank", "AccountType": "Bank"})
        for name, percents in TAXES.items():
            rates = [
                {"TaxRateRef": {"value": self.put("TaxRate", {"RateValue": x})["Id"]}}
                for x in percents
            ]
            self.put("TaxCode", {"Name": name, "PurchaseTaxRateList": {"TaxRateDetail": rates}})
        self.put("CompanyCurrency", {"Code": "EUR"})
        self.put("Class", {"FullyQualifiedName": "Harbour"})
        self.put("Customer", {"FullyQualifiedName": "Smith:Loft", "Job": True})
        self.put("Customer", {"FullyQualifiedName": "Smith", "Job": False})

    # The API

    def key_of(self, request):
        key = request.query.get("requestid", "")
        assert len(key) <= 50
        return key

    def rejection(self, message):
        error = {
            "Message": "A business validation error has occurred",
            "Detail": message,
            "code": "6000",
        }
        return {"Fault": {"Error": [error], "type": "ValidationFault"}}

    def answer(self, request):
        assert request.query["minorversion"] == "75"
        assert request.headers["Accept"] == "application/json"
        path = re.fullmatch(r"/v3/company/4620/(.+)", request.path)[1]
        if path == "companyinfo/4620":
            return {"CompanyInfo": {"CompanyName": "Cafe"}}
        if path == "preferences":
            closing = {"AccountingInfoPrefs": {"BookCloseDate": self.closed_to}}
            currencies = {"HomeCurrency": {"value": "GBP"}, "MultiCurrencyEnabled": True}
            return {"Preferences": closing | {"CurrencyPrefs": currencies}}
        if path == "exchangerate":
            assert request.query["sourcecurrencycode"] == "EUR"
            return {"ExchangeRate": {"Rate": 0.86, "AsOfDate": "2026-03-13"}}
        if path == "query":
            return {"QueryResponse": self._query(request.query["query"])}
        if path == "upload":
            return {"AttachableResponse": [{"Attachable": self._upload(request)}]}
        specs.check_intuit(entity := WRITABLE[path], request.json())
        return {entity: self._write(entity, request.json())}

    def _query(self, text):
        entity, where, start, most = QUERY.fullmatch(text).groups("")
        assert int(most) <= 1000
        assert not re.sub(rf"{CONDITION}(?: AND )?", "", where), where
        tests = [
            (f, sign, [literal(x) for x in re.findall(LITERAL, v)])
            for f, sign, v in re.findall(CONDITION, where)
        ]
        for field, *_ in tests:
            specs.check_intuit_field(entity, field)
        if "Active" not in where:
            tests.append(("Active", "=", [True]))
        rows = [x for x in self.tables[entity].values() if all(holds(x, *test) for test in tests)]
        return {entity: page} if (page := rows[int(start) - 1 :][: int(most)]) else {}

    def _upload(self, request):
        form = email.message_from_bytes(
            f"Content-Type: {request.headers['Content-Type']}\r\n\r\n".encode() + request.body
        )
        parts = {
            x.get_param("name", header="content-disposition"): x.get_payload(decode=True)
            for x in form.get_payload()
        }
        specs.check_intuit("Attachable", about := json.loads(parts["file_metadata_01"]))
        assert parts["file_content_01"]
        return self.put("Attachable", about)

    def put(self, entity, row):
        row.setdefault("Active", True)
        row["MetaData"] = {"LastUpdatedTime": timezone.now().isoformat(timespec="seconds")}
        row["SyncToken"] = str(int(row.get("SyncToken", -1)) + 1)
        self.tables[entity][row.setdefault("Id", str(next(self.ids)))] = row
        return row

    def _write(self, entity, row):
        if "Id" in row and row["SyncToken"] != self.tables[entity][row["Id"]]["SyncToken"]:
            raise Rejected("Stale Object Error")
        if entity == "Vendor":
            if self.named("Vendor", row["DisplayName"], "DisplayName"):
                raise Rejected("The name supplied already exists.")
            return self.put(entity, row)
        if row["TxnDate"] <= (self.closed_to or ""):
            raise Rejected("The account period has closed.")
        if len(row.get("DocNumber", "")) > 21:
            raise Rejected("String length is either shorter or longer than supported.")
        if payee := row.get("VendorRef") or row.get("EntityRef"):
            payee["name"] = self.tables["Vendor"][payee["value"]]["DisplayName"]
        if entity == "BillPayment":
            for line in row["Line"]:
                kind, pk = (line["LinkedTxn"][0][x] for x in ("TxnType", "TxnId"))
                self.put(kind, self.tables[kind][pk])["Balance"] -= line["Amount"]
        else:
            self._price(entity, row)
        return self.put(entity, row)

    def _price(self, entity, row):
        tax = 0
        for at, line in enumerate(row["Line"], 1):
            line["Id"], coding = str(at), detail(line)
            if not self.tables["Account"][self._account_of(line)]["Active"]:
                raise Rejected("Something you're trying to use has been made inactive.")
            if code := coding.get("TaxCodeRef"):
                tax += (
                    line["Amount"] * sum(TAXES[self.tables["TaxCode"][code["value"]]["Name"]]) / 100
                )
            for link in line.get("LinkedTxn", []):
                order = self.put("PurchaseOrder", self.tables["PurchaseOrder"][link["TxnId"]])
                order["Line"][int(link["TxnLineId"]) - 1]["Received"] += coding["Qty"]
        # The total of the tax is worked out afresh unless each rate's part is given.
        given = row.get("TxnTaxDetail", {}).get("TaxLine")
        row["TxnTaxDetail"] = {
            "TotalTax": sum(x["Amount"] for x in given) if given else pennies(tax)
        }
        row["TotalAmt"] = row["TxnTaxDetail"]["TotalTax"] + sum(x["Amount"] for x in row["Line"])
        if entity in ("Bill", "VendorCredit"):
            row["Balance"] = row["TotalAmt"]

    def _account_of(self, line):
        item = detail(line).get("ItemRef")
        coding = (
            self.tables["Item"][item["value"]]["ExpenseAccountRef"]
            if item
            else detail(line)["AccountRef"]
        )
        return coding["value"]

    def named(self, entity, name, field="Name"):
        return next((x for x in self.tables[entity].values() if x.get(field) == name), None)

    def _ref(self, entity, name):
        return {"value": self.named(entity, name)["Id"]}

    # A bookkeeper

    def suppliers(self):
        return [each["DisplayName"] for each in self.tables["Vendor"].values()]

    def held(self):
        attached = [
            field_of(x, "AttachableRef.EntityRef") for x in self.tables["Attachable"].values()
        ]
        return [
            Held(
                number=row.get("DocNumber", ""),
                supplier=(row.get("VendorRef") or row.get("EntityRef", {})).get("name"),
                is_credit=entity == "VendorCredit",
                draft=False,
                date=row["TxnDate"],
                due=row.get("DueDate"),
                currency=field_of(row, "CurrencyRef") or "GBP",
                tax=row["TxnTaxDetail"]["TotalTax"],
                total=row["TotalAmt"],
                owed=row.get("Balance", 0),
                accounts=[self.tables["Account"][self._account_of(x)]["Name"] for x in row["Line"]],
                prices=[self._price_shown(each) for each in row["Line"]],
                tracked=any("ClassRef" in detail(each) for each in row["Line"]),
                files=attached.count(pk),
            )
            for entity in DOCUMENTS
            for pk, row in self.tables[entity].items()
        ]

    def _price_shown(self, line):
        worded = re.search(r" at ([\d.]+)\)$", line.get("Description", ""))
        return detail(line).get("UnitPrice") or (Decimal(worded[1]) if worded else line["Amount"])

    def _vendor(self, name):
        found = self.named("Vendor", name, "DisplayName") or self.put(
            "Vendor", {"DisplayName": name}
        )
        return {"value": found["Id"]}

    def _line(self, amount, kind="AccountBasedExpenseLineDetail", **coding):
        return {"Amount": pennies(str(amount)), "DetailType": kind, kind: coding}

    def key_in(self, supplier, number, net, *, account="Stock", date="2026-03-14"):
        line = self._line(
            net,
            AccountRef=self._ref("Account", account),
            TaxCodeRef=self._ref("TaxCode", "Standard"),
        )
        self._write(
            "Bill",
            {
                "VendorRef": self._vendor(supplier),
                "DocNumber": number,
                "TxnDate": date,
                "Line": [line],
            },
        )

    def spend(self, supplier, total, *, account="Stock", date="2026-03-16"):
        row = {
            "AccountRef": {"value": self.bank["Id"]},
            "PrivateNote": f"CARD {supplier.upper()[:12]}",
        }
        self._write(
            "Purchase",
            row
            | {
                "TxnDate": date,
                "Line": [self._line(total, AccountRef=self._ref("Account", account))],
            },
        )

    def order(self, supplier, number, quantity, description, price):
        item = self.put(
            "Item", {"Name": description, "ExpenseAccountRef": self._ref("Account", "Stock")}
        )
        coding = {
            "ItemRef": {"value": item["Id"]},
            "Qty": quantity,
            "UnitPrice": price,
            "TaxCodeRef": self._ref("TaxCode", "Standard"),
        }
        line = self._line(quantity * price, "ItemBasedExpenseLineDetail", **coding)
        row = {"VendorRef": self._vendor(supplier), "DocNumber": number, "TxnDate": "2026-03-01"}
        self._write(
            "PurchaseOrder", row | {"Line": [line | {"Description": description, "Received": 0}]}
        )

    def bill_order(self, number):
        (line,) = self._edit("PurchaseOrder", number)["Line"]
        line["Received"] = detail(line)["Qty"]

    def billed(self, number):
        return self.named("PurchaseOrder", number, "DocNumber")["Line"][0]["Received"]

    def recode(self, number, account):
        detail(self._edit("Bill", number)["Line"][0])["AccountRef"] = self._ref("Account", account)

    def delete(self, number):
        del self.tables["Bill"][self._edit("Bill", number)["Id"]]

    def pay(self, number, part=None):
        bill = self._edit("Bill", number)
        line = {
            "Amount": part or bill["TotalAmt"],
            "LinkedTxn": [{"TxnType": "Bill", "TxnId": bill["Id"]}],
        }
        row = {
            "VendorRef": bill["VendorRef"],
            "TxnDate": "2026-04-01",
            "TotalAmt": line["Amount"],
        }
        self._write("BillPayment", row | {"Line": [line]})

    def lock(self, date):
        self.closed_to = date

    def archive(self, account):
        self.named("Account", account)["Active"] = False

    def _edit(self, entity, number):
        return self.put(entity, self.named(entity, number, "DocNumber"))
