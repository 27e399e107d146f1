"""Between QuickBooks' JSON and ledger values. A ref to a transaction is "Bill/12", say."""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Protocol

from automation.ledgers.http import Json, given, number
from automation.ledgers.values import (
    LedgerAccount,
    LedgerBill,
    LedgerLine,
    LedgerOrder,
    LedgerOrderLine,
    LedgerPayment,
    Ref,
    Status,
    marker_in,
)
from invoices.money import ZERO, rounded, spread

BILL, CREDIT, PURCHASE = "Bill", "VendorCredit", "Purchase"
PAGES = {BILL: "bill", CREDIT: "vendorcredit", PURCHASE: "expense"}
BY_ACCOUNT, BY_ITEM = "AccountBasedExpenseLineDetail", "ItemBasedExpenseLineDetail"
# A line on an account has no quantity or price, so its description carries them.
PRICED = re.compile(r"(.*) \((-?[\d.]+) at (-?[\d.]+)\)", re.DOTALL)


class Lists(Protocol):
    """What the company's lists say. Each is fetched when it is first needed."""

    @property
    def currency(self) -> str: ...
    @property
    def item_accounts(self) -> Mapping[str, Ref]: ...
    @property
    def tax_rates(self) -> Mapping[Ref, Mapping[str, Decimal]]: ...


def entity_for(bill: LedgerBill) -> str:
    return PURCHASE if bill.paid_from else CREDIT if bill.is_credit else BILL


def value(row: Json, name: str) -> str:
    return str(row.get(name, {}).get("value", ""))


def pointer(ref: str) -> Json:
    return {"value": ref} if ref else None


def account(row: Json) -> LedgerAccount:
    kind = row.get("Classification", "Expense").lower().replace("revenue", "income")
    return LedgerAccount(
        ref=row["Id"],
        code=row.get("AcctNum", ""),
        name=row.get("FullyQualifiedName") or row["Name"],
        kind="bank" if row["AccountType"] in ("Bank", "Credit Card") else kind,
        tax_code=value(row, "TaxCodeRef"),
        archived=not row["Active"],
    )


def bill(entity: str, row: Json, lists: Lists) -> LedgerBill:
    payee = row.get("VendorRef") or row.get("EntityRef", {})
    total, currency = number(row.get("TotalAmt")), value(row, "CurrencyRef") or lists.currency
    return LedgerBill(
        ref=f"{entity}/{row['Id']}",
        marker=marker_in(row.get("PrivateNote")),
        status=_status(row),
        is_credit=entity == CREDIT or bool(row.get("Credit")),
        supplier=payee.get("value", "") if payee.get("type", "Vendor") == "Vendor" else "",
        # Spending from the bank feed often has only the bank's wording.
        supplier_name=payee.get("name") or row.get("PrivateNote", ""),
        number=row.get("DocNumber", ""),
        posting_date=dt.date.fromisoformat(row["TxnDate"]),
        due_date=dt.date.fromisoformat(row["DueDate"]) if "DueDate" in row else None,
        currency=currency,
        exchange_rate=number(row.get("ExchangeRate")) or None,
        lines=tuple(_line(each, currency, lists) for each in expense_lines(row)),
        tax=number(row.get("TxnTaxDetail", {}).get("TotalTax")),
        total=total,
        paid=total - number(row.get("Balance", total)),
        paid_from=value(row, "AccountRef"),
        url=f"https://qbo.intuit.com/app/{PAGES[entity]}?txnId={row['Id']}",
    )


def _status(row: Json) -> Status:
    void = not row.get("TotalAmt") and row.get("PrivateNote", "").startswith("Voided")
    return Status.GONE if void else Status.POSTED


def expense_lines(row: Json) -> list[Json]:
    return [each for each in row.get("Line", []) if each["DetailType"] in (BY_ACCOUNT, BY_ITEM)]


def _line(row: Json, currency: str, lists: Lists) -> LedgerLine:
    detail, net, description = (
        row[row["DetailType"]],
        number(row.get("Amount")),
        row.get("Description", ""),
    )
    quantity, price = number(detail.get("Qty", 1)), number(detail.get("UnitPrice", net))
    priced = PRICED.fullmatch(description)
    if priced and rounded(Decimal(priced[2]) * Decimal(priced[3]), currency) == net:
        description, quantity, price = priced[1], Decimal(priced[2]), Decimal(priced[3])
    item, code = value(detail, "ItemRef"), value(detail, "TaxCodeRef")
    # American companies mark lines TAX or NON, which are no tax codes.
    rates = lists.tax_rates.get(code) if code.isdecimal() else None
    tracking = {"Class": value(detail, "ClassRef"), "Customer": value(detail, "CustomerRef")}
    links = (each for each in row.get("LinkedTxn", []) if each["TxnType"] == "PurchaseOrder")
    return LedgerLine(
        description=description or detail.get("ItemRef", {}).get("name", ""),
        quantity=quantity,
        unit_price=price,
        net=net,
        tax=rounded(net * sum((rates or {}).values(), ZERO) / 100, currency),
        account=lists.item_accounts.get(item, "") if item else value(detail, "AccountRef"),
        tax_code=code if rates is not None else "",
        tracking=tuple(f"{entity}/{pk}" for entity, pk in tracking.items() if pk),
        order_line=next((f"{each['TxnId']}/{each.get('TxnLineId')}" for each in links), ""),
    )


def order(row: Json, lists: Lists) -> LedgerOrder:
    currency = value(row, "CurrencyRef") or lists.currency
    lines = []
    for each in expense_lines(row):
        line, received = _line(each, currency, lists), number(each.get("Received"))
        # `Received` is how much has been billed: a quantity of an item, or an amount on an account.
        by_amount = each["DetailType"] == BY_ACCOUNT and line.unit_price
        lines.append(
            LedgerOrderLine(
                ref=f"{row['Id']}/{each['Id']}",
                description=line.description,
                quantity=line.quantity,
                unit_price=line.unit_price,
                account=line.account,
                tax_code=line.tax_code,
                billed=round(received / line.unit_price, 6) if by_amount else received,
            )
        )
    return LedgerOrder(
        ref=row["Id"],
        number=row.get("DocNumber") or row["Id"],
        supplier=value(row, "VendorRef"),
        supplier_name=row["VendorRef"].get("name", ""),
        date=dt.date.fromisoformat(row["TxnDate"]),
        currency=currency,
        closed=row.get("POStatus") == "Closed",
        lines=tuple(lines),
    )


def payment(row: Json, lists: Lists) -> LedgerPayment:
    return LedgerPayment(
        ref=f"BillPayment/{row['Id']}",
        marker=marker_in(row.get("PrivateNote")),
        status=_status(row),
        supplier=value(row, "VendorRef"),
        date=dt.date.fromisoformat(row["TxnDate"]),
        reference=row.get("DocNumber") or row.get("PrivateNote", ""),
        currency=value(row, "CurrencyRef") or lists.currency,
        amount=number(row.get("TotalAmt")),
        settles={
            f"{link['TxnType']}/{link['TxnId']}": number(line.get("Amount"))
            for line in row.get("Line", [])
            for link in line.get("LinkedTxn", [])
        },
    )


def body(bill: LedgerBill, lists: Lists, order_lines: Mapping[Ref, Json], *, by_card: bool) -> Json:
    entity, taxed = entity_for(bill), any(line.tax_code for line in bill.lines)
    values = {
        "DocNumber": bill.number,
        "TxnDate": bill.posting_date,
        "DueDate": bill.due_date if entity == BILL else None,
        "CurrencyRef": pointer(bill.currency),
        "ExchangeRate": bill.exchange_rate,
        "PrivateNote": f"Entered by Ledgerlane, {bill.marker}",
        "Line": [_line_body(line, order_lines.get(line.order_line), entity) for line in bill.lines],
    }
    if entity == PURCHASE:
        values["EntityRef"] = {"value": bill.supplier, "type": "Vendor"}
        values["AccountRef"] = pointer(bill.paid_from)
        values["PaymentType"] = "CreditCard" if by_card else "Cash"
        values["Credit"] = bill.is_credit or None
    else:
        values["VendorRef"] = pointer(bill.supplier)
    if taxed:
        values["GlobalTaxCalculation"] = "TaxExcluded"
        values["TxnTaxDetail"] = {"TotalTax": bill.tax, "TaxLine": list(_tax_lines(bill, lists))}
    return given(values)


def _line_body(line: LedgerLine, ordered: Json, entity: str) -> Json:
    tracking = {
        f"{kind}Ref": pointer(pk) for kind, _, pk in (x.partition("/") for x in line.tracking)
    }
    detail, description = tracking | {"TaxCodeRef": pointer(line.tax_code)}, line.description[:3900]
    if ordered and ordered["DetailType"] == BY_ITEM:
        kind = BY_ITEM
        detail |= {
            "ItemRef": ordered[kind]["ItemRef"],
            "Qty": line.quantity,
            "UnitPrice": line.unit_price,
        }
    else:
        kind = BY_ACCOUNT
        detail["AccountRef"] = pointer(line.account)
        if line.quantity != 1:
            description += f" ({line.quantity:f} at {line.unit_price:f})"
    values = {
        "Description": description,
        "Amount": line.net,
        "DetailType": kind,
        kind: given(detail),
    }
    if ordered and entity != CREDIT:
        order_id, _, line_id = line.order_line.partition("/")
        values["LinkedTxn"] = [
            {"TxnId": order_id, "TxnType": "PurchaseOrder", "TxnLineId": line_id}
        ]
    return values


def _tax_lines(bill: LedgerBill, lists: Lists) -> Iterator[Json]:
    """QuickBooks keeps the supplier's own tax only if it is given for every rate."""
    sums: dict[tuple[str, Decimal], list[Decimal]] = defaultdict(lambda: [ZERO, ZERO])
    for line in bill.lines:
        rates = lists.tax_rates.get(line.tax_code, {})
        percents = list(rates.values())
        parts = [rounded(line.net * each / 100, bill.currency) for each in percents]
        if sum(percents):
            parts = spread(line.tax, percents, bill.currency)
        for rate, part in zip(rates.items(), parts, strict=True):
            sums[rate] = [sums[rate][0] + line.net, sums[rate][1] + part]
    for (pk, percent), (net, tax) in sums.items():
        detail = {
            "TaxRateRef": pointer(pk),
            "PercentBased": True,
            "TaxPercent": percent,
            "NetAmountTaxable": net,
        }
        yield {"Amount": tax, "DetailType": "TaxLineDetail", "TaxLineDetail": detail}
