import datetime as dt

import pytest

from invoices.reading.fields.dates import find_dates
from tests.invoices.reading.fields.typing_up import NOWHERE, UK, US, an_invoice, read

APRIL, MARCH = dt.date(2025, 4, 3), dt.date(2025, 3, 4)


def dated(date, *, head=NOWHERE, also="", **recipient):
    facts = f"Invoice number: INV-2041\nInvoice date: {date}\nCurrency: USD\n{also}"
    return read(an_invoice(head=head, facts=facts), **recipient)


@pytest.mark.parametrize(
    "printed",
    [
        *("3 April 2025", "April 3, 2025", "3rd of April 2025", "03-APR-25", "Apr 03 2025"),
        *("3. April 2025", "3 avril 2025", "3 apr. 2025", "3 de abril de 2025", "03APR2025"),
        *("2025/04/03", "20250403", "14:05:07  Apr 3, 2025", "Date:2025-04-0314:05"),
    ],
)
def test_a_date_is_read_in_each_language_and_spelling(printed):
    (date,) = find_dates(printed)
    assert date.day_first == date.month_first == APRIL


@pytest.mark.parametrize("printed", ["31/02/2025", "20-45-77", "1.234.567", "03-4161 8936"])
def test_what_only_looks_like_a_date_is_none(printed):
    assert find_dates(printed) == []


@pytest.mark.parametrize("head", [UK, US, NOWHERE])
@pytest.mark.parametrize("country", ["GB", "US", "DE", None])
def test_an_iso_date_ignores_the_locale(head, country):
    bill = dated("2025-04-03", head=head, country=country)
    assert (bill.date, bill.other_date) == (APRIL, None)


@pytest.mark.parametrize(
    ("evidence", "meant"),
    [
        ({"head": UK, "country": "US"}, APRIL),
        ({"head": US, "country": "GB"}, MARCH),
        ({"also": "Delivery date: 28/03/2025"}, APRIL),
        ({"also": "Delivery date: 02/28/2025", "head": UK}, MARCH),
        ({"also": "Due date: 03/05/2025\nTerms: Net 30"}, APRIL),
        ({"also": "Due date: 03/11/2025\nTerms: 7 days"}, MARCH),
    ],
)
def test_day_and_month_are_settled_by_evidence_on_the_page(evidence, meant):
    bill = dated("03/04/2025", **evidence)
    assert (bill.date, bill.other_date) == (meant, None)


@pytest.mark.parametrize("country", ["GB", "US"])
def test_the_recipients_own_country_does_not_settle_a_date(country):
    bill = dated("03/04/2025", country=country)
    assert {bill.date, bill.other_date} == {APRIL, MARCH}
    assert not bill.sure


def test_a_date_in_american_form_from_a_british_supplier_is_a_question():
    bill = dated("3/4/2025", head=UK)
    assert {bill.date, bill.other_date} == {APRIL, MARCH}
