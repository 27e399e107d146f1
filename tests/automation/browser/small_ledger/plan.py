"""All that the browser agent is told about the small ledger."""

from automation.browser.perception.values import Role, Target
from automation.browser.plans.language import (
    ITS_ROW,
    Check,
    Choose,
    Commit,
    Each,
    Fill,
    Listing,
    Listings,
    Open,
    Plan,
    Press,
    SignIn,
    Upload,
    a_button,
    a_field,
    a_text,
)
from automation.browser.plans.notation import Notation
from automation.ledgers.kinds import BY_BROWSER, LedgerKind

SUPPLIER = {"supplier": "Supplier id", "supplier_name": "Supplier"}
BILL = {"ref": "Id", "kind": "Type", "number": "Number", "date": "Date", "due_date": "Due date"}
BILL |= {"currency": "Currency", "tax": "Tax", "total": "Total", "state": "Status", "note": "Notes"}
LINE = {"description": "Description", "quantity": "Quantity", "unit_price": "Unit price"}
LINE |= {"account": "Account", "tax_code": "Tax code"}
ORDER = {"number": "Order", "date": "Date", "currency": "Currency", "state": "Status"}
ORDER |= {"line": "Line", "received": "Received", "billed": "Billed"}

BOOKS = Listings(
    notation=Notation("%Y-%m-%d"),
    company=Listing("/settings", {"currency": "Currency", "lock_date": "Lock date"}, "dl"),
    accounts=Listing(
        "/accounts",
        {"ref": "Code", "code": "Code", "name": "Name", "kind": "Type"},
        offered="{code} {name}",
    ),
    tax_codes=Listing("/taxes", {"ref": "Code", "name": "Name", "rate": "Rate"}),
    suppliers=Listing("/suppliers", {"ref": "Id", "name": "Name", "tax_number": "Tax number"}),
    orders=Listing("/orders", ORDER | SUPPLIER | LINE),
    bills=Listing("/bills", BILL | SUPPLIER),
    bill=Listing("/bills/{ref}", BILL | SUPPLIER, "dl"),
    bill_lines=Listing(
        "/bills/{ref}", LINE | {"order_line": "Order line", "net": "Amount", "tax": "Tax"}, "#lines"
    ),
    files=Listing("/bills/{ref}", {"name": "File"}, "#files"),
    words={"Bank": "bank", "Expense": "expense", "Asset": "asset", "Bill": "bill"}
    | {"Credit note": "credit", "Posted": "posted", "Open": "open", "Closed": "closed"},
)

PLAN = Plan(
    home="/settings",
    books=BOOKS,
    sign_in=SignIn(
        steps=(
            Open("the sign-in page", "/login"),
            Fill(a_field("Email"), "login"),
            Fill(a_field("Password"), "password"),
            Press(a_button("Sign in")),
        ),
        inside="nav",
        refused="[role=alert]",
        second_factor="#code",
    ),
    enter=(
        Open("a new bill", "/bills/new", when="not is_credit"),
        Open("a new credit note", "/credit-notes/new", when="is_credit"),
        Choose(a_field("Supplier", at="#supplier"), "supplier"),
        Fill(a_field("Invoice number", at="#number"), "number"),
        Fill(a_field("Invoice date", at="#date"), "date"),
        Fill(a_field("Due date", at="#due_date"), "due_date"),
        Choose(a_field("Currency", at="#currency"), "currency"),
        Fill(a_field("Notes", at="#notes"), "note", sighted=False),
        Each(
            "line",
            "lines",
            (
                Press(a_button("Add line", at="#add-line")),
                Fill(a_field("Description", row=ITS_ROW), "description", sighted=False),
                Choose(a_field("Account", row=ITS_ROW), "account"),
                Fill(a_field("Quantity", row=ITS_ROW), "quantity"),
                Fill(a_field("Unit price", row=ITS_ROW), "price"),
                Choose(a_field("Tax code", row=ITS_ROW), "tax_code"),
                Choose(a_field("Order line", row=ITS_ROW), "order_line"),
            ),
        ),
        Fill(a_field("Tax amount", at="#tax"), "tax"),
        Check({a_text("Total", at="#total"): "total"}),
        Commit(a_button("Confirm", at="#confirm"), until="#files"),
    ),
    attach=(
        Open("the bill", "/bills/{ref}"),
        Upload(Target(role=Role.FILE, labels=("Attachment",)), "original"),
        Commit(a_button("Attach"), until="#files td"),
    ),
    add_supplier=(
        Open("the suppliers", "/suppliers"),
        Fill(a_field("Name"), "name"),
        Fill(a_field("Tax number"), "tax_number"),
        Check(),
        Commit(a_button("Add supplier")),
    ),
    refusal="[role=alert]",
    dismiss="dialog[open] button",
)

KIND = LedgerKind(
    title="Small Ledger", module=BY_BROWSER, spending="a paid bill", has_drafts=False, plan=PLAN
)
