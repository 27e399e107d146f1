from decimal import Decimal

import pytest

from invoices.reading.values import Kind
from tests.invoices.reading.fields.typing_up import LINES, SUMS, US, an_invoice, read


def sums(*rows):
    return "\n".join(f"{label:>50}{amount:>14}" for label, amount in rows)


TAXED = [("Subtotal", "100.00"), ("VAT 20%", "20.00"), ("Total", "120.00")]
UNTAXED = [("Subtotal", "100.00"), ("Total", "100.00")]
OLD_DEBT = "Unpaid invoice 1990               1          40.00         40.00"


@pytest.mark.parametrize(
    ("parts", "doubt"),
    [
        ({"foot": "This invoice cancels and replaces invoice 1990."}, "replaces another"),
        ({"foot": "Diese Rechnung ersetzt die Rechnung 1990."}, "replaces another"),
        ({"title": "REVISED INVOICE"}, "replaces another"),
        ({"foot": "Status:      VOID"}, "not a supplier's final invoice"),
        ({"foot": "Value for customs purposes only."}, "not a supplier's final invoice"),
        ({"foot": "This is not a VAT invoice."}, "not a tax invoice"),
        ({"sums": sums(*TAXED, ("Less CIS 20%", "-15.00"), ("To pay", "105.00"))}, "withheld"),
        ({"sums": sums(*TAXED, ("Less previously invoiced", "-60.00"))}, "in stages"),
        (
            {"sums": sums(*TAXED, ("Less credit note CN-7", "-12.00"), ("Amount due", "108.00"))},
            "amount due",
        ),
        ({"sums": sums(*TAXED[:2], ("Total credit", "120.00"))}, "may be a credit"),
        ({"sums": sums(*TAXED, ("Amount due", "120.00")), "foot": "Status: PAID"}, "also"),
        ({"title": "Korrekturrechnung"}, "may be a charge"),
        ({"lines": LINES + OLD_DEBT, "sums": sums(("Total", "140.00"))}, "an earlier bill"),
    ],
)
def test_wording_that_changes_what_should_be_booked_is_a_doubt(parts, doubt):
    bill = read(an_invoice(**parts))
    assert not bill.sure
    assert doubt in " ".join(bill.doubts)


@pytest.mark.parametrize(
    "parts",
    [
        {"foot": "Goods remain ours until paid in full."},
        {"foot": "Goods remain ours until they are\npaid in full."},
        {"foot": "New accounts are supplied on a\npro forma basis."},
        {"sums": sums(*TAXED, ("Paid by card", "0.00"), ("Amount due", "120.00"))},
        {"sums": SUMS.replace("                    VAT", "Reverse charge: No  VAT")},
        {"foot": "If this invoice has been paid, please ignore it."},
        {"foot": "Pay in full, without withholding or deduction."},
        {"foot": "Ask us for a pro forma before you order."},
        {"foot": "This is not a VAT invoice.", "sums": sums(*UNTAXED)},
        {"sums": sums(*TAXED, ("Amount due", "120.00"))},
    ],
)
def test_the_usual_small_print_is_none(parts):
    bill = read(an_invoice(**parts))
    assert (bill.doubts, bill.paid) == ((), None)


@pytest.mark.parametrize("words", ["Paid in full by Visa ending 4242.", "Status:      PAID"])
def test_an_invoice_may_say_in_words_that_it_is_paid(words):
    assert read(an_invoice(foot=words)).paid == Decimal(120)


@pytest.mark.parametrize("form", ["{} Cr", "<{}>"])
def test_a_total_that_is_marked_as_a_credit_makes_a_credit_note(form):
    marked = sums(*((label, form.format(amount)) for label, amount in TAXED))
    bill = read(an_invoice(sums=marked))
    assert (bill.kind, bill.total) == (Kind.CREDIT_NOTE, Decimal(120))


def test_tax_that_is_shown_for_a_reverse_charge_is_not_charged():
    shown = sums(UNTAXED[0], ("VAT 20% (reverse charge)", "20.00"), UNTAXED[1])
    bill = read(an_invoice(sums=shown))
    assert (bill.net, bill.tax, bill.total, bill.reverse_charge) == (100, None, 100, True)


@pytest.mark.parametrize(
    ("words", "currency"),
    [
        ("All amounts are in Canadian dollars.", "CAD"),
        ("Payable in Canadian funds.", "CAD"),
        ("You may also pay in Canadian dollars.", None),
        ("Checks in Canadian dollars will be returned.", "USD"),
        ("Canadian dollar account available on request", "USD"),
    ],
)
def test_dollars_that_are_named_in_words_count_only_as_a_statement(words, currency):
    facts = "Invoice number: INV-2041\nInvoice date: 14 March 2025"
    priced = SUMS.replace(" 120.00", "$120.00")
    bill = read(an_invoice(head=US, facts=facts, sums=priced, foot=words))
    assert (bill.currency if bill.sure else None) == currency
