"""Between Xero's JSON and ledger values."""

import datetime as dt
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal

from automation.ledgers.http import Json, given, inverse, number
from automation.ledgers.values import (
    MARKER,
    LedgerAccount,
    LedgerBill,
    LedgerLine,
    LedgerOrder,
    LedgerOrderLine,
    LedgerPayment,
    LedgerSupplier,
    LedgerTaxCode,
    Ref,
    Status,
    marker_in,
)
from invoices.money import ZERO, rounded


@dataclass(frozen=True)
class Resource:
    """One of the three things that a bill can be in Xero. A ref is "Invoices/ID", say."""

    id: str
    number: str
    types: str
    page: str


INVOICES, CREDIT_NOTES, SPENDING = "Invoices", "CreditNotes", "BankTransactions"
RESOURCES = {
    INVOICES: Resource(
        "InvoiceID", "InvoiceNumber", 'Type=="ACCPAY"', "AccountsPayable/View.aspx?InvoiceID"
    ),
    CREDIT_NOTES: Resource(
        "CreditNoteID",
        "CreditNoteNumber",
        'Type=="ACCPAYCREDIT"',
        "AccountsPayable/ViewCreditNote.aspx?creditNoteID",
    ),
    SPENDING: Resource(
        "BankTransactionID",
        "Reference",
        'Type=="SPEND"',
        "Bank/ViewTransaction.aspx?bankTransactionID",
    ),
}
STATUSES = {
    "DRAFT": Status.DRAFT,
    "SUBMITTED": Status.DRAFT,
    "DELETED": Status.GONE,
    "VOIDED": Status.GONE,
}
MARKED = re.compile(rf" ?\[{MARKER.pattern}\]")


def resource_for(bill: LedgerBill) -> str:
    return SPENDING if bill.paid_from else CREDIT_NOTES if bill.is_credit else INVOICES


def day(text: str) -> dt.date:
    """From /Date(1518685950940+0000)/."""
    milliseconds = int(re.findall(r"-?\d+", text)[0])
    return dt.date(1970, 1, 1) + dt.timedelta(milliseconds=milliseconds)


def account(row: Json) -> LedgerAccount:
    kind = row.get("Class", "EXPENSE").lower().replace("revenue", "income")
    return LedgerAccount(
        ref=row["AccountID"],
        code=row.get("Code", ""),
        name=row["Name"],
        kind="bank" if row["Type"] == "BANK" else kind,
        tax_code=row.get("TaxType", ""),
        archived=row["Status"] != "ACTIVE",
    )


def tax_code(row: Json) -> LedgerTaxCode:
    # A reverse charge has one component that adds the tax, and one that takes it off.
    added = sum((max(number(each["Rate"]), ZERO) for each in row.get("TaxComponents", [])), ZERO)
    charged = number(row.get("EffectiveRate"))
    return LedgerTaxCode(
        ref=row["TaxType"],
        name=row["Name"],
        rate=charged or added,
        reverse_charge=bool(added and not charged),
        archived=row["Status"] != "ACTIVE",
    )


def supplier(row: Json) -> LedgerSupplier:
    return LedgerSupplier(
        ref=row["ContactID"], name=row["Name"], tax_number=row.get("TaxNumber", "")
    )


def bill(resource: str, row: Json, accounts: Mapping[str, Ref]) -> LedgerBill:
    """`accounts` has each account's ref by its code."""
    shape, contact, items = RESOURCES[resource], row.get("Contact", {}), row.get("LineItems", [])
    total = number(row.get("Total"))
    owed = number(row.get("AmountDue", row.get("RemainingCredit", total)))
    status = STATUSES.get(row["Status"], Status.POSTED)
    return LedgerBill(
        ref=f"{resource}/{row[shape.id]}",
        marker=marker_in(*(each.get("Description") for each in items)),
        status=status,
        is_credit=row["Type"] in ("ACCPAYCREDIT", "RECEIVE"),
        supplier=contact.get("ContactID", ""),
        supplier_name=contact.get("Name", ""),
        number=row.get(shape.number, ""),
        posting_date=day(row["Date"]) if "Date" in row else dt.date.min,
        due_date=day(row["DueDate"]) if "DueDate" in row else None,
        currency=row["CurrencyCode"],
        exchange_rate=inverse(row.get("CurrencyRate")),
        lines=tuple(_line(each, row, accounts) for each in items if "LineAmount" in each),
        tax=number(row.get("TotalTax")),
        total=total,
        paid=total - owed if status == Status.POSTED else ZERO,
        paid_from=row.get("BankAccount", {}).get("AccountID", ""),
        url=f"https://go.xero.com/{shape.page}={row[shape.id]}",
    )


def _line(item: Json, row: Json, accounts: Mapping[str, Ref]) -> LedgerLine:
    tax, quantity = number(item.get("TaxAmount")), number(item.get("Quantity", 1))
    net = number(item["LineAmount"]) - (tax if row.get("LineAmountTypes") == "Inclusive" else ZERO)
    price = number(item.get("UnitAmount"))
    if quantity and rounded(quantity * price, row["CurrencyCode"]) != net:
        price = round(net / quantity, 6)
    return LedgerLine(
        description=MARKED.sub("", item.get("Description", "")),
        quantity=quantity,
        unit_price=price,
        net=net,
        tax=tax,
        account=accounts.get(item.get("AccountCode", ""), ""),
        tax_code=item.get("TaxType", "") if row.get("LineAmountTypes") != "NoTax" else "",
        tracking=tuple(
            sorted(
                x["TrackingOptionID"] for x in item.get("Tracking", []) if "TrackingOptionID" in x
            )
        ),
    )


def order(row: Json, accounts: Mapping[str, Ref]) -> LedgerOrder:
    items = [each for each in row.get("LineItems", []) if "LineAmount" in each]
    return LedgerOrder(
        ref=row["PurchaseOrderID"],
        number=row["PurchaseOrderNumber"],
        supplier=row["Contact"]["ContactID"],
        supplier_name=row["Contact"].get("Name", ""),
        date=day(row["Date"]),
        currency=row["CurrencyCode"],
        closed=row["Status"] != "AUTHORISED",
        lines=tuple(
            LedgerOrderLine(
                ref=f"{row['PurchaseOrderID']}/{item['LineItemID']}",
                description=line.description,
                quantity=line.quantity,
                unit_price=line.unit_price,
                sku=item.get("ItemCode", ""),
                account=line.account,
                tax_code=line.tax_code,
            )
            for item in items
            for line in [_line(item, row, accounts)]
        ),
    )


def payment(row: Json) -> LedgerPayment:
    resource = INVOICES if row["PaymentType"] == "ACCPAYPAYMENT" else CREDIT_NOTES
    # A refund's credit note can come under either name.
    paid = row.get("Invoice") or row["CreditNote"]
    amount = number(row["Amount"])
    return LedgerPayment(
        ref=f"Payments/{row['PaymentID']}",
        marker=marker_in(row.get("Reference")),
        status=STATUSES.get(row["Status"], Status.POSTED),
        supplier=paid.get("Contact", {}).get("ContactID", ""),
        date=day(row["Date"]),
        reference=row.get("Reference", ""),
        currency=paid["CurrencyCode"],
        amount=amount if resource == INVOICES else -amount,
        settles={f"{resource}/{paid.get('InvoiceID') or paid['CreditNoteID']}": amount},
    )


def credit_used(row: Json) -> LedgerPayment:
    """A credit note set against bills is a payment of nothing."""
    settles: dict[Ref, Decimal] = {}
    for each in row.get("Allocations", []):
        for ref in (
            f"{INVOICES}/{each['Invoice']['InvoiceID']}",
            f"{CREDIT_NOTES}/{row['CreditNoteID']}",
        ):
            settles[ref] = settles.get(ref, ZERO) + number(each["Amount"])
    return LedgerPayment(
        ref=f"Allocations/{row['CreditNoteID']}",
        status=Status.POSTED if settles else Status.GONE,
        supplier=row.get("Contact", {}).get("ContactID", ""),
        date=day(row["Date"]) if "Date" in row else dt.date.min,
        reference=row.get("CreditNoteNumber", ""),
        currency=row["CurrencyCode"],
        settles=settles,
    )


def body(bill: LedgerBill, codes: Mapping[Ref, str], tracking: Mapping[Ref, Json]) -> Json:
    resource = resource_for(bill)
    types = {
        INVOICES: "ACCPAY",
        CREDIT_NOTES: "ACCPAYCREDIT",
        SPENDING: "RECEIVE" if bill.is_credit else "SPEND",
    }
    rate = inverse(bill.exchange_rate)
    items = list(_items(bill, codes, tracking))
    # No field of its own is free on all three resources.
    items[0]["Description"] += f" [{bill.marker}]"
    values = {
        "Type": types[resource],
        "Contact": {"ContactID": bill.supplier},
        "Date": bill.posting_date,
        "DueDate": bill.due_date if resource == INVOICES else None,
        "Status": "DRAFT" if bill.status == Status.DRAFT else "AUTHORISED",
        "CurrencyCode": bill.currency,
        "CurrencyRate": rate and round(rate, 6),
        "LineAmountTypes": "Exclusive" if any(x.tax_code for x in bill.lines) else "NoTax",
        "LineItems": items,
        "BankAccount": bill.paid_from and {"AccountID": bill.paid_from},
    }
    return given(values) | {RESOURCES[resource].number: bill.number}


def _items(
    bill: LedgerBill, codes: Mapping[Ref, str], tracking: Mapping[Ref, Json]
) -> Iterator[Json]:
    for line in bill.lines:
        quantity, price = round(line.quantity, 4), round(line.unit_price, 4)
        if rounded(quantity * price, bill.currency) != line.net:
            quantity, price = Decimal(1), line.net
        values = {
            "Description": line.description[:3900],
            "Quantity": quantity,
            "UnitAmount": price,
            "AccountCode": codes.get(line.account),
            "TaxType": line.tax_code,
            "TaxAmount": line.tax if line.tax_code else None,
            "Tracking": [tracking[each] for each in line.tracking if each in tracking],
        }
        yield given(values)
