"""Reads a ledger's books from the tables in its pages, as its plan lists them."""

import datetime as dt
from collections.abc import Collection, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import groupby
from operator import itemgetter
from urllib.parse import urlsplit

from automation.browser.engine.hands import Hands, cells
from automation.browser.engine.performer import address_of
from automation.browser.ledger.books import Arrival
from automation.browser.ledger.visit import Visit
from automation.browser.perception.labels import plain
from automation.browser.perception.values import Unsure
from automation.browser.plans.facts import Choice, Facts, bill_facts
from automation.browser.plans.language import Listing, Listings
from automation.ledgers import values
from automation.ledgers.interface import Declined, Page, Record, Survey
from automation.ledgers.values import LedgerBill, LedgerPayment, LedgerSupplier, Ref, Status
from invoices.money import ZERO

MOST_PAGES = 1000
# Each bill's lines are on a page of its own, so a turn at the ledger reads this many.
BILLS_AT_ONCE = 20


class Row(dict[str, str]):
    def __missing__(self, name: str) -> str:
        return ""


class ListedBooks:
    feeds = ("suppliers", "bills", "orders")

    def __init__(self, visit: Visit, listings: Listings) -> None:
        self.visit, self.listings, self.notation = visit, listings, listings.notation
        self.connection = visit.connection

    def companies(self) -> dict[str, str]:
        (company,) = self._rows(self.listings.company)
        return {"1": company["name"] or urlsplit(self.connection.address).netloc}

    def chart(self) -> values.LedgerChart:
        (company,) = self._rows(self.listings.company)
        return values.LedgerChart(
            currency=company["currency"],
            lock_date=self._day(company["lock_date"]),
            accounts=[
                values.LedgerAccount(
                    ref=x["ref"], code=x["code"], name=x["name"], kind=self._word(x["kind"])
                )
                for x in self._rows(self.listings.accounts)
            ],
            tax_codes=[
                values.LedgerTaxCode(ref=x["ref"], name=x["name"], rate=self._number(x["rate"]))
                for x in self._rows(self.listings.tax_codes)
            ],
        )

    def changes(self, feed: str, since: dt.datetime | None, start: str) -> Page:
        """A list does not say what has changed, so all of it is read each time."""
        if feed != "bills":
            records: Sequence[Record] = self._suppliers() if feed == "suppliers" else self._orders()
            return Page(records)
        refs = [row["ref"] for row in self._rows(self.listings.bills)]
        end = int(start or 0) + BILLS_AT_ONCE
        bills = [self._whole(ref) for ref in refs[end - BILLS_AT_ONCE : end]]
        return Page(bills, str(end) if end < len(refs) else "")

    def vanished(self, refs: Collection[Ref]) -> Collection[Ref]:
        return set(refs) - {row["ref"] for row in self._rows(self.listings.bills)}

    def survey(self, bill: LedgerBill) -> Survey:
        (company,) = self._rows(self.listings.company)
        bills = map(self._bill, self._rows(self.listings.bills))
        orders = self._orders() if any(line.order_line for line in bill.lines) else []
        return Survey(
            lock_date=self._day(company["lock_date"]),
            archived_accounts=(),
            similar=[x for x in bills if x.supplier == bill.supplier or x.marker == bill.marker],
            order_lines={x.ref: x for order in orders if not order.closed for x in order.lines},
        )

    def read(self, ref: Ref) -> LedgerBill:
        return LedgerBill(ref=ref, status=Status.GONE) if self.vanished([ref]) else self._whole(ref)

    def find_payment(self, payment: LedgerPayment) -> Ref:
        return ""

    def find_supplier(self, name: str) -> Ref:
        return next((x.ref for x in self._suppliers() if plain(x.name) == plain(name)), "")

    def find_bill(self, marker: str) -> Ref:
        bills = map(self._bill, self._rows(self.listings.bills))
        return next((x.ref for x in bills if x.marker == marker and x.status != Status.GONE), "")

    def has_file(self, ref: Ref, original: values.Original) -> bool:
        self.visit.fresh.clear()  # An upload may be under way.
        files = self._rows(self.listings.files, ref=ref)
        return any(each["name"] == original.distinct_name for each in files)

    def arrivals(self, order: str) -> Sequence[Arrival]:
        return [
            Arrival(receipt=each.ref, description=x.description, sku=x.sku, quantity=part.quantity)
            for each in self._orders()
            if plain(each.number) == plain(order)
            for x in each.lines
            for part in x.receipts
        ]

    def supplier_facts(self, supplier: LedgerSupplier) -> Facts:
        return {"name": supplier.name, "tax_number": supplier.tax_number or None}

    def bill_facts(self, bill: LedgerBill, replacing: LedgerBill | None) -> Facts:
        def choose(kind: str, ref: Ref) -> Choice:
            if kind != "order_line" and ref not in offered[kind]:
                raise Declined(f"{self.connection} no longer lists {ref}. Sync, and retry.")
            return Choice(ref if kind == "order_line" else offered[kind][ref])

        lists = self.listings
        kinds = {
            "supplier": lists.suppliers,
            "account": lists.accounts,
            "tax_code": lists.tax_codes,
        }
        offered = {
            kind: {row["ref"]: listing.offered.format_map(row) for row in self._rows(listing)}
            for kind, listing in kinds.items()
        }
        return bill_facts(bill, choose)

    def record_facts(self, bill: LedgerBill) -> Facts:
        return {"ref": bill.ref, "was_posted": bill.status == Status.POSTED}

    def payment_facts(self, payment: LedgerPayment) -> Facts:
        raise Declined(f"The agent cannot read {self.connection}'s payments. Record it by hand.")

    def _suppliers(self) -> list[LedgerSupplier]:
        return [LedgerSupplier(**row) for row in self._rows(self.listings.suppliers)]

    def _orders(self) -> list[values.LedgerOrder]:
        by_order = groupby(self._rows(self.listings.orders), itemgetter("number"))
        return [self._order(list(rows)) for _, rows in by_order]

    def _order(self, rows: list[Row]) -> values.LedgerOrder:
        first, day = rows[0], self._day(rows[0]["date"]) or dt.date.min
        lines = []
        for row in rows:
            figures = {x: self._number(row[x]) for x in ("quantity", "unit_price", "billed")}
            came = self._number(row["received"])
            receipt = values.LedgerReceipt(ref=row["line"], number="", date=day, quantity=came)
            line = values.LedgerOrderLine(
                ref=row["line"],
                description=row["description"],
                account=row["account"],
                tax_code=row["tax_code"],
                quantity=figures["quantity"],
                unit_price=figures["unit_price"],
                billed=figures["billed"],
                needs_receipt=True if "received" in row else None,
                receipts=(receipt,) if came else (),
            )
            lines.append(line)
        return values.LedgerOrder(
            ref=first["number"],
            number=first["number"],
            supplier=first["supplier"],
            supplier_name=first["supplier_name"],
            date=day,
            currency=first["currency"],
            closed=self._word(first["state"]) != "open",
            lines=tuple(lines),
        )

    def _whole(self, ref: Ref) -> LedgerBill:
        (header,) = self._rows(self.listings.bill, ref=ref)
        lines = (
            values.LedgerLine(
                description=row["description"],
                quantity=self._number(row["quantity"]),
                unit_price=self._number(row["unit_price"]),
                net=self._number(row["net"]),
                tax=self._number(row["tax"]),
                account=row["account"],
                tax_code=row["tax_code"],
                order_line=row["order_line"],
            )
            for row in self._rows(self.listings.bill_lines, ref=ref)
        )
        return replace(self._bill(header), lines=tuple(lines))

    def _bill(self, row: Row) -> LedgerBill:
        return LedgerBill(
            ref=row["ref"],
            marker=values.marker_in(row["note"]),
            status=Status(self._word(row["state"])),
            is_credit=self._word(row["kind"]) == "credit",
            supplier=row["supplier"],
            supplier_name=row["supplier_name"],
            number=row["number"],
            date=self._day(row["date"]),
            posting_date=self._day(row["posting_date"] or row["date"]) or dt.date.min,
            due_date=self._day(row["due_date"]),
            currency=row["currency"],
            tax=self._number(row["tax"]),
            total=self._number(row["total"]),
            paid=self._number(row["paid"]),
            url=address_of(self.connection.address, self.listings.bill.path, row),
        )

    def _rows(self, listing: Listing, **facts: str) -> list[Row]:
        address = address_of(self.connection.address, listing.path, facts)

        def read(hands: Hands) -> list[Row]:
            hands.go(address)
            rows: list[Row] = []
            for _ in range(MOST_PAGES):
                hands.expect(listing.table, f"Open {listing.path}")
                rows += _named(cells(hands.page, listing.table), listing)
                if not hands.shows(listing.more):
                    return rows
                hands.page.click(listing.more)
            raise Unsure(f"{listing.path} has more than {MOST_PAGES:,} pages.")

        if (key := (address, listing.table)) not in self.visit.fresh:
            self.visit.fresh[key] = self.visit.doing(read)
        return list(self.visit.fresh[key])

    def _word(self, text: str) -> str:
        if text not in self.listings.words:
            raise Declined(f"The agent does not know what {self.connection} means by “{text}”.")
        return self.listings.words[text]

    def _number(self, text: str) -> Decimal:
        if (found := self.notation.number(text) if text else ZERO) is None:
            raise Declined(f"{self.connection} shows “{text}” where a number should be.")
        return found

    def _day(self, text: str) -> dt.date | None:
        if (found := self.notation.day(text)) is None and text:
            raise Declined(f"{self.connection} shows “{text}” where a date should be.")
        return found


def _named(table: list[list[str | None]], listing: Listing) -> list[Row]:
    places = {plain(heading or ""): at for at, heading in enumerate(table[0] if table else [])}
    if missing := [each for each in listing.columns.values() if plain(each) not in places]:
        raise Unsure(f"The table at {listing.path} has no column “{missing[0]}”.")
    return [
        Row({name: row[places[plain(x)]] or "" for name, x in listing.columns.items()})
        for row in table[1:]
        if None not in row  # Not a title, or "Nothing here yet", across the table.
    ]
