"""A month of three clients' documents: really read, reviewed, and checked in the books."""

import datetime as dt
from collections import Counter
from decimal import Decimal

import pytest
from django_scopes import scope

from automation.models import OutboxEntry
from invoices.models import ExchangeRate, TrackingOption
from invoices.reading.values import Kind
from invoices.samples import Samples
from tests.autopilot.test_workbench import form_of
from tests.making import codes, run_jobs, settled
from tests.matching.ordering import an_order, receive

RECEIPT = {"kind": Kind.RECEIPT, "due_date": None}
CREDIT = {"kind": Kind.CREDIT_NOTE, "due_date": None}


@pytest.fixture
def firm_of_three(firm):
    return Samples.create(today=dt.date(2026, 6, 30))


class Month:
    """One client's June, as a bookkeeper works through it."""

    def __init__(self, samples, business, web):
        self.samples, self.business, self.web = samples, business, web

    def arrives(self, supplier, *items, day, **fields):
        reading = self.samples.bill(self.business, supplier, items, days_ago=30 - day, **fields)
        document = self.samples.send(self.business, reading)
        run_jobs()
        return document.bills.get()

    def review(self, bill, *codings, **header):
        """Each coding is what is typed in a line's account, tax code and tracking cells."""
        form = form_of(self.web, settled(bill)) | header
        for at, coding in enumerate(codings):
            cells = zip(("account_id", "tax_code_id", "tracking0"), coding, strict=False)
            form |= {f"lines-{at}-{name}": typed for name, typed in cells}
        assert self.web.post(f"{bill.get_absolute_url()}save/", form).status_code == 302
        self.verdict(bill, "approve")

    def verdict(self, bill, verdict):
        seen = {"revision": settled(bill).revision, "seen": " ".join(codes(bill))}
        answer = self.web.post(
            f"{bill.get_absolute_url()}verdict/",
            {"verdict": verdict, **seen},
            headers={"accept": "application/json"},
        )
        assert answer.status_code == 200, answer.json()
        settled(bill, delayed=True)

    def books(self):
        """Debits less credits, in the business's currency. They must come to nothing."""
        balances = Counter()
        for entry in OutboxEntry.objects.in_register().for_bills():
            posting = entry.posting
            sign = (-1 if posting.kind == Kind.CREDIT_NOTE else 1) * (posting.exchange_rate or 1)
            for line in posting.lines:
                balances[" ".join([line.account.code, *(x.name for x in line.tracking)])] += (
                    sign * line.net
                )
            balances["tax"] += sign * posting.tax
            balances[posting.paid_with or "payables"] -= sign * posting.total
        assert balances.total() == 0
        return {str(name): f"{amount:.2f}" for name, amount in balances.items() if amount}

    def end(self):
        return self.web.get(f"/b/{self.business.slug}/month-end/?month=2026-06").context


def test_a_uk_cafe_with_card_receipts_at_mixed_rates(firm_of_three, web):
    with scope(business=firm_of_three.cafe):
        june = Month(firm_of_three, firm_of_three.cafe, web)
        rate = {"currency": "EUR", "date": "2026-06-01", "rate": Decimal("0.85"), "source": "HMRC"}
        ExchangeRate.objects.create(business=june.business, **rate)

        shopping = [(8, "Whole milk", "1.50", 0), (2, "Bleach", "2.50", 20)]
        receipt = june.arrives("Quayside Stores", *shopping, day=14, **RECEIPT)
        june.review(receipt, ("5000", "ZERO"), ("6140", "STD"), paid_with="card")
        power = june.arrives("Estuary Energy Ltd", (1, "Electricity", "200.00", 5), day=16)
        june.review(power, ("6120", "R5"))
        june.verdict(
            june.arrives("Estuary Energy Ltd", (1, "Electricity", "200.00", 5), day=16), "reject"
        )
        cover = june.arrives(
            "Beacon Insurance Ltd", (1, "Annual shop insurance", "730.00", 0), day=21
        )
        june.review(cover, ("6050", "EXEMPT"))
        abroad = {"currency": "EUR", "supplier_country": "IE", "reverse_charge": True}
        till = june.arrives(
            "Tillwise Software Ltd", (1, "Till software", "40.00", 0), day=25, **abroad
        )
        june.review(till, ("6230", "RC"))

        assert june.books() == {
            **{
                "5000": "12.00",
                "6140": "5.00",
                "6120": "200.00",
                "6050": "730.00",
                "6230": "34.00",
            },
            **{"tax": "11.00", "card": "-18.00", "payables": "-974.00"},
        }
        end = june.end()
        assert [str(row.later) for row in end["spanning"]] == ["710.00"]
        assert {currency: str(owed["Total"]) for currency, owed in end["ageing"].items()} == {
            "GBP": "940.00",
            "EUR": "40.00",
        }


def test_a_us_contractor_with_sales_tax_and_jobs(firm_of_three, web):
    with scope(business=firm_of_three.contractor):
        june = Month(firm_of_three, firm_of_three.contractor, web)
        for job in ("Oak Street", "Mill Road"):
            TrackingOption.objects.create(business=june.business, category="Job", name=job)

        lumber = [(100, "Studs", "4.00", "8.25"), (10, "Plywood", "20.00", "8.25")]
        bill = june.arrives("Cedar Creek Lumber Inc", *lumber, day=15)
        june.review(bill, ("5010", "", "oak"), ("5010", "", "mill"))
        wiring = june.arrives("Brightline Electric LLC", (12, "Rough-in labor", "75.00", 0), day=18)
        june.review(wiring, ("5020", "", "oak"))
        returned = june.arrives(
            "Cedar Creek Lumber Inc", (2, "Plywood", "20.00", "8.25"), day=24, **CREDIT
        )
        june.review(returned, ("5010", "", "mill"))

        assert june.books() == {
            "5010 Oak Street": "433.00",
            "5010 Mill Road": "173.20",
            "5020 Oak Street": "900.00",
            "payables": "-1506.20",
        }


def test_a_wholesaler_with_orders(firm_of_three, web):
    with scope(business=firm_of_three.wholesaler):
        june, supplier = Month(firm_of_three, firm_of_three.wholesaler, web), "Marsh Packaging Ltd"
        # A business that has never recorded a delivery would match two-way.
        an_order(june.business, "5 pallets at 9.00", supplier="Eastway Ltd", received=[5])
        order = an_order(june.business, "100 cartons at 2.00", number="PO-4471", supplier=supplier)

        first = june.arrives(supplier, (60, "cartons", "2.00", 20), day=15, po_number="PO-4471")
        assert "awaiting_receipt" in codes(first)
        receive(order, 60)
        assert "partial_shipment" in codes(settled(first))
        june.review(first, ("1300", "STD"))

        receive(order, 40)
        second = june.arrives(supplier, (70, "cartons", "2.00", 20), day=26, po_number="PO-4471")
        assert (second.state, "overbilling" in codes(second)) == ("blocked", True)
        june.verdict(second, "reject")

        assert june.books() == {"1300": "120.00", "tax": "24.00", "payables": "-144.00"}
        assert {line.description: line.value for line in june.end()["accruals"]} == {
            "pallets": 45,
            "cartons": 80,
        }


def test_month_end_names_a_regular_bill_that_has_not_come(firm_of_three, web):
    with scope(business=firm_of_three.cafe):
        june = Month(firm_of_three, firm_of_three.cafe, web)
        for day in (-75, -45, -15):
            rent = june.arrives("Harbour Estates Ltd", (1, "Rent", "900.00", 0), day=day)
            june.review(rent, ("6100", "EXEMPT"))
        assert [str(row["supplier"]) for row in june.end()["missing"]] == ["Harbour Estates Ltd"]


def test_a_third_card_receipt_from_one_shop_knows_how_it_was_paid(firm_of_three, web):
    with scope(business=firm_of_three.cafe):
        june, ways = Month(firm_of_three, firm_of_three.cafe, web), []
        for day in (14, 21, 28):
            receipt = june.arrives(
                "Quayside Stores", (day, "Bleach", "2.50", 20), day=day, **RECEIPT
            )
            ways.append(receipt.paid_with)
            june.review(receipt, ("6140", "STD"), paid_with="card")
        assert ways == [None, None, "card"]
