import csv
import io
import zipfile
from dataclasses import replace

import pytest
from python_calamine import CalamineWorkbook

from automation.exports import layouts
from automation.exports.batches import Format, download, export
from invoices.content import PaidWith
from invoices.models import TaxCode
from invoices.reading.values import Kind
from tenants.refusals import Conflict
from tests.making import a_bill, published


def tables(batch, form):
    data = io.BytesIO(download(batch, Format(form)).getvalue())
    if form == "xlsx":
        book = CalamineWorkbook.from_filelike(data)
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python()
            for name in book.sheet_names
        }
        return {k: [dict(zip(v[0], row, strict=True)) for row in v[1:]] for k, v in sheets.items()}
    with zipfile.ZipFile(data) as archive:
        texts = {name: archive.read(name).decode() for name in archive.namelist()}
    return {name: list(csv.DictReader(io.StringIO(text))) for name, text in texts.items()}


def column(rows, name):
    return [row[name] for row in rows]


@pytest.fixture
def batch(business, owner):
    published(a_bill(business, "1000 clips at 0.1648", number="B1"), by=owner)
    published(a_bill(business, "2 bolts at 2.00", number="C1", kind=Kind.CREDIT_NOTE), by=owner)
    receipt = a_bill(business, "1 mop at 5.00", number="R1", kind=Kind.RECEIPT)
    published(receipt, by=owner, paid_with=PaidWith.CARD)
    return export(business=business, by=owner)


def test_xero_gets_bills_and_negative_credit_notes_with_paid_items_apart(batch):
    TaxCode.objects.filter(code="S").update(xero_name="20% (VAT on Expenses)")
    files = tables(batch, "xero")

    assert column(files["bills.csv"], "*UnitAmount") == ["0.1648", "-2.00"]
    assert column(files["bills.csv"], "TaxAmount") == ["32.96", "-0.80"]
    first = files["bills.csv"][0]
    assert (first["*InvoiceDate"], first["*TaxType"]) == ("14/03/2026", "20% (VAT on Expenses)")
    assert column(files["paid-items.csv"], "Paid with") == ["Card"]


def test_quickbooks_gets_bills_credit_notes_and_paid_items_apart(batch):
    files = tables(batch, "quickbooks")
    assert column(files["bills.csv"], "Line Amount") == ["164.80"]
    assert column(files["credit-notes.csv"], "Number") == ["C1"]
    assert column(files["paid-items.csv"], "Number") == ["R1"]


def test_the_workbook_has_a_sheet_for_unpaid_and_one_for_paid(batch):
    sheets = tables(batch, "xlsx")
    assert column(sheets["Unpaid bills"], "Total") == [197.76, -4.8]
    assert column(sheets["Paid items"], "Total") == [6.0]


def test_the_next_batch_holds_only_new_bills(batch, business, owner):
    with pytest.raises(Conflict, match="Nothing has been published"):
        export(business=business, by=owner)
    published(a_bill(business, number="B2"), by=owner)

    second = export(business=business, by=owner)

    assert (second.number, column(tables(second, "xero")["bills.csv"], "*InvoiceNumber")) == (
        2,
        ["B2"],
    )
    assert len(tables(batch, "xero")["bills.csv"]) == 2


@pytest.mark.parametrize("text", ["=1+1", "{=1+1}", "@SUM(A1)"])
def test_a_suppliers_text_is_no_formula(business, owner, text):
    published(a_bill(business, supplier=text), by=owner)
    batch = export(business=business, by=owner)

    assert tables(batch, "xero")["bills.csv"][0]["*ContactName"][0] not in "=@"
    assert tables(batch, "xlsx")["Unpaid bills"][0]["Supplier"] == text


def test_bills_with_no_number_stay_separate_and_long_exports_are_split(batch):
    posting = batch.entries.earliest("pk").posting
    files = layouts.quickbooks([replace(posting, number="")] * 101, {})

    assert [len(files["bills-1"]), len(files["bills-2"])] == [100, 1]
    assert len(set(column(files["bills-1"] + files["bills-2"], "Bill no."))) == 101
