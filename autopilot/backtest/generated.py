"""Made-up purchase histories of small businesses, for the samples, tests and benchmarks."""

import csv
import datetime as dt
import io
import random
from collections.abc import Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from invoices.money import rounded
from invoices.tables.history import HISTORY


class Purchase(NamedTuple):
    description: str
    account: str
    price: str
    # The fewest and the most on one bill.
    quantity: tuple[int, int] = (1, 1)
    tax_code: str = "STD"


class Regular(NamedTuple):
    supplier: str
    every_days: int
    purchases: tuple[Purchase, ...]

    def number(self, date: dt.date) -> str:
        return f"{self.supplier[:3].upper()}-{date.toordinal() % 100_000}"


class Business(NamedTuple):
    currency: str
    regulars: tuple[Regular, ...]
    # Bought now and then, each time from someone new.
    one_offs: tuple[Purchase, ...]


def _monthly(supplier: str, *purchase: Any) -> Regular:
    return Regular(supplier, 30, (Purchase(*purchase),))


def _us(description: str, account: str, price: str, quantity: tuple[int, int] = (1, 1)) -> Purchase:
    return Purchase(description, account, price, quantity, "NONE")


STOCK, CLEANING, TOOLS = "Goods for resale", "Cleaning and waste", "Small tools and equipment"
REPAIRS, ADVERTISING = "Repairs and maintenance", "Advertising and marketing"
CAFE = Business(
    "GBP",
    (
        Regular(
            "Meadowbank Dairy Ltd",
            4,
            (
                Purchase("Whole milk, 12 x 2 l", STOCK, "19.20", (4, 7), "ZERO"),
                Purchase("Oat drink, case of 6", STOCK, "9.90", (2, 4), "ZERO"),
            ),
        ),
        Regular(
            "Millstone Bakery Ltd",
            4,
            (Purchase("Sourdough and pastries", STOCK, "2.35", (40, 70), "ZERO"),),
        ),
        Regular(
            "Saltmarsh Catering Supplies Ltd",
            7,
            (
                Purchase("Takeaway lids, 1000", "Packaging", "24.00", (2, 4)),
                Purchase("Surface sanitiser 5 l", CLEANING, "11.50", (1, 2)),
            ),
        ),
        Regular("Greenloop Waste Ltd", 14, (Purchase("Food waste collection", CLEANING, "38.00"),)),
        _monthly("Pier Road Estates Ltd", "Monthly rent", "Rent", "850.00", (1, 1), "EXEMPT"),
        _monthly(
            "Coastline Energy Ltd", "Electricity, kWh", "Electricity and gas", "0.27", (900, 1400)
        ),
        _monthly(
            "Lantern Broadband Ltd", "Fibre and phone line", "Telephone and internet", "42.00"
        ),
        _monthly("Tillpoint Systems Ltd", "Till subscription", "Software and hosting", "59.00"),
        _monthly("Ashby Bookkeeping Ltd", "Monthly bookkeeping", "Accountancy", "180.00"),
    ),
    (
        Purchase("Espresso machine service", REPAIRS, "160.00"),
        Purchase("Replacement grinder burrs", TOOLS, "85.00"),
        Purchase("Leaflets, A5", ADVERTISING, "0.12", (500, 2000)),
    ),
)
CONTRACTOR = Business(
    "USD",
    (
        Regular(
            "Basalt Ready Mix LLC", 5, (_us("Concrete, cubic yard", "Materials", "148.00", (2, 4)),)
        ),
        Regular(
            "Northfork Hardware Inc",
            4,
            (
                _us("Framing nails, box", "Materials", "46.00", (3, 6)),
                _us("Saw blade, 7 1/4 in", TOOLS, "18.50", (2, 4)),
            ),
        ),
        Regular(
            "Alder Drywall LLC",
            7,
            (_us("Hang and tape, hours", "Contract labor", "52.00", (8, 14)),),
        ),
        Regular("Canyon Disposal Inc", 10, (_us("Dumpster, 20 yard", CLEANING, "395.00"),)),
        Regular("Foothill Storage LLC", 30, (_us("Yard rent", "Rent", "700.00"),)),
        Regular("Mesa Wireless Inc", 30, (_us("Crew phones", "Telephone and internet", "164.00"),)),
        Regular(
            "Plumbline Software Inc", 30, (_us("Estimating plan", "Software and hosting", "99.00"),)
        ),
    ),
    (
        _us("Trailer brake repair", REPAIRS, "340.00"),
        _us("Laser level", TOOLS, "289.00"),
        _us("Yard signs", ADVERTISING, "14.00", (10, 30)),
    ),
)
ONE_OFFS_A_DAY = 0.06
NAMES = (
    "Arden Bexley Corran Denholm Elmore Farrow Garrick Hadley Irwin Jessop",
    "Trading Services Works",
)


def history(
    business: Business, *, until: dt.date, days: int, seed: int = 0, slips: float = 0.005
) -> list[dict[str, Any]]:
    """Rows in order of date. `slips` is the share of bills that are booked to a wrong account."""
    dice = random.Random(seed)
    accounts = sorted({each.account for r in business.regulars for each in r.purchases})
    rows = []
    for ago in range(days, 0, -1):
        date = until - dt.timedelta(ago)
        due = [r for at, r in enumerate(business.regulars) if (ago + 3 * at) % r.every_days == 0]
        if dice.random() < ONE_OFFS_A_DAY:
            name = " ".join(dice.choice(part.split()) for part in NAMES)
            due.append(Regular(name, 0, (dice.choice(business.one_offs),)))
        for regular in due:
            slip = dice.choice(accounts) if dice.random() < slips else None
            for purchase in regular.purchases:
                quantity = dice.randint(*purchase.quantity)
                amount = rounded(quantity * Decimal(purchase.price), business.currency)
                values = (
                    *(date, regular.supplier, regular.number(date), purchase.description, amount),
                    *(business.currency, slip or purchase.account, purchase.tax_code, quantity),
                )
                rows.append(dict(zip(HISTORY.template, values, strict=True)))
    return rows


def as_csv(rows: Sequence[dict[str, Any]]) -> bytes:
    file = io.StringIO()
    writer = csv.DictWriter(file, HISTORY.template)
    writer.writeheader()
    writer.writerows(rows)
    return file.getvalue().encode()
