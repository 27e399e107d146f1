import io
import json
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from invoices.tables import common_columns as common
from invoices.tables import sheets
from invoices.tables.accounts import ACCOUNTS
from invoices.tables.history import HISTORY
from invoices.tables.kinds import Column, Kind, Need, Row, Type
from invoices.tables.refusals import Refused, Unsettled
from invoices.tables.table import Mapping, open_file, read, read_mapped

SHARED = Path(__file__).parents[3].parent / "shared" / "data" / "history"
PLAIN = "date,supplier,amount\n2026-01-13,Müller,1234.50\n2026-02-03,Acme,-45.10\n"
ENTRIES = [("2026-01-13", "Müller", Decimal("1234.5")), ("2026-02-03", "Acme", Decimal("-45.1"))]


def rows(data, kind=HISTORY, country=None):
    data = data.encode() if isinstance(data, str) else data
    return [row.values for row in read(kind, data, country=country).rows]


def entries(data, country=None):
    return [
        (str(row["date"]), row["supplier"], row["amount"]) for row in rows(data, country=country)
    ]


def workbook(**tabs):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"default_date_format": "dd/mm/yyyy"}) as book:
        for name, cells in tabs.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(cells):
                sheet.write_row(number, 0, row)
    return data.getvalue()


@pytest.mark.parametrize(
    "saved",
    [
        PLAIN.encode("utf-8-sig"),
        PLAIN.encode("utf-16"),
        PLAIN.replace("\n", "\r").encode("cp1252"),
        PLAIN.replace(",", "\t"),
        PLAIN.replace("0\n", "0,a note with no heading\n"),
        PLAIN.replace("1234", "Â£1234").replace("45.1", "ï¿½45.1").replace("amount", "Net(œ)"),
        PLAIN.replace("amount", "Total,VAT %").replace("0\n", "0,20\n"),
        "Spend by supplier,,\nPrinted:,01/04/2026,\n\n" + PLAIN + ",,\nTotal,,1189.40\nPage 1\n",
        PLAIN + ",,1189.40\n",
        PLAIN + "2026-02-28,Total,1189.40\n",
        PLAIN.replace("2026-02", "Date,Supplier,Amount\n2026-02"),
        "sep=;\n"
        "Rechnungsdatum;Lieferant;Nettobetrag\n13.01.26;Müller;1.234,50 €\n3.2.26;Acme;45,10-",
        "Date de facture;Fournisseur;Montant HT\n"
        "13 janv. 2026;Müller;1 234,50\n3 février 2026;Acme;-45,10",
        "Factuurdatum|Leverancier|Bedrag excl. btw\n13-1-2026|Müller|1234,5\n3-2-2026|Acme|(45,10)",
        "Fecha;Proveedor;Base imponible\n13 de enero de 2026;Müller;1234,50\n3 feb 26;Acme;−45,10",
        'Paid,Payee,Net Amount (exc VAT)\n1/13/26 9:30 AM,Müller,"£1,234.50"\n2/3/26,Acme,45.10 CR',
        "When,Suplier Name,How much\n13-Jan-26,Müller,1234.50\n3rd Feb 2026,Acme,-£45.10",
        "Date,Name,Debit,Credit,Balance\n20260113,Müller,1234.50,,1\n20260203,Acme,,45.10,2",
        "Due Date,Date,Vendor,VAT,Gross\n"
        "2026-05-01,46035,Müller,246.90,1481.40\n,46056,Acme,,-45.10",
        "Type,Date,Name,Net\n"
        "PI,13/01/2026,Müller,1234.50\nPC,03/02/2026,Acme,45.10\nPP,04/02/2026,Acme,9",
        "*ContactName,*InvoiceDate,Total,*Quantity,*UnitAmount,Status\n"
        "Müller,13 Jan 2026,,10,123.45,Paid\n"
        "Acme,3 Feb 2026,,1,-45.10,Paid\nAcme,4 Feb 2026,,1,5,Voided",
        workbook(
            Notes=[["Read me"]],
            January=[
                ["Purchases"],
                [],
                ["Date", "Name", "Net"],
                [date(2026, 1, 13), "Müller", 1234.5],
            ],
            February=[
                ["Date", "Name", "Net"],
                [date(2026, 2, 3), "Acme", -45.1],
                ["Total", "", -45.1],
            ],
        ),
    ],
    ids=lambda saved: ascii(saved[:24]),
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(saved):
    assert entries(saved) == ENTRIES


@pytest.mark.parametrize(("country", "day"), [("GB", "2026-04-03"), ("US", "2026-03-04")])
def test_the_country_settles_a_date_that_the_column_does_not(country, day):
    assert entries("date,amount\n03/04/2026,1", country)[0][0] == day


def test_the_column_outweighs_the_country():
    assert entries("date,amount\n03/04/2026,1\n03/13/2026,1", "GB")[0][0] == "2026-03-04"


@pytest.mark.parametrize(
    ("row", "country", "topic", "answer", "value"),
    [
        ("03/04/2026;1", None, "date", "mdy", date(2026, 3, 4)),
        ("24-03-15;1", "SE", "date", "ymd", date(2024, 3, 15)),
        ("2026-01-01;1.234", None, "amount", ",", 1234),
        ("2026-01-01;1.234", "GB", "amount", ",", 1234),
    ],
)
def test_what_nothing_settles_is_asked_and_the_answer_is_used(row, country, topic, answer, value):
    source = open_file(HISTORY, f"date;amount\n{row}".encode())
    with pytest.raises(Unsettled, match="Row 2") as asked:
        read_mapped(source, source.recognised(), country=country)
    assert asked.value.topic == topic
    table = read_mapped(source, source.recognised({topic: answer}), country=country)
    assert table.rows[0].values[topic] == value


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (
            "Title\n\n" + PLAIN + "31/02/2026,Acme,1",
            "Row 6: “31/02/2026” is not a date. Nothing was",
        ),
        (PLAIN + "2026-03-01,Acme,about 5", "Row 4: “about 5” is not a number"),
        (PLAIN + "2026-03-01,Acme,", "Row 4: the net amount is missing"),
        (PLAIN + "2026-03-01,Acme,1,234.00", "Row 4 has more cells"),
        (PLAIN + "date,supplier,VAT\n2026-03-01,Acme,1.00", "Row 4 starts a table with other"),
        ("date,amount\n2026-01-01,1,50\n2026-01-02,2,50", "Row 2 has more cells"),
        (PLAIN + ",Acme,5.00", "Row 4: the date is missing"),
        (PLAIN + ",Total Gas Ltd,5.00", "Row 4: the date is missing"),
        (PLAIN + "2026-03-01;Acme;5.00", "Row 4"),
        (PLAIN.replace("Müller", '"Müller'), "Row 2: a quotation mark"),
        ("date,amount\n13/01/2026,1\n01/13/2026,1", "two ways. Row 2.*Row 3"),
        ("date;amount\n2026-01-01;1.50\n2026-01-01;1,50", "two ways"),
        ("date,supplier,VAT\n2026-01-01,Acme,1.00", "No column is known to hold the net amount"),
        ("date,amount\n", "no rows"),
        (" \n", "empty"),
        (b"%PDF-1.7", "not a CSV file"),
        (workbook(One=[["date"]])[:300], "damaged"),
    ],
    ids=lambda each: ascii(each[-24:]),
)
def test_a_bad_file_is_refused_with_its_cause(saved, message):
    with pytest.raises(Refused, match=message):
        rows(saved)


CELLS = st.sampled_from(
    [
        *("", "Date", "Amount", "Name", "Debit", "Credit", "Total", "Type", "Acme", '"', "(", "-"),
        *("2026-01-13", "1/2/26", "1.234", "5,00", "1.", ".", "1e99", "€", "²", "٣", "9" * 40),
    ]
)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.lists(st.lists(CELLS | st.text(max_size=3), max_size=4), max_size=5), st.sampled_from(",;")
)
def test_a_jumbled_file_is_refused_or_gives_whole_rows(grid, separator):
    for top in ([], [["Date", "Amount"]]):
        with suppress(Refused):
            for row in rows("\n".join(map(separator.join, top + grid)), country="GB"):
                assert isinstance(row["date"], date)
                assert row["amount"].is_finite()


def test_a_type_column_that_is_not_about_credits_changes_no_sign():
    saved = "Date,Type,Amount\n2026-01-01,C,5.00\n2026-01-01,R,6.00\n2026-01-01,CR,7.00"
    assert [row["amount"] for row in rows(saved)] == [5, 6, 7]


def test_a_report_in_sections_takes_the_supplier_from_above_its_rows():
    _, bill = rows(
        "Transaction List by Vendor\n\n,Date,Transaction Type,Num,Account,Split,Amount\nAcme\n"
        ",01/12/2026,Bill,6,Accounts Payable (A/P),Rent,5.00\n"
        ",01/13/2026,Bill,7,Accounts Payable (A/P),Rent,50.00\n"
        ",01/14/2026,Bill Payment (Check),8,Checking,Accounts Payable (A/P),-50.00\n"
        "Total for Acme,,,,,,0.00\n"
    )
    assert (bill["supplier"], bill["account"], bill["amount"]) == ("Acme", "Rent", 50)


def test_a_supplier_called_total_is_kept():
    assert len(rows(PLAIN + "2026-03-01,Total,60.00")) == 3


def test_a_currency_sign_is_the_currency():
    assert rows("date,amount\n2026-01-01,€5\n2026-01-01,$5")[0]["currency"] == "EUR"


def test_a_sheet_that_repeats_another_is_asked_about():
    head, one, two = ["Date", "Net"], [date(2026, 1, 1), 1], [date(2026, 1, 2), 2]
    source = open_file(HISTORY, workbook(All=[head, one, two], Some=[head, one]))
    with pytest.raises(Unsettled, match="repeat"):
        read_mapped(source, source.recognised(), country=None)
    assert len(read_mapped(source, source.recognised({"sheet": "All"}), country=None).rows) == 2


def test_a_supplier_merged_down_several_rows_holds_for_each():
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["Date", "2026-01-01", "2026-01-02"])
        sheet.write_column("B1", ["Net", 1, 2])
        sheet.write("C1", "Supplier")
        sheet.merge_range("C2:C3", "Acme")
    assert [row["supplier"] for row in rows(data.getvalue())] == ["Acme", "Acme"]


def test_a_file_with_no_headings_is_read_by_a_mapping():
    source = open_file(HISTORY, PLAIN.split("\n", 1)[1].encode())
    mapping = Mapping(source.recognised().columns | {"supplier": "Column 2"})
    table = read_mapped(source, mapping, country=None, to_store=True)
    assert [row.values["supplier"] for row in table.rows] == ["Müller", "Acme"]


def test_the_limits_are_named(monkeypatch):
    with pytest.raises(Refused, match="50 MB"):
        rows(bytes(sheets.FILE_BYTES + 1))
    monkeypatch.setattr(sheets, "MAX_ROWS", 1)
    with pytest.raises(Refused, match="limit of 1 rows"):
        rows(PLAIN)


def test_a_stray_cell_far_away_is_refused_before_the_grid_is_built():
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "date")
        sheet.write("XFD900000", "x")
    with pytest.raises(Refused, match="cells"):
        rows(data.getvalue())


@pytest.mark.parametrize(
    "saved",
    [
        "*Code,*Name,*Type,*Tax Code,Description\n0429,Rent,Expense,No VAT,The office",
        "Account List\nAccount #,Full name,Type,Detail type\n0429,Rent,Expense,Lease\nTOTAL",
        "Konto;Beschriftung;Kontoart\n0429;Rent;Expense",
    ],
)
def test_a_chart_of_accounts_reads_from_any_ledger(saved):
    (account,) = rows(saved, ACCOUNTS)
    assert (account["code"], account["name"], account["type"]) == ("0429", "Rent", "Expense")


BANK = Kind(
    name="bank",
    title="Bank",
    purpose="",
    columns=(
        common.DATE,
        Column("amount", "Amount", Type.MONEY, Need.REQUIRED, "amount", credit_sign=1),
        common.DEBIT,
        common.CREDIT,
    ),
    workings=(common.difference("amount", common.CREDIT, common.DEBIT),),
    template=(),
    store="",
    skips_undated=True,
)


@pytest.mark.parametrize(
    "saved",
    [
        "Date,Details,Amount\nPending,Tea,1.00\n2026-01-01,Rent,5.00 DR\n2026-01-02,Sale,7.00 CR",
        "Date,Paid out,Paid in\n2026-01-01,-5.00,\n2026-01-02,,7.00",
    ],
)
def test_a_kind_can_count_credits_as_money_in(saved):
    assert [row["amount"] for row in rows(saved, BANK)] == [-5, 7]


def test_a_kind_can_bring_its_own_reader():
    entry = Row("Entry 1", {"amount": 3})
    kind = replace(BANK, reader=lambda data: [entry] if data.startswith(b"OFX") else None)
    assert rows("OFXHEADER", kind) == [entry.values]
    assert rows("date,amount\n2026-01-01,4", kind)[0]["amount"] == 4


def test_preview_prints_json_lines_without_django(tmp_path):
    (tmp_path / "history.csv").write_text(PLAIN, encoding="utf-8")
    script = "import sys; sys.modules['django'] = None; from config.cli import main; main()"
    command = [sys.executable, "-c", script, "preview", "history", tmp_path / "history.csv"]
    first = subprocess.run(command, capture_output=True, check=True).stdout.splitlines()[0]
    assert json.loads(first).items() >= {"date": "2026-01-13", "amount": "1234.50"}.items()


@pytest.mark.skipif(not SHARED.exists(), reason="../shared/data/history is absent")
def test_published_spending_files_read_right():
    for case in map(json.loads, (SHARED / "truth.jsonl").read_text().splitlines()):
        found = rows((SHARED / case["file"]).read_bytes(), country=case["country"])
        assert len(found) == case["truth"]["rows"]
        assert sum(row["amount"] for row in found) == Decimal(case["truth"]["total"])
        assert str(min(row["date"] for row in found)) == case["truth"]["earliest_date"]
