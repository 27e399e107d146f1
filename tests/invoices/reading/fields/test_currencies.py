import pytest

from tests.invoices.reading.fields.typing_up import LINES, NOWHERE, SUMS, UK, an_invoice, read

FACTS = "Invoice number: INV-2041\nInvoice date: 14 March 2025"


def billed(total="120.00", *, head=UK, currency="GBP", facts=FACTS, **parts):
    sums = SUMS.replace("    120.00", total.rjust(10))
    return read(an_invoice(head=head, facts=facts, sums=sums, **parts), currency=currency)


@pytest.mark.parametrize(("currency", "sure"), [("GBP", True), ("EUR", False), (None, False)])
def test_an_invoice_with_no_mark_is_sure_only_where_both_sides_share_a_currency(currency, sure):
    bill = billed(currency=currency)
    assert (bill.currency, bill.sure) == ("GBP", sure)


@pytest.mark.parametrize(("total", "code"), [("QAR 120.00", "QAR"), ("₱120.00", "PHP")])
def test_a_rare_currency_is_not_taken_for_the_suppliers_own(total, code):
    assert billed(total).currency == code


def test_a_code_that_is_also_a_word_counts_only_under_its_label():
    assert billed(lines=LINES.replace("Safety gloves", "BLUE PEN 0.50")).currency == "GBP"
    assert billed(facts=f"{FACTS}\nCurrency: PEN").currency == "PEN"


def test_of_two_currencies_only_a_mark_at_the_total_settles_one():
    foot = "GBP\nAll prices are also charged as 140.00 EUR"
    assert [billed(total, foot=foot).sure for total in ("120.00", "£120.00")] == [False, True]


def test_share_capital_does_not_settle_a_foreign_invoices_currency():
    assert not billed(foot="Share capital £10,000", currency="EUR").sure


def test_a_telephone_number_alone_settles_a_dollar_sign_only_for_a_neighbour():
    head = f"{NOWHERE}\nTel: (512) 555-0142"
    bills = [billed("$120.00", head=head, currency=each) for each in ("USD", "CAD")]
    assert [bill.sure for bill in bills] == [True, False]
