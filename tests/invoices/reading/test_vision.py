from dataclasses import replace

import pytest

from invoices.reading.reader import read
from invoices.reading.values import Kind, Reading, Source
from invoices.reading.vision import ProposedBill, with_vision
from tests.invoices.reading.papers import (
    KEY_VALUES,
    RECIPIENT,
    a_pdf,
    a_picture,
    draw,
    key_values,
    saved,
)

BOLTS = {"description": "Steel bolts", "quantity": 10, "unit_price": "5.00", "net": "50.00"}
PLANKS = {"description": "Oak planks", "quantity": 4, "unit_price": "25.00", "net": "100.00"}
TRUE_ANSWER = {
    "supplier": "Harbour Tools Ltd",
    "number": "HT-2041",
    "date": "2026-03-17",
    "due_date": None,
    "po_number": None,
    "currency": "GBP",
    "net": "150.00",
    "tax": "30.00",
    "total": "180.00",
    "lines": [BOLTS, PLANKS],
}


def completed(answer, **found):
    contents = read(a_pdf(draw), RECIPIENT, quick=True)
    unread = replace(contents, readings=(Reading(Kind.INVOICE, pages=(1,), sure=True, **found),))
    pictures = [saved(a_picture(), "JPEG")]
    return with_vision(unread, pictures, lambda jpeg: ProposedBill(**answer)).readings[0]


def test_a_models_values_that_are_on_the_page_count_but_are_never_sure():
    bill = completed(TRUE_ANSWER)
    assert (key_values(bill), bill.currency, len(bill.lines)) == (KEY_VALUES, "GBP", 2)
    assert (bill.evidence["total"].source, bill.evidence["total"].box.page) == (Source.MODEL, 1)
    assert not bill.sure


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("supplier", "Harbour Holdings"),
        ("number", "HT-204"),
        ("date", "2026-03-18"),
        ("currency", "EUR"),
        ("total", "80.00"),
        ("lines", [BOLTS, PLANKS | {"description": "Consulting"}]),
        ("lines", [BOLTS]),
    ],
)
def test_a_value_that_is_not_on_the_page_is_dropped(name, value):
    bill = completed(TRUE_ANSWER | {name: value})
    assert (getattr(bill, name) or None, bill.net) == (None, 150)


def test_a_model_does_not_overrule_what_was_read():
    assert completed(TRUE_ANSWER, number="Quay 12").number == "Quay 12"


def test_the_model_is_not_asked_about_a_bill_that_was_read_whole():
    contents = read(a_pdf(), RECIPIENT, quick=True)
    assert with_vision(contents, [b"jpeg"], lambda *question: pytest.fail("asked")) == contents
