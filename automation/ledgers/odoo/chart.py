"""Odoo's accounts, taxes, analytic accounts, rates and lock dates."""

import datetime as dt
from collections.abc import Iterator

from automation.ledgers.http import Json, number
from automation.ledgers.interface import Declined
from automation.ledgers.odoo.rpc import Rpc, spec
from automation.ledgers.values import (
    LedgerAccount,
    LedgerChart,
    LedgerRate,
    LedgerTaxCode,
    LedgerTracking,
)
from invoices.money import ZERO

LOCKS = ("fiscalyear", "tax", "purchase", "hard", "period")
PAYING_JOURNALS = ["bank", "cash", "credit"]


def ref(value: Json) -> str:
    return str(value or "")


def _lock_fields(rpc: Rpc) -> list[str]:
    return [name for each in LOCKS if rpc.has("res.company", name := f"{each}_lock_date")]


def _lock_date(rpc: Rpc, companies: list[Json]) -> dt.date | None:
    dates = (each[name] for each in companies for name in _lock_fields(rpc))
    return max((dt.date.fromisoformat(each) for each in dates if each), default=None)


def _company(rpc: Rpc) -> Json:
    fields = spec(" ".join(_lock_fields(rpc)), currency_id=spec("name"))
    return rpc.find("res.company", [["id", "=", int(rpc.connection.company)]], fields)[0]


def _owner_field(rpc: Rpc) -> str:
    return "company_ids" if rpc.has("account.account", "company_ids") else "company_id"


def _state_field(rpc: Rpc) -> str:
    return "deprecated" if rpc.has("account.account", "deprecated") else "active"


def _is_archived(account: Json) -> bool:
    return bool(account.get("deprecated") or not account.get("active", True))


def lock_and_archived(rpc: Rpc, accounts: list[int]) -> tuple[dt.date | None, list[str]]:
    """In one call, since it is made for every bill: an account names its company."""
    owner = _owner_field(rpc)
    fields = spec(_state_field(rpc), **{owner: spec(" ".join(_lock_fields(rpc)))})
    rows = rpc.find("account.account", [["id", "in", accounts]], fields)
    owners = [x for row in rows for x in (row[owner] if owner.endswith("s") else [row[owner]])]
    ours = [each for each in owners if ref(each["id"]) == rpc.connection.company]
    # A branch uses its parent's accounts, and is bound by its parent's locks too.
    companies = ours or [_company(rpc), *owners]
    return _lock_date(rpc, companies), [ref(row["id"]) for row in rows if _is_archived(row)]


def shared_with(rpc: Rpc, field: str = "company_id") -> list[Json]:
    """The domain of records that the company can use: its own, its parent's and everyone's."""
    return ["|", [field, "=", False], [field, "parent_of", int(rpc.connection.company)]]


def chart(rpc: Rpc) -> LedgerChart:
    company = _company(rpc)
    return LedgerChart(
        currency=company["currency_id"]["name"],
        lock_date=_lock_date(rpc, [company]),
        accounts=list(_accounts(rpc)),
        tax_codes=list(_tax_codes(rpc)),
        tracking=_tracking(rpc),
        rates=_rates(rpc),
    )


def _accounts(rpc: Rpc) -> Iterator[LedgerAccount]:
    paying = [*shared_with(rpc), ["type", "in", PAYING_JOURNALS]]
    journals = rpc.find("account.journal", paying, spec("default_account_id"))
    banks = {each["default_account_id"] for each in journals}
    fields = spec(f"code name account_type tax_ids {_state_field(rpc)}")
    for each in rpc.find("account.account", shared_with(rpc, _owner_field(rpc)), fields):
        kind = each["account_type"].partition("_")[0].replace("off", "asset")
        yield LedgerAccount(
            ref=ref(each["id"]),
            code=each["code"] or "",
            name=each["name"],
            kind="bank" if each["id"] in banks else kind,
            tax_code=ref(next(iter(each["tax_ids"]), "")),
            archived=_is_archived(each),
        )


def _tax_codes(rpc: Rpc) -> Iterator[LedgerTaxCode]:
    shares = spec("factor_percent repartition_type")
    simple = spec("name amount amount_type active", invoice_repartition_line_ids=shares)
    fields = simple | spec("", children_tax_ids=simple)
    for each in rpc.find(
        "account.tax", [*shared_with(rpc), ["type_tax_use", "=", "purchase"]], fields
    ):
        parts = [x for x in each["children_tax_ids"] or [each] if x["amount_type"] == "percent"]
        rate = sum((max(number(part["amount"]), ZERO) for part in parts), ZERO)
        # A reverse charge books the tax and takes it off again, so the supplier gets none.
        charged = sum(
            number(part["amount"]) * number(share["factor_percent"])
            for part in parts
            for share in part["invoice_repartition_line_ids"]
            if share["repartition_type"] == "tax"
        )
        yield LedgerTaxCode(
            ref=ref(each["id"]),
            name=each["name"],
            rate=rate,
            reverse_charge=bool(rate and not charged),
            archived=not each["active"],
        )


def _tracking(rpc: Rpc) -> list[LedgerTracking]:
    fields = spec("name active", root_plan_id=spec("name"))
    try:
        found = rpc.find("account.analytic.account", shared_with(rpc), fields)
    except Declined:  # Analytic accounting is off for this user.
        return []
    return [
        LedgerTracking(
            ref=ref(each["id"]),
            category=each["root_plan_id"]["name"],
            name=each["name"],
            archived=not each["active"],
        )
        for each in found
    ]


def _rates(rpc: Rpc) -> list[LedgerRate]:
    fields = spec("name inverse_company_rate", currency_id=spec("name"))
    query = {
        "domain": shared_with(rpc),
        "specification": fields,
        "order": "name desc",
        "limit": 1000,
    }
    return [
        LedgerRate(
            each["currency_id"]["name"],
            dt.date.fromisoformat(each["name"]),
            round(number(each["inverse_company_rate"]), 10).normalize(),
        )
        for each in rpc.call("res.currency.rate", "web_search_read", **query, count_limit=1)[
            "records"
        ]
    ]
