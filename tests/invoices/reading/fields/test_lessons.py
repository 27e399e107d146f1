import datetime as dt
import json
from dataclasses import asdict
from decimal import Decimal

import pytest

from invoices.reading.fields import Lesson, learn
from tests.invoices.reading.fields.typing_up import NOWHERE, SUMS, UK, US, an_invoice, read


def corrected(page, field, value):
    """A lesson as it comes back from being stored."""
    lesson = learn([page], read(page), field, value)
    return [Lesson(**json.loads(json.dumps(asdict(lesson))))]


def monthly(month, **changes):
    facts = (
        f"Invoice number: INV-20{month}\nInvoice date: {month} March 2025\nCurrency: GBP\n"
        f"Docket: D-77{month}\nPosted: {month} April 2025\nYour order: PO-5{month}"
    )
    return an_invoice(**{"facts": facts, "foot": f"Agreed price: 1{month}.00"} | changes)


@pytest.mark.parametrize(
    ("field", "first", "second"),
    [
        ("number", "D-7714", "D-7721"),
        ("po_number", "D-7714", "D-7721"),
        ("po_number", None, None),
        ("date", dt.date(2025, 4, 14), dt.date(2025, 4, 21)),
        ("due_date", dt.date(2025, 4, 14), dt.date(2025, 4, 21)),
        ("total", Decimal(114), Decimal(121)),
        ("supplier", "KT Holdings plc", "KT Holdings plc"),
    ],
)
def test_a_correction_reads_that_suppliers_next_document_right(field, first, second):
    lessons = corrected(monthly(14), field, first)
    assert getattr(read(monthly(21)), field) != second
    assert getattr(read(monthly(21), lessons=lessons), field) == second


@pytest.mark.parametrize(("field", "value"), [("number", "D-7714"), ("supplier", "KT plc")])
@pytest.mark.parametrize(
    "head", [US, UK.replace("Kestrel Tools", "Juniper Paper"), UK.replace("Tools", "Tools NI")]
)
def test_a_lesson_leaves_other_suppliers_alone(field, value, head):
    other = monthly(21, head=head)
    assert read(other, lessons=corrected(monthly(14), field, value)) == read(other)


@pytest.mark.parametrize(
    ("confirmed", "next_date"),
    [(dt.date(2025, 4, 3), dt.date(2025, 6, 5)), (dt.date(2025, 3, 4), dt.date(2025, 5, 6))],
)
def test_a_confirmed_date_settles_that_suppliers_day_and_month(confirmed, next_date):
    def dated(date):
        facts = f"Invoice number: 4411\nInvoice date: {date}\nCurrency: USD"
        return an_invoice(head=NOWHERE, facts=facts)

    bill = read(dated("05/06/2025"), lessons=corrected(dated("03/04/2025"), "date", confirmed))
    assert (bill.date, bill.other_date, bill.sure) == (next_date, None, True)


def test_a_taught_currency_settles_a_dollar_sign_but_never_overrules_a_printed_code():
    facts = "Invoice number: 4411\nInvoice date: 14 March 2025"
    page = an_invoice(head=NOWHERE, facts=facts, sums=SUMS.replace(" 120.00", "$120.00"))
    lessons = corrected(page, "currency", "NZD")
    assert read(page, lessons=lessons).currency == "NZD"
    named = an_invoice(head=NOWHERE, facts=f"{facts}\nCurrency: USD")
    assert read(named, lessons=lessons).currency == "USD"


def test_a_taught_currency_is_not_sure_beside_a_sign_that_cannot_mean_it():
    def billed(total):
        facts = "Invoice number: 4411\nInvoice date: 14 March 2025"
        return an_invoice(head=NOWHERE, facts=facts, sums=SUMS.replace(" 120.00", total))

    lessons = corrected(billed(" 120.00"), "currency", "GBP")
    assert read(billed(" 120.00"), lessons=lessons).sure
    assert not read(billed("$120.00"), lessons=lessons).sure


def test_a_taught_iban_never_hides_a_change_of_bank():
    old, new = "GB82WEST12345698765432", "GB33BUKB20201555555555"
    lessons = corrected(an_invoice(foot=f"IBAN {new}\nIBAN {old}"), "iban", old)
    assert read(an_invoice(foot=f"IBAN {new}\nIBAN {old}"), lessons=lessons).iban == old
    assert read(an_invoice(foot=f"IBAN {new}"), lessons=lessons).iban == new


def test_emptying_the_addressee_does_not_stop_the_next_one_being_read():
    page = an_invoice()
    assert learn([page], read(page), "addressee", "") is None


def test_a_value_that_is_not_on_the_page_teaches_nothing():
    page = an_invoice()
    assert learn([page], read(page), "number", "X-1") is None
