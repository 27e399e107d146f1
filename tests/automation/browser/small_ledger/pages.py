"""The small ledger's pages, as text."""

import json
from html import escape
from pathlib import Path

from tests.automation.browser.small_ledger.books import CURRENCIES

HERE = Path(__file__).parent
MENU = ("Bills", "Suppliers", "Orders", "Accounts", "Taxes", "Settings")


class Html(str):
    """Markup that is not escaped again."""


def safe(value):
    return value if isinstance(value, Html) else escape(str(value))


def link(address, words):
    return Html(f'<a href="{safe(address)}">{safe(words)}</a>')


def page(title, body, *, switches=None, error=""):
    """`switches` is None on the pages that come before signing in."""
    menu = " ".join(link(f"/{name.lower()}", name) for name in MENU)
    menu = "" if switches is None else f'<nav>{menu} <a href="/logout">Sign out</a></nav>'
    alert = f'<p role="alert">{safe(error)}</p>' if error else ""
    return f"""<!doctype html><html lang="en"><meta charset="utf-8"><title>{safe(title)}</title>
<link rel="icon" href="data:,"><style>{(HERE / "ledger.css").read_text()}</style>
<body data-switches="{safe(json.dumps(switches))}">{menu}
<main><h1>{safe(title)}</h1>{alert}{body}</main>
<script>{(HERE / "ledger.js").read_text()}</script>"""


def table(name, headings, rows):
    head = "".join(f"<th>{each}</th>" for each in headings)
    body = "".join(f"<tr>{''.join(f'<td>{safe(c)}</td>' for c in row)}</tr>" for row in rows)
    return f'<table id="{name}"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'


def details(**values):
    pairs = (
        f'<dt>{name.replace("_", " ").capitalize()}</dt><dd id="{name}">{safe(value)}</dd>'
        for name, value in values.items()
    )
    return f"<dl>{''.join(pairs)}</dl>"


def control(attributes, choices=None):
    if choices is None:
        return f"<input {attributes}>"
    options = (f'<option value="{safe(key)}">{safe(words)}</option>' for key, words in choices)
    return f"<select {attributes}>{''.join(options)}</select>"


def field(name, label, attributes="", choices=None):
    box = control(f'id="{name}" name="{name}" {attributes}', choices)
    return f'<div class="field"><label for="{name}">{label}</label>{box}</div>'


def form(action, fields, name, button):
    return f"""<form method="post" action="{action}" enctype="multipart/form-data">{fields}
<button id="{name}">{button}</button></form>"""


def sign_in():
    fields = field("email", "Email", 'type="email"')
    fields += field("password", "Password", 'type="password"')
    return form("/login", fields, "sign-in", "Sign in") + link("/login", "Forgot your password?")


def second_factor():
    return form("/code", field("code", "Code", 'inputmode="numeric"'), "verify", "Verify")


def welcome(device):
    return f"""<script>localStorage.setItem("device", "{device}");
location.replace("/bills")</script>"""


def accounts(books):
    rows = ((code, *rest) for code, rest in books.accounts.items())
    return table("accounts", ("Code", "Name", "Type"), rows)


def taxes(books):
    rows = ((code, *rest) for code, rest in books.tax_codes.items())
    return table("taxes", ("Code", "Name", "Rate"), rows)


def settings(books):
    return details(currency=CURRENCIES[0], lock_date=books.lock_date)


def suppliers(books):
    fields = field("name", "Name") + field("tax_number", "Tax number")
    rows = ((key, *rest) for key, rest in books.suppliers.items())
    listed = table("suppliers", ("Id", "Name", "Tax number"), rows)
    return form("/suppliers", fields, "add-supplier", "Add supplier") + listed


def orders(books):
    """A row for each line of each order."""
    headings = "Order|Supplier id|Supplier|Date|Currency|Status|Line|Description|Quantity"
    headings += "|Unit price|Received|Billed|Account|Tax code"
    rows = (
        (
            *(order.number, order.supplier, books.suppliers[order.supplier][0], order.date),
            *(order.currency, order.status, line.id, line.description, line.quantity),
            *(line.unit_price, line.received, books.billed(line.id), line.account, line.tax_code),
        )
        for order in books.orders.values()
        for line in order.lines
    )
    return table("orders", headings.split("|"), rows)


def _summary(books, bill):
    return {
        "id": link(f"/bills/{bill.id}", bill.id),
        "type": bill.kind,
        "supplier_id": bill.supplier,
        "supplier": books.suppliers[bill.supplier][0],
        **{
            name: getattr(bill, name)
            for name in (
                "number",
                "date",
                "due_date",
                "currency",
                "tax",
                "total",
                "status",
                "notes",
            )
        },
    }


def bills(books):
    headings = "Id|Type|Supplier id|Supplier|Number|Date|Due date|Currency|Tax|Total|Status|Notes"
    rows = (_summary(books, each).values() for each in books.bills.values())
    return f"""<p><a id="new-bill" href="/bills/new">New bill</a>
<a id="new-credit" href="/credit-notes/new">New credit note</a></p>
{table("bills", headings.split("|"), rows)}"""


def bill(books, bill):
    headings = "Description|Account|Quantity|Unit price|Tax code|Order line|Amount|Tax"
    rows = ((*vars(line).values(), line.net, books.tax_on(line)) for line in bill.lines)
    files = table("files", ("File", "Bytes"), ((n, len(data)) for n, data in bill.files.items()))
    upload = field("file", "Attachment", 'type="file"')
    return (
        details(**_summary(books, bill))
        + table("lines", headings.split("|"), rows)
        + files
        + form(f"/bills/{bill.id}/files", upload, "attach", "Attach")
    )


def bill_form(books, kind):
    def choices(names):
        return [("", ""), *names]

    number = 'inputmode="decimal"'
    suppliers = choices((key, name) for key, (name, _) in books.suppliers.items())
    header = (
        field("supplier", "Supplier", choices=suppliers),
        field("number", "Invoice number"),
        field("date", "Invoice date", 'placeholder="YYYY-MM-DD"'),
        field("due_date", "Due date", 'placeholder="YYYY-MM-DD"'),
        field("currency", "Currency", choices=zip(CURRENCIES, CURRENCIES, strict=True)),
        field("notes", "Notes"),
    )
    accounts = choices((code, f"{code} {name}") for code, (name, _) in books.accounts.items())
    tax_codes = choices((code, name) for code, (name, _) in books.tax_codes.items())
    cells = (
        control('name="description"'),
        control('name="account"', accounts),
        control(f'name="quantity" {number}'),
        control(f'name="unit_price" {number}'),
        control('name="tax_code"', tax_codes),
        control('name="order_line"', choices((key, key) for key in books.order_lines())),
        "<output></output>",
        '<button type="button" class="remove">Remove</button>',
    )
    headings = "Description|Account|Quantity|Unit price|Tax code|Order line|Amount|"
    rates = json.dumps({code: rate for code, (_, rate) in books.tax_codes.items()})
    return f"""<form id="bill" method="post" action="/bills" enctype="multipart/form-data"
 data-rates="{safe(rates)}"><input type="hidden" name="kind" value="{kind}">
<section class="fields">{"".join(header)}</section>
{table("lines", headings.split("|"), [])}
<p><button type="button" id="add-line">Add line</button></p>
<section class="fields">{field("tax", "Tax amount", number)}
<div class="field"><label for="total">Total</label><output id="total">0.00</output></div>
{field("file", "Attachment", 'type="file"')}</section>
<p class="actions"><button id="confirm">Confirm</button> <a id="cancel" href="/bills">Cancel</a></p>
</form><template><tr>{"".join(f"<td>{cell}</td>" for cell in cells)}</tr></template>"""
