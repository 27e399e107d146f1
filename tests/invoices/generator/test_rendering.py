import io
from dataclasses import replace

import pytest
from PIL import Image

from invoices import generator
from invoices.generator.bills import made_up_bill
from invoices.generator.rendering import typeset
from invoices.reading.fields.terms import LANGUAGES
from invoices.reading.reader import read
from invoices.reading.values import Kind, Recipient

HEADER = ("kind", "supplier", "date", "due_date", "po_number", "currency", "iban", "total")


def read_back(data):
    return read(data, Recipient(), quick=True).readings


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("kind", [Kind.INVOICE, Kind.CREDIT_NOTE])
def test_a_drawn_bill_reads_back_as_it_was_given(language, kind):
    for seed in range(900_000, 900_004):
        bill = made_up_bill(seed, kind)
        (found,) = read_back(generator.pdf(bill, seed=seed, language=language))
        assert [getattr(found, name) for name in HEADER] == [getattr(bill, name) for name in HEADER]
        assert [line.net for line in found.lines] == [line.net for line in bill.lines]


@pytest.mark.parametrize("language", LANGUAGES)
def test_what_is_not_a_bill_reads_back_as_its_own_kind(language):
    for seed in range(900_000, 900_006):
        other = made_up_bill(seed, Kind.OTHER)
        (found,) = read_back(generator.pdf(other, seed=seed, language=language))
        assert found.other_kind == other.other_kind


def test_the_same_seed_gives_the_same_bytes_and_another_gives_others():
    bill = made_up_bill(1)
    assert generator.pdf(bill, seed=1) == generator.pdf(bill, seed=1) != generator.pdf(bill, seed=2)


def test_a_suppliers_next_bill_keeps_its_layout():
    def top(bill):
        runs = typeset(bill, 5, "en").pages[0].runs[:8]
        return [(run.y, run.font) for run in runs]

    bill = made_up_bill(1)
    assert top(bill) == top(replace(bill, lines=made_up_bill(2).lines))


@pytest.mark.parametrize("kind", [Kind.INVOICE, Kind.RECEIPT])
def test_a_photo_is_a_jpeg_that_ocr_can_read(kind):
    bill = made_up_bill(900_001, kind)
    data = generator.photo(bill, seed=3)
    assert Image.open(io.BytesIO(data)).format == "JPEG"
    assert [(each.kind, each.total) for each in read_back(data)] == [(kind, bill.total)]
