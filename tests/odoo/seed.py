"""Run in Odoo's shell: a company with the tests' chart, and a second company beside it."""

from odoo.addons.base.models.res_users import INDEX_SIZE, KEY_CRYPT_CONTEXT

env = globals()["env"]
API_KEY = "0123456789abcdef0123456789abcdef01234567"

pound = env.ref("base.GBP")
(pound | env.ref("base.EUR")).active = True
company, admin = env.company, env.ref("base.user_admin")
company.write({"name": "Cafe", "currency_id": pound.id})
other = env["res.company"].create({"name": "Another Company", "currency_id": pound.id})
# The key's user starts in the other company, so that a call which names none goes wrong.
admin.write({"company_ids": [(4, other.id)], "company_id": other.id})
for group in ("account.group_account_user", "analytic.group_analytic_accounting"):
    admin.group_ids |= env.ref(group)

accounts = env["account.account"]
for code, name in [("310", "Stock"), ("400", "Advertising"), ("445", "Light and heat")]:
    accounts.create({"code": code, "name": name, "account_type": "expense"})

taxes = env["account.tax"]
usual = taxes.search([("type_tax_use", "=", "purchase"), ("amount", ">", 0)], limit=1)
made = {
    name: usual.copy({"name": name, "amount": rate})
    for name, rate in [("Standard", 20), ("Reduced", 5), ("Zero", 0), ("Reverse", 20)]
}
undone = [(0, 0, {"repartition_type": "tax", "factor_percent": -100})]
made["Reverse"].write(
    {"invoice_repartition_line_ids": undone, "refund_repartition_line_ids": undone}
)
company.account_purchase_tax_id = made["Standard"]

plan = env["account.analytic.plan"].create({"name": "Site"})
env["account.analytic.account"].create({"name": "Harbour", "plan_id": plan.id})

env.cr.execute(
    "INSERT INTO res_users_apikeys (name, user_id, index, key) VALUES ('tests', %s, %s, %s)",
    [admin.id, API_KEY[:INDEX_SIZE], KEY_CRYPT_CONTEXT.hash(API_KEY)],
)
# Files live in the database, so that a copy of it is whole.
env["ir.config_parameter"].set_param("ir_attachment.location", "db")
env["ir.attachment"].force_storage()
# Compiled once here, or the first page of each copy takes twenty seconds.
for name in ("frontend", "frontend_minimal", "frontend_lazy", "web", "web_print", "emoji"):
    bundle = env["ir.qweb"]._get_asset_bundle(f"web.assets_{name}")
    if bundle.javascripts:
        bundle.js()
    if bundle.stylesheets:
        bundle.css()
env.cr.commit()
