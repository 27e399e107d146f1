"""Odoo 19's pages. The hints are its field names, which are the same in every language."""

from dataclasses import replace

from automation.browser.perception.values import Role, Target
from automation.browser.plans.language import (
    ITS_ROW,
    Check,
    Choose,
    Commit,
    Each,
    Fill,
    MakeUp,
    Open,
    Plan,
    Press,
    SignIn,
    Steps,
    Upload,
    a_button,
    a_field,
    a_text,
)


def _field(label: str, name: str, within: str = "") -> Target:
    """A date is a button until it is clicked."""
    return a_field(label, at=f"{within} div[name={name}] :is(input, textarea, [data-field])")


def _cell(label: str, name: str) -> Target:
    """Only the row that is being edited has fields."""
    cell = f"[name=invoice_line_ids] td[name={name}]"
    return a_field(
        label, at=f"{cell}:not(:has(input, textarea)), {cell} :is(input, textarea)", row=ITS_ROW
    )


def _dialog(label: str, name: str) -> Target:
    return replace(_field(label, name, ".modal"), scope="[role=dialog]")


NEW = a_button("New", at=".o_form_button_create")
SAVED = ".o_form_status_indicator_buttons.invisible"
SAVE = Commit(a_button("Save", "Save manually", at=".o_form_button_save"), until=SAVED)
THE_BILL = Open("the bill", "/odoo/{kind}/{ref}")
REFERENCE = _field("Bill Reference", "ref")
TOTAL = a_text("Total", at="[name=tax_totals] [name=amount_total]")
STATE = ".o_statusbar_status .o_arrow_button_current[data-value={}]"
TRACKING = ".analytic_distribution_popup"
TAX = "[name=tax_totals] tr:nth-child({place} of :has(.o_tax_group))"
PAYING = ".modal .o_form_view"
SEARCH = a_field("Search", at=".o_searchview_input")
ITS_TICK = a_button("its tick box", at="tr:has([data-tooltip={quoted}]) > .o_list_record_selector")
GROUPING = a_button("Group Payments", at=".modal [name=group_payment] input")

LINE: Steps = (
    Press(
        a_button(
            "Add a line", at="[name=invoice_line_ids] .o_field_x2many_list_row_add > :first-child"
        ),
        when="is_new",
    ),
    Fill(
        replace(_cell("Label", "name"), labels=("Label", "Description")),
        "description",
        sighted=False,
    ),
    Choose(_cell("Account", "account_id"), "account", is_offered=True),
    Fill(_cell("Quantity", "quantity"), "quantity"),
    Fill(_cell("Price", "price_unit"), "price"),
    Choose(_cell("Taxes", "tax_ids"), "tax_code", remove=".o_delete", is_offered=True),
    Press(
        a_button(
            "Analytic", at="[name=invoice_line_ids] td[name=analytic_distribution]", row=ITS_ROW
        ),
        until=TRACKING,
        when="tracking",
    ),
    Each(
        "analytic account",
        "tracking",
        [
            Choose(
                a_field("Analytic account", at=f"{TRACKING} [name=line_0] [name={{column}}] input"),
                "option",
                fleeting=True,
            )
        ],
    ),
    Press(a_button("Close", at=f"{TRACKING} .popupButtons > :last-child"), when="tracking"),
)

FORM: Steps = (
    Choose(_field("Vendor", "partner_id"), "supplier"),
    Each(
        "order",
        "orders",
        [Choose(_field("Auto-Complete", "purchase_vendor_bill_id"), "order", fleeting=True)],
    ),
    Each(
        "row that is not on this bill",
        "spare_rows",
        [Press(a_button("Delete row", at="[name=invoice_line_ids] [name=delete]", row=ITS_ROW))],
    ),
    Choose(_field("Currency", "currency_id"), "currency"),
    Each("line", "lines", LINE),
    MakeUp(a_text("Untaxed Amount", at="[name=tax_totals] tr:first-child span"), "net", LINE),
    Fill(REFERENCE, "number"),
    Fill(
        a_field("Terms and Conditions", at="[name=narration] [contenteditable=true]"),
        "note",
        sighted=False,
    ),
    # The supplier's usual terms would replace the due date.
    Fill(_field("Payment Terms", "invoice_payment_term_id"), "nothing", sighted=False),
    # Odoo saves a form that is left, but not without this date. So it comes after the marker.
    Fill(_field("Bill Date", "invoice_date"), "date"),
    Fill(_field("Accounting Date", "date"), "posting_date"),
    Fill(_field("Due Date", "invoice_date_due"), "due_date"),
    Fill(_field("Exchange rate", "invoice_currency_rate"), "exchange_rate"),
    Each("tax", "taxes", [Fill(a_field("Tax", at=f"{TAX} :is(input, .o_tax_group_edit)"), "tax")]),
    Check({TOTAL: "total"}),
    SAVE,
)

ODOO = Plan(
    home="/odoo/bills",
    books="automation.browser.ledger.odoo.SessionBooks",
    sign_in=SignIn(
        steps=(
            Open("the sign-in page", "/web/login?db={database}&login={login}&redirect=/odoo/bills"),
            Fill(a_field("Email", at="#login"), "login"),
            Fill(a_field("Password", at="#password"), "password"),
            Press(a_button("Log in", at=".oe_login_buttons > [type=submit]:first-child")),
        ),
        inside=".o_web_client",
        refused=".oe_login_form .alert-danger, body:has(form[action^='/web/database']) .alert",
        second_factor="[name=totp_token]",
    ),
    enter=(
        Open("a new bill", "/odoo/bills/new", NEW, r"/odoo/bills(/\d+)?", when="not is_credit"),
        Open(
            "a new refund",
            "/odoo/vendor-refunds/new",
            NEW,
            r"/odoo/vendor-refunds/\d+",
            when="is_credit",
        ),
        *FORM,
    ),
    post=(
        THE_BILL,
        Check({REFERENCE: "number", TOTAL: "total"}),
        Commit(a_button("Confirm", at="button[name=action_post]"), until=STATE.format("posted")),
    ),
    amend=(
        THE_BILL,
        Press(
            a_button("Reset to Draft", at="button[name=button_draft]"),
            until=STATE.format("draft"),
            when="was_posted",
        ),
        # Its number names its month, so in another month it needs a new one.
        Fill(_field("Number", "name", "h1"), "nothing", sighted=False, when="changes_month"),
        *FORM,
    ),
    attach=(
        THE_BILL,
        Upload(
            Target(
                role=Role.FILE,
                labels=("Attach files",),
                selector=".o-mail-Chatter input[type=file]",
            ),
            "original",
        ),
    ),
    add_supplier=(
        Open("a new vendor", "/odoo/vendors/new"),
        Fill(_field("Name", "name", "h1"), "name"),
        Choose(_field("Country", "country_id"), "country"),
        Fill(_field("Tax ID", "vat"), "tax_number"),
        Check(),
        SAVE,
    ),
    pay=(
        replace(THE_BILL, when="not settled"),
        Press(a_button("Pay", at="[name=action_register_payment]"), PAYING, when="not settled"),
        Open("the list of bills", "/odoo/bills", when="settled"),
        Each("bill", "settled", [Fill(SEARCH, "name", "Enter", fleeting=True)], when="settled"),
        Each("bill", "settled", [Press(ITS_TICK)], when="settled"),
        Press(a_button("Pay", at="[name=action_force_register_payment]"), PAYING, when="settled"),
        Press(GROUPING, f"{PAYING} [name=communication]", when="settled"),
        Choose(_dialog("Journal", "journal_id"), "bank"),
        Fill(_dialog("Payment Date", "payment_date"), "paid_on"),
        Choose(_dialog("Currency", "currency_id"), "currency"),
        Fill(_dialog("Amount", "amount"), "amount"),
        Fill(_dialog("Memo", "communication"), "memo", sighted=False),
        Check(),
        Commit(
            a_button("Create Payment", at="button[name=action_create_payments]"),
            until="body:not(:has(.modal))",
        ),
    ),
    show_receipt=(Open("the receipt", "/odoo/receipts/{receipt}"),),
    cookies={"cids": "{company}"},
    busy=".o_loading_indicator, .o_blockUI, .o_web_client:not(:has(.o_action, .modal))",
    refusal=".o_error_dialog .modal-body, .o_notification:has(.bg-danger) .o_notification_content",
    dismiss=".modal:not(:has(.o_form_view, .o_error_dialog)) .modal-header .btn-close",
)
