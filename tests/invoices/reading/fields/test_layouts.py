"""Layouts that are typed out here, which the generator does not make."""

from decimal import Decimal
from pathlib import Path

import pytest

from tests.invoices.reading.fields.typing_up import read, typed

LAYOUTS = Path(__file__).with_name("layouts.txt").read_text(encoding="utf-8").split("=== ")[1:]


def answers_and_reading(layout):
    heading, text = layout.split("\n", 1)
    supplier, number, date, currency, total, lines = heading.split(" | ")
    bill = read(typed(text))
    want = [supplier.casefold(), number, date, currency, Decimal(total), int(lines)]
    got = [bill.supplier.casefold(), bill.number, str(bill.date), bill.currency, bill.total]
    return want, [*got, len(bill.lines)], bill


@pytest.mark.parametrize("layout", LAYOUTS, ids=lambda layout: layout.split()[0])
def test_an_unfamiliar_layout_is_read_right_or_else_is_not_sure(layout):
    want, got, bill = answers_and_reading(layout)
    assert got == want or not bill.sure
    assert (got[0], bill.total) == (want[0], want[4])
