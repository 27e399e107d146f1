from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from invoices.reading.fields.amounts import decimal_mark, find_numbers
from tests.invoices.reading.fields.typing_up import an_invoice, read


def values(text, mark=None, scanned=False):
    return [number.value for number in find_numbers(text, mark, scanned=scanned)]


@settings(derandomize=True, max_examples=150, database=None)
@given(
    st.decimals(0, 10**9, places=2),
    st.sampled_from([(",", "."), (".", ","), (" ", ","), ("'", "."), ("", ","), ("", ".")]),
    st.sampled_from(["{}", "€{}", "{} €", "Total:{}", "RM{}", "{}A"]),
)
def test_an_amount_with_cents_reads_the_same_in_every_notation(amount, marks, setting):
    printed = f"{amount:,}".translate(dict(zip(b",.", marks, strict=True)))
    assert values(setting.format(printed)) == [amount]


@pytest.mark.parametrize(
    "printed", ["-27,80", "27,80-", "(27.80)", "-$27.80", "$-27.80", "27.80 CR", "−27,80 €"]
)
def test_every_way_of_printing_a_minus_is_negative(printed):
    assert values(printed) == [Decimal("-27.80")]


@pytest.mark.parametrize("printed", ["Delivery - 27.80", "Total------27.80", "12.00-27.80"])
def test_a_dash_between_things_is_no_minus(printed):
    assert values(printed)[-1] == Decimal("27.80")


@pytest.mark.parametrize(
    ("elsewhere", "printed", "meant"),
    [
        ("27,80", "1.234", "1234"),
        ("27,80", "1,234", "1.234"),
        ("27.80", "1.234", "1.234"),
        ("27.80", "1,234", "1234"),
        ("27.80", "1,23,456.50", "123456.50"),
        ("27,80", "1.250,-", "1250"),
    ],
)
def test_the_separator_is_settled_by_the_rest_of_the_document(elsewhere, printed, meant):
    assert values(printed, decimal_mark([elsewhere, "01.02.2025"])) == [Decimal(meant)]


def test_a_total_whose_separator_nothing_settles_is_a_question():
    bill = read(
        an_invoice(
            lines=f"Description{'Amount':>28}\nSurvey of the roof{'1.234':>21}",
            sums="                        Total     1.234",
        )
    )
    assert not bill.sure
    assert any("decimals or thousands" in doubt for doubt in bill.doubts)


def test_on_a_scan_a_quantity_is_not_the_thousands_of_a_price():
    assert values("2 100.00", ".", scanned=True) == [Decimal("100.00")]
