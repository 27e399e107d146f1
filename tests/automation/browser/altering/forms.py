"""The bill forms that are altered, and the things on them."""

import random
from dataclasses import dataclass

from automation.browser.perception.finding import rendered
from automation.browser.perception.values import Role, Target
from tests.automation.browser.altering.wordings import wordings
from tests.automation.browser.small_ledger import pages
from tests.automation.browser.small_ledger.books import Books


@dataclass(frozen=True)
class Thing:
    area: str
    # Its name in wordings.toml, and its label before the form is altered.
    name: str
    label: str
    selector: str
    # Whether a plan for entering a bill would want it. The others are there to mislead.
    wanted: bool = True

    @property
    def labels(self):
        return tuple(dict.fromkeys((self.label, self.name)))


def target_for(thing, things):
    """By its label on the unaltered form, and by its plain name where that differs."""
    others = [each for each in things if each.wanted and each.area == thing.area and each != thing]
    return Target(
        role=Role.BUTTON if thing.area == "button" else Role.FIELD,
        labels=thing.labels,
        selector=thing.selector,
        row=0 if thing.area == "column" else None,
        unlike=tuple(label for each in others for label in each.labels),
    )


def _own(area, **selectors):
    names = {key: key.replace("_", " ").capitalize() for key in selectors}
    return [Thing(area, names[key], names[key], selector) for key, selector in selectors.items()]


SMALL = (
    *_own("field", supplier="#supplier", invoice_number="#number", invoice_date="#date"),
    *_own("field", due_date="#due_date", currency="#currency", notes="#notes", tax_amount="#tax"),
    *_own("column", description="[name=description]", account="[name=account]"),
    *_own("column", quantity="[name=quantity]", unit_price="[name=unit_price]"),
    *_own("column", tax_code="[name=tax_code]", order_line="[name=order_line]"),
    *_own("button", confirm="#confirm", add_line="#add-line"),
    Thing("button", "Cancel", "Cancel", "#cancel", wanted=False),
)
ODOO = (
    Thing("field", "Supplier", "Vendor", "#partner_id_0"),
    Thing("field", "Invoice number", "Bill Reference", "#ref_0"),
    Thing("field", "Order", "Auto-Complete", "#purchase_vendor_bill_id_0"),
    Thing("field", "Invoice date", "Bill Date", "[name=invoice_date] input"),
    Thing("field", "Posting date", "Accounting Date", "#date_0"),
    Thing("field", "Due date", "Due Date", "#invoice_date_due_0"),
    Thing("field", "Currency", "Currency", "[name=currency_id] input"),
    Thing("field", "Remittance reference", "Payment Reference", "#payment_reference_0", False),
    Thing("field", "Bank account", "Recipient Bank", "#partner_bank_id_0", wanted=False),
    Thing("column", "Description", "Label", "td[name=name] textarea"),
    Thing("column", "Account", "Account", "td[name=account_id] input"),
    Thing("column", "Quantity", "Quantity", "td[name=quantity] input"),
    Thing("column", "Unit price", "Price", "td[name=price_unit] input"),
    Thing("column", "Tax code", "Taxes", "td[name=tax_ids] input"),
    Thing("button", "Confirm", "Confirm", "button[name=action_post]"),
    Thing("button", "Add line", "Add a line", ".o_field_x2many_list_row_add a[name=first]"),
)
KINDS = {
    **dict.fromkeys(("Order", "Bank account", "Terms", "Customer", "Department"), "choice"),
    **dict.fromkeys(("Unit", "Tracking", "SKU"), "choice"),
    **dict.fromkeys(("Exchange rate", "Discount", "Line tax", "Received"), "decimal"),
}
FURNISH = """(extras) => {
  const add = (css, html) => document.querySelector(css).insertAdjacentHTML("beforeend", html);
  for (const { area, label, selector, kind } of extras) {
    const id = selector.slice(1);
    const box =
      kind === "choice" ? `<select id="${id}"></select>` : `<input id="${id}" inputmode="${kind}">`;
    const field = `<div class="field"><label for="${id}">${label}</label>${box}</div>`;
    if (area === "field") add(".fields", field);
    if (area === "button") add(".actions", ` <button id="${id}">${label}</button>`);
    if (area === "column") add("thead tr", `<th>${label}</th>`);
    if (area === "column") add("tbody tr", `<td>${box}</td>`);
  }
  delete window.pristine;
}"""


def open_small(page, dice: random.Random, *, extras=(4, 2, 3)):
    """The small ledger's bill form, with so many more fields, columns and buttons to mislead."""
    page.set_content(pages.page("New bill", pages.bill_form(Books(), "Bill"), switches={}))
    page.dispatch_event("#add-line", "click")
    own = {(each.area, each.name) for each in SMALL} | {("column", "Amount"), ("button", "Bills")}
    added = [
        Thing(area, name, name, f"#{area}-{number}", wanted=False)
        for (area, named), count in zip(wordings("training").items(), extras, strict=True)
        for number, name in enumerate(
            dice.sample([name for name in named if (area, name) not in own], count)
        )
    ]
    page.evaluate(FURNISH, [vars(each) | {"kind": KINDS.get(each.name, "text")} for each in added])
    return (*SMALL, *added)


def open_odoo(page, address, database):
    """Nothing is saved, as long as the page is closed rather than left."""
    page.goto(f"{address}/web/login?db={database}")
    page.fill("#login", "admin")
    page.fill("#password", "admin")
    page.keyboard.press("Enter")
    page.wait_for_selector(".o_main_navbar")
    page.context.add_cookies([{"name": "cids", "value": "1", "url": address}])
    page.goto(f"{address}/odoo/action-account.action_move_in_invoice_type/new")
    add_line = page.get_by_text("Add a line")
    add_line.click()
    page.locator(".o_selected_row td[name=name]").click()
    page.keyboard.type("Flour")
    page.wait_for_selector(".o_selected_row td[name=name] textarea")
    add_line.evaluate("node => node.setAttribute('name', 'first')")
    rendered(page)
    return ODOO
