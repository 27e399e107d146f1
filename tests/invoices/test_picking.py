import pytest

from invoices.picking import pick
from invoices.reading.values import Box, Word

ROWS = ["Datum 14. März 2026", "Due 03/04/2026", "Summe 1.234,50 EUR", "Rabatt -12,00"]
WORDS = [
    Word(text, Box(1, across / 5, down / 10, across / 5 + 0.15, down / 10 + 0.05))
    for down, row in enumerate(ROWS)
    for across, text in enumerate(row.split())
]


def at(text):
    box = next(word.box for word in WORDS if word.text == text)
    return Box(1, box.left + 0.01, box.top + 0.01, box.left + 0.01, box.top + 0.01)


@pytest.mark.parametrize(
    ("clicked", "kind", "values"),
    [
        ("März", "date", ["2026-03-14"]),
        ("03/04/2026", "date", ["2026-04-03", "2026-03-04"]),
        ("1.234,50", "amount", ["1234.50"]),
        ("-12,00", "amount", ["-12.00"]),
        ("Summe", "amount", []),
        ("Summe", "text", ["Summe"]),
    ],
)
def test_a_click_gives_the_value_in_the_fields_own_form(clicked, kind, values):
    assert pick(WORDS, at(clicked), kind=kind)[0] == values


def test_a_drag_gives_its_words_in_reading_order():
    assert pick(WORDS[::-1], Box(1, 0, 0, 0.3, 0.12), kind="text")[0] == [
        "Datum 14. Due 03/04/2026"
    ]
