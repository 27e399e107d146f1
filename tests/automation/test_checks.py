import datetime as dt
from dataclasses import replace
from decimal import Decimal

import pytest

from automation.ledgers.values import LedgerBill, LedgerLine, Status
from automation.publishing.checks import differences

LINE = LedgerLine(
    description="advert",
    quantity=Decimal(1),
    unit_price=Decimal(100),
    net=Decimal(100),
    account="400",
    tax_code="reverse",
    tracking=("harbour",),
)
SENT = LedgerBill(
    due_date=dt.date(2026, 4, 13),
    currency="EUR",
    exchange_rate=Decimal("0.85"),
    lines=(LINE,),
    total=Decimal(100),
)


@pytest.mark.parametrize("adopted", [False, True])
@pytest.mark.parametrize(
    ("change", "shown"),
    [
        ({"lines": (replace(LINE, tax_code="zero"),)}, [("tax code", "reverse", "zero")]),
        ({"lines": (replace(LINE, tracking=()),)}, [("tracking", "harbour", "none")]),
        ({"exchange_rate": Decimal("0.87")}, [("exchange rate", "0.85", "0.87")]),
        ({"exchange_rate": Decimal("0.8500001")}, []),
        ({"due_date": None}, [("due date", "13 April 2026", "none")]),
        ({"status": Status.DRAFT}, [("state", "posted", "draft")]),
    ],
)
def test_a_difference_that_leaves_the_total_alone_is_shown(change, shown, adopted):
    seen = replace(SENT, **change)
    assert differences(SENT, seen, lambda kind, ref: ref, adopted=adopted) == shown
