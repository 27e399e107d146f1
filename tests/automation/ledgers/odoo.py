"""A fresh copy of the seeded books in the real Odoo, and a bookkeeper's hands in it."""

import os
import secrets
from contextlib import contextmanager
from decimal import Decimal

import httpx
import psycopg

from tests.automation.ledgers.standing_in import Held
from tests.automation.making import work

API_KEY = "0123456789abcdef0123456789abcdef01234567"
COMPANY = 1


@contextmanager
def real_odoo(kind=None):
    name = f"test_{secrets.token_hex(4)}"
    server = f"postgres://odoo@127.0.0.1:{os.environ['ODOO_PG_PORT']}/postgres"
    address = f"http://127.0.0.1:{os.environ['ODOO_HTTP_PORT']}"
    headers = {"Authorization": f"Bearer {API_KEY}", "X-Odoo-Database": name}
    with (
        psycopg.connect(server, autocommit=True) as postgres,
        httpx.Client(base_url=address, headers=headers, timeout=120, trust_env=False) as client,
    ):
        postgres.execute(f"CREATE DATABASE {name} TEMPLATE seeded STRATEGY FILE_COPY")
        try:
            yield (kind or Odoo)(client, address, name)
        finally:
            postgres.execute(f"DROP DATABASE {name} WITH (FORCE)")


class Odoo:
    title = "Odoo"

    def __init__(self, client, address, database):
        self.client, self.address, self.database = client, address, database
        # A registry takes some seconds to load.
        self.call("res.users", "context_get")

    def connect(self, web, slug, key=API_KEY):
        form = {"address": self.address, "database": self.database, "login": "admin", "secret": key}
        answer = web.post(f"/b/{slug}/ledger/odoo/", form)
        if answer.status_code == 302:
            web.post(f"/b/{slug}/ledger/company/", {"company": COMPANY})
        return answer

    def call(self, model, method, *ids, context=None, **named):
        body = named | {"context": {"allowed_company_ids": [COMPANY], **(context or {})}}
        answer = self.client.post(f"/json/2/{model}/{method}", json=body | {"ids": ids})
        assert answer.is_success, answer.json()["message"]
        return answer.json(parse_float=Decimal)

    def create(self, model, context=None, **values):
        return self.call(model, "create", vals_list=[values], context=context)[0]

    def rows(self, model, fields="id", **equal):
        domain = [[name, "=", value] for name, value in equal.items()]
        return self.call(model, "search_read", domain=domain, fields=fields.split(), order="id")

    def id(self, model, **equal):
        return self.rows(model, **equal)[0]["id"]

    def supplier(self, name):
        found = self.rows("res.partner", name=name)
        return found[0]["id"] if found else self.create("res.partner", name=name, supplier_rank=1)

    def suppliers(self):
        found = self.call(
            "res.partner", "search_read", domain=[["supplier_rank", ">", 0]], fields=["name"]
        )
        return [each["name"] for each in found]

    def held(self, **equal):
        kinds = ["|", ["move_type", "!=", "entry"], ["statement_line_id", "!=", False]]
        kinds += [[name, "=", value] for name, value in equal.items()]
        fields = "ref move_type state partner_id amount_tax amount_total amount_residual date"
        fields += " invoice_date_due currency_id attachment_ids"
        moves = self.call(
            "account.move", "search_read", domain=kinds, fields=fields.split(), order="id"
        )
        return [self._held(each) for each in moves]

    def _held(self, move):
        fields = "account_id quantity price_unit analytic_distribution"
        lines = self.rows("account.move.line", fields, move_id=move["id"], display_type="product")
        return Held(
            number=move["ref"] or "",
            supplier=move["partner_id"] and move["partner_id"][1],
            is_credit=move["move_type"] == "in_refund",
            draft=move["state"] == "draft",
            date=move["date"],
            due=move["invoice_date_due"],
            currency=move["currency_id"][1],
            tax=move["amount_tax"],
            total=move["amount_total"],
            owed=move["amount_residual"],
            accounts=[each["account_id"][1].partition(" ")[2] for each in lines],
            prices=[each["price_unit"] for each in lines],
            tracked=any(each["analytic_distribution"] for each in lines),
            files=len(move["attachment_ids"]),
        )

    def key_in(self, supplier, number, net, *, account="Stock", date="2026-03-14", **line):
        line |= {"name": "Keyed in", "price_unit": net, "account_id": self._account(account)}
        line["tax_ids"] = [self.id("account.tax", name="Standard")]
        values = {"move_type": "in_invoice", "ref": number, "invoice_date": date, "date": date}
        partner = self.supplier(supplier)
        move = self.create(
            "account.move", partner_id=partner, invoice_line_ids=[[0, 0, line]], **values
        )
        self.call("account.move", "action_post", move)

    def spend(self, supplier, total, *, account="Stock", date="2026-03-16"):
        self.create(
            "account.bank.statement.line",
            journal_id=self.id("account.journal", type="bank"),
            date=date,
            payment_ref=f"CARD {supplier.upper()[:12]}",
            amount=-total,
            counterpart_account_id=self._account(account),
        )

    def recode(self, number, account):
        line = self.id("account.move.line", move_id=self._move(number), display_type="product")
        self.call("account.move.line", "write", line, vals={"account_id": self._account(account)})

    def delete(self, number):
        move = self._move(number)
        self.call("account.move", "button_draft", move)
        self.call("account.move", "unlink", move)

    def pay(self, number):
        bill = {"active_model": "account.move", "active_ids": [self._move(number)]}
        form = self.create("account.payment.register", bill, payment_date="2026-04-01")
        self.call("account.payment.register", "action_create_payments", form, context=bill)

    def lock(self, date):
        self.call("res.company", "write", COMPANY, vals={"purchase_lock_date": date or False})

    def archive(self, account):
        self.call("account.account", "write", self._account(account), vals={"active": False})

    def order(self, supplier, number, quantity, description, price, *, received=None):
        product = self.create(
            "product.product",
            name=description,
            type="consu",
            purchase_method="receive",
            property_account_expense_id=self._account("Stock"),
        )
        line = {"product_id": product, "product_qty": quantity, "price_unit": price}
        order = self.create(
            "purchase.order",
            name=number,
            partner_id=self.supplier(supplier),
            date_order="2026-03-01",
            order_line=[[0, 0, line]],
        )
        self.call("purchase.order", "button_confirm", order)
        (move,) = self.rows("stock.move", "picking_id", product_id=product)
        self.call(
            "stock.move",
            "write",
            move["id"],
            vals={"quantity": received or quantity, "picked": True},
        )
        self.call(
            "stock.picking",
            "button_validate",
            move["picking_id"][0],
            context={"skip_backorder": True},
        )

    def bill_order(self, number):
        (line,) = self._order_lines(number)
        supplier, quantity = line["partner_id"][1], float(line["qty_received"])
        self.key_in(
            supplier,
            "BY-HAND",
            1,
            date="2026-03-02",
            purchase_line_id=line["id"],
            quantity=quantity,
        )

    def billed(self, number):
        return self._order_lines(number)[0]["qty_invoiced"]

    def _order_lines(self, number):
        order = self.id("purchase.order", name=number)
        return self.rows(
            "purchase.order.line", "partner_id qty_received qty_invoiced", order_id=order
        )

    def _account(self, name):
        return self.id("account.account", name=name)

    def _move(self, number):
        return self.id("account.move", ref=number, move_type="in_invoice")


class OdooByPassword(Odoo):
    """Ledgerlane gets only a password. The tests' own key looks at what it did."""

    @classmethod
    def running(cls):
        return real_odoo(cls)

    def connect(self, web, slug, password="admin"):
        form = {"address": self.address, "database": self.database, "login": "admin"}
        web.post(f"/b/{slug}/ledger/password/odoo-browser/", form | {"secret": password})
        work()
        web.post(f"/b/{slug}/ledger/company/", {"company": COMPANY})

    def order_of(self, supplier, number, lines):
        """Each line has a name, quantity, price and discount. Returns a look at what is billed."""
        coding = {"property_account_expense_id": self._account("Stock")}
        rows = [
            {"product_qty": quantity, "price_unit": price, "discount": discount}
            | {"product_id": self.create("product.product", name=name, type="service", **coding)}
            for name, quantity, price, discount in lines
        ]
        header = {"name": number, "partner_id": self.supplier(supplier), "date_order": "2026-03-01"}
        order = self.create("purchase.order", order_line=[[0, 0, x] for x in rows], **header)
        self.call("purchase.order", "button_confirm", order)
        return lambda: [each["qty_invoiced"] for each in self._order_lines(number)]

    def receive(self, order, quantity, name):
        """Goods for an order that Odoo does not hold."""
        product = self.create("product.product", name=name, type="consu")
        move = {"product_id": product, "product_uom_qty": quantity, "quantity": quantity}
        kind = self.id("stock.picking.type", code="incoming", company_id=COMPANY)
        receipt = self.create(
            "stock.picking", picking_type_id=kind, origin=order, move_ids=[[0, 0, move]]
        )
        self.call("stock.picking", "button_validate", receipt)
