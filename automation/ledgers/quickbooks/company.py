"""Requests to one QuickBooks company, and its lists."""

import datetime as dt
from decimal import Decimal
from functools import cached_property
from typing import Any

from automation.ledgers import http, oauth
from automation.ledgers.http import Json, number
from automation.ledgers.interface import Declined, NoAnswer
from automation.ledgers.quickbooks.shapes import value
from automation.ledgers.values import LedgerRate, Ref

MINOR_VERSION, PAGE = 75, 1000
ANY_STATE = "Active IN (true, false)"
# A repeat of a request that is still running, and a failure inside QuickBooks.
UNDECIDED = {"600", "10000"}


def quoted(text: object) -> str:
    return "'" + str(text).replace("\\", "\\\\").replace("'", "\\'") + "'"


class Company:
    def __init__(self, session: oauth.Session, realm: str) -> None:
        self.session, self.realm = session, realm

    def call(self, method: str, path: str, params: Json = None, **options: Any) -> Json:
        params = {"minorversion": MINOR_VERSION, **(params or {})}
        response = self.session.send(
            method, f"/v3/company/{self.realm}/{path}", params=params, **options
        )
        if response.status_code == 413:
            raise Declined("It is too large for QuickBooks.")
        answer = http.decoded(response, "QuickBooks")
        # A fault can come inside an HTTP 200, and for an upload it is one level down.
        fault = answer.get("AttachableResponse", [answer])[0].get("Fault")
        if fault or not response.is_success:
            errors = (fault or {}).get("Error", [])
            said = " ".join(each.get("Detail") or each["Message"] for each in errors)
            if not errors or UNDECIDED.intersection(each.get("code") for each in errors):
                raise NoAnswer(f"QuickBooks had a fault of its own. {said}".strip())
            raise Declined(
                f"QuickBooks declined: {said.removeprefix('Business Validation Error: ')}"
            )
        return answer

    def page(self, entity: str, *conditions: str, start: int = 1, fields: str = "*") -> list[Json]:
        where = f" WHERE {' AND '.join(conditions)}" if conditions else ""
        query = f"SELECT {fields} FROM {entity}{where} ORDERBY Id"
        query += f" STARTPOSITION {start} MAXRESULTS {PAGE}"
        return list(self.call("GET", "query", {"query": query})["QueryResponse"].get(entity, []))

    def all(self, entity: str, *conditions: str) -> list[Json]:
        rows = page = self.page(entity, *conditions)
        while len(page) == PAGE:
            page = self.page(entity, *conditions, start=len(rows) + 1)
            rows = rows + page
        return rows

    def one(self, entity: str, pk: str) -> Json:
        return next(iter(self.page(entity, f"Id = {quoted(pk)}")), None)

    @cached_property
    def preferences(self) -> Json:
        return self.call("GET", "preferences")["Preferences"]

    @property
    def currency(self) -> str:
        return value(self.preferences["CurrencyPrefs"], "HomeCurrency")

    @cached_property
    def foreign_currencies(self) -> list[str]:
        if not self.preferences["CurrencyPrefs"].get("MultiCurrencyEnabled"):
            return []
        return [x["Code"] for x in self.all("CompanyCurrency") if x["Code"] != self.currency]

    def rate(self, currency: str) -> LedgerRate:
        """Today's."""
        row = self.call("GET", "exchangerate", {"sourcecurrencycode": currency})["ExchangeRate"]
        return LedgerRate(currency, dt.date.fromisoformat(row["AsOfDate"]), number(row["Rate"]))

    @property
    def lock_date(self) -> dt.date | None:
        closed = self.preferences.get("AccountingInfoPrefs", {}).get("BookCloseDate")
        return dt.date.fromisoformat(closed) if closed else None

    @cached_property
    def accounts(self) -> dict[Ref, Json]:
        return {each["Id"]: each for each in self.all("Account", ANY_STATE)}

    @cached_property
    def item_accounts(self) -> dict[str, Ref]:
        items = self.all("Item", ANY_STATE)
        return {
            x["Id"]: value(x, "AssetAccountRef") or value(x, "ExpenseAccountRef") for x in items
        }

    @cached_property
    def tax_codes(self) -> list[Json]:
        codes = self.all("TaxCode", ANY_STATE)
        return [each for each in codes if each.get("PurchaseTaxRateList", {}).get("TaxRateDetail")]

    @cached_property
    def tax_rates(self) -> dict[Ref, dict[str, Decimal]]:
        """For each purchase tax code, the percentage of each of its rates."""
        percent = {x["Id"]: number(x.get("RateValue")) for x in self.all("TaxRate", ANY_STATE)}
        return {
            code["Id"]: {
                value(each, "TaxRateRef"): percent[value(each, "TaxRateRef")]
                for each in code["PurchaseTaxRateList"]["TaxRateDetail"]
            }
            for code in self.tax_codes
        }
