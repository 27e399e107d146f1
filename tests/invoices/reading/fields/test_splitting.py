from dataclasses import replace

import pytest

from invoices.generator.bills import made_up_bill, with_totals
from invoices.generator.house_style import Dice
from invoices.reading.fields import find_bills, read_as_one_bill
from invoices.reading.values import Kind, Recipient
from tests.invoices.reading.fields.typing_up import (
    an_invoice,
    generated,
    read,
    renumbered,
    typed,
)


def with_lines(bill, count):
    lines = [line for seed in range(count) for line in made_up_bill(seed).lines if line.net > 0]
    rate = bill.lines[0].tax_rate
    lines = tuple(replace(line, tax_rate=rate) for line in lines[:count])
    return with_totals(replace(bill, lines=lines), Dice(0))


@pytest.mark.parametrize("seed", range(8))
def test_a_file_is_split_into_its_bills_however_many_pages_each_has(seed):
    first, other = made_up_bill(seed), made_up_bill(seed + 50)
    bills = [with_lines(first, 70), replace(first, number="77120"), other]
    printed = [generated(bill, seed + (bill is other)) for bill in bills]
    found = find_bills(renumbered([page for pages in printed for page in pages]), Recipient())
    assert len(printed[0]) > 1
    assert [(len(each.pages), each.total) for each in found] == [
        (len(pages), bill.total) for pages, bill in zip(printed, bills, strict=True)
    ]


def test_lines_that_run_over_many_pages_are_all_read():
    bill = with_lines(made_up_bill(3), 400)
    found = read(*generated(bill, 1))
    assert [line.net for line in found.lines] == [line.net for line in bill.lines]


def test_a_second_copy_is_the_same_bill_with_the_same_lines():
    bill = read(an_invoice(), an_invoice(number=2))
    assert (bill.pages, bill.total, len(bill.lines)) == ((1, 2), 120, 2)


def test_terms_on_the_back_belong_to_the_bill():
    terms = typed("Terms and conditions\n\nGoods remain ours until paid for.", number=2)
    assert read(an_invoice(), terms).pages == (1, 2)


def test_a_delivery_note_behind_an_invoice_is_set_apart():
    facts = "Delivery note no: 5512\nDate: 12 March 2025"
    note = an_invoice(title="DELIVERY NOTE", facts=facts, sums="", number=2)
    found = find_bills([an_invoice(), note], Recipient())
    assert [each.kind for each in found] == [Kind.INVOICE, Kind.OTHER]


def test_a_reviewer_can_merge_what_was_split():
    second = an_invoice(facts="Invoice number: INV-2099\nInvoice date: 2 May 2025", number=2)
    pages = [an_invoice(), second]
    assert len(find_bills(pages, Recipient())) == 2
    assert read_as_one_bill(pages, Recipient()).pages == (1, 2)
