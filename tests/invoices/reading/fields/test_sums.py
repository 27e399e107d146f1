from dataclasses import replace
from decimal import Decimal

import pytest

from invoices.generator.bills import made_up_bill
from invoices.reading.values import Kind, Source, TaxBand
from tests.invoices.reading.fields.typing_up import SUMS, an_invoice, generated, read, typed


def amounts(*texts):
    return [Decimal(text) for text in texts]


def sums(*rows):
    return "\n".join(f"{'':28}{label:<26}{amount:>10}" for label, amount in rows)


def test_a_plain_invoice_that_adds_up_is_sure():
    bill = read(an_invoice())
    assert [bill.net, bill.tax, bill.total] == amounts("100", "20", "120")
    assert bill.tax_bands == (TaxBand(*amounts("20", "100", "20")),)
    assert [(line.description, line.quantity, line.net) for line in bill.lines] == [
        ("Hex bolts M8", 10, 25),
        ("Safety gloves", 3, 75),
    ]
    assert (bill.sure, bill.doubts) == (True, ())


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("field", ["total", "tax"])
def test_a_printed_figure_wins_over_the_arithmetic_and_is_never_sure(seed, field):
    bill = next(each for n in range(99) if (each := made_up_bill(100 * seed + n)).tax)
    wrong = replace(bill, tax_bands=(), paid=None, **{field: getattr(bill, field) + 3})
    found = read(*generated(wrong, seed))
    assert (found.total, found.sure) == (wrong.total, False)


def test_lines_that_do_not_make_the_net_amount_are_a_doubt():
    bill = read(an_invoice(sums=SUMS.replace("100.00", "110.00").replace("120.00", "130.00")))
    assert "The lines do not add up to the net amount." in bill.doubts


@pytest.mark.parametrize("minus", ["-{}", "({})", "{}-"])
def test_an_invoice_with_a_negative_total_is_a_credit_note(minus):
    line = f"Returned pallets{minus.format('100.00'):>48}"
    rows = [("Subtotal", "100.00"), ("VAT 20%", "20.00"), ("Total", "120.00")]
    bill = read(
        an_invoice(
            lines=f"Description{'Amount':>53}\n{line}",
            sums=sums(*((label, minus.format(amount)) for label, amount in rows)),
        )
    )
    assert (bill.kind, bill.total, bill.tax) == (Kind.CREDIT_NOTE, 120, 20)
    assert [line.net for line in bill.lines] == [100]


@pytest.mark.parametrize(("most", "other"), [("-", ""), ("", "-")])
def test_a_credit_notes_mixed_sign_lines_all_flip_together(most, other):
    rows = [("Returned pump", most + "150.00"), ("Restocking", other + "50.00")]
    bill = read(
        an_invoice(
            title="CREDIT NOTE",
            lines="\n".join(f"{a:<50}{b:>14}" for a, b in [("Description", "Amount"), *rows]),
            sums=sums(
                ("Subtotal", most + "100.00"),
                ("VAT 20%", most + "20.00"),
                ("Total", most + "120.00"),
            ),
        )
    )
    assert (bill.kind, bill.net) == (Kind.CREDIT_NOTE, 100)
    assert [line.net for line in bill.lines] == [150, -50]


@pytest.mark.parametrize(
    ("quantity", "price", "discount", "net", "net_price"),
    [
        ("10,368", "5.3280", "2.3070", "31,321.73", "3.0210"),
        ("40", "12.50", "10%", "450.00", "11.25"),
        ("7", "19.99", "2.00", "125.93", "17.99"),
    ],
)
def test_a_discount_on_each_unit_comes_off_the_price(quantity, price, discount, net, net_price):
    row = "{:<20}{:>10}{:>14}{:>12}{:>14}".format
    lines = row("Description", "Quantity", "Unit price", "Discount", "Amount")
    lines += "\n" + row("Glass jars", quantity, price, discount, net)
    (line,) = read(an_invoice(lines=lines, sums=f"{'Total':>50}{net:>20}")).lines
    plain = [text.replace(",", "") for text in (quantity, net_price, net)]
    assert [line.quantity, line.unit_price, line.net] == amounts(*plain)


@pytest.mark.parametrize("forward", ["Balance brought forward", "Previous balance", "Arrears"])
@pytest.mark.parametrize("own", ["Total", "Total new charges", "Invoice total"])
def test_a_balance_brought_forward_is_not_booked(forward, own):
    rows = [("Subtotal", "100.00"), ("VAT 20%", "20.00"), (own, "120.00")]
    bill = read(an_invoice(sums=sums(*rows, (forward, "480.50"), ("Total due", "600.50"))))
    assert (bill.total, len(bill.lines), bill.charges) == (120, 2, ())


def test_a_deposit_is_paid_and_leaves_the_total_alone():
    rows = [("Subtotal", "100.00"), ("VAT 20%", "20.00"), ("Total", "120.00")]
    bill = read(an_invoice(sums=sums(*rows, ("Less deposit", "-50.00"), ("Balance due", "70.00"))))
    assert (bill.total, bill.paid) == (120, 50)


def test_freight_and_an_unsigned_discount_are_charges():
    rows = [("Subtotal", "100.00"), ("Discount 10%", "10.00"), ("Delivery", "7.50")]
    bill = read(an_invoice(sums=sums(*rows, ("VAT 20%", "19.50"), ("Total", "117.00"))))
    assert [charge.net for charge in bill.charges] == amounts("-10", "7.50")
    assert (bill.net, bill.sure) == (Decimal("97.50"), True)


TILL_ROLL = """
              Tannhof Markt GmbH
                 Lindenweg 4
                10115 Berlin

        14.03.2025 09:12       Bon 4471

        Vollmilch                2,14 B
        Klebeband                5,95 A
        Bananen                  3,21 B

        SUMME EUR               11,30
        Bar                     20,00
        Rückgeld                 8,70

        MwSt      Netto   Steuer  Brutto
        A 19%      5,00     0,95    5,95
        B  7%      5,00     0,35    5,35
"""


def test_a_delivery_note_on_a_till_roll_is_not_a_sure_receipt():
    note = TILL_ROLL.replace("Berlin\n", "Berlin\n\n                LIEFERSCHEIN\n")
    assert [read(typed(text)).sure for text in (TILL_ROLL, note)] == [True, False]


def test_a_till_receipts_letters_give_each_line_its_rate_and_take_the_tax_out():
    bill = read(typed(TILL_ROLL, source=Source.OCR))
    assert (bill.kind, bill.total, bill.tax) == (Kind.RECEIPT, *amounts("11.30", "1.30"))
    assert [(line.net, line.tax_rate) for line in bill.lines] == [(2, 7), (5, 19), (3, 7)]


def test_cash_rounding_is_kept_apart_from_the_net_amount():
    rows = [("Subtotal", "100.00"), ("GST 8.12%", "8.12"), ("Rounding", "-0.02")]
    bill = read(an_invoice(sums=sums(*rows, ("Total", "108.10"))))
    assert [bill.net, bill.rounding, bill.total] == amounts("100", "-0.02", "108.10")


def test_a_lone_amount_does_not_prove_itself():
    bill = read(
        an_invoice(lines="Description            Total\nRoof survey           120.00", sums="")
    )
    assert (bill.total, bill.sure) == (120, False)
