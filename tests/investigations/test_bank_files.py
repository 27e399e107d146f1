import json
from decimal import Decimal
from pathlib import Path

import pytest

from investigations.statements.balances import imbalances
from investigations.statements.bank import BANK
from invoices.tables.refusals import Refused, Unsettled
from invoices.tables.table import read

SHARED = Path(__file__).parents[3] / "shared/data/bank"

MT940 = """\
:20:1
:25:DE02/123
:28C:1/1
:60F:C260227EUR100,
:61:2602300302DR10,5N005NONREF
:86:105?00LASTSCHRIFT?20SVWZ+Rechnung 47?2111?32Acme Gm
bH
:61:260302RC4,00NTRFREF-9//BANK
:61:260303C1,
:62F:C260303EUR86,50
-"""
CAMT = """<Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.053.001.08"><BkToCstmrStmt><Stmt>
<Bal><Tp><CdOrPrtry><Cd>OPBD</Cd></CdOrPrtry></Tp><Amt>0</Amt><CdtDbtInd>CRDT</CdtDbtInd></Bal>
<Bal><Tp><CdOrPrtry><Cd>CLBD</Cd></CdOrPrtry></Tp><Amt>31</Amt><CdtDbtInd>DBIT</CdtDbtInd></Bal>
<Ntry><Amt Ccy="EUR">30.00</Amt><CdtDbtInd>DBIT</CdtDbtInd>
<BookgDt><DtTm>2026-03-02T10:00:00</DtTm></BookgDt><ValDt><Dt>2026-03-01</Dt></ValDt><NtryDtls>
<TxDtls><RltdPties><Cdtr><Pty><Nm>Acme</Nm></Pty></Cdtr></RltdPties>
<RmtInf><Ustrd>A-1</Ustrd></RmtInf></TxDtls><TxDtls><RmtInf><Ustrd>A-2</Ustrd></RmtInf></TxDtls>
</NtryDtls></Ntry>
<Ntry><Amt Ccy="EUR">5</Amt><CdtDbtInd>DBIT</CdtDbtInd><Sts><Cd>PDNG</Cd></Sts></Ntry>
</Stmt></BkToCstmrStmt></Document>"""
BAI2 = """\
01,1,2,260303,0800,1,,,2/
02,2,1,1,260302,,USD,2/
03,555,,010,1000,,,015,-1400,,/
16,475,2500,S,0,2500,0,B1,1042,ACME, INC 12/16, 9
88,INV 7/
16,165,100,D,1,0,100,,,INTEREST/
16,890,,,,,A MESSAGE/
49,0,5/
98,0,1,7/
99,0,1,9/"""
OFX = """OFXHEADER:100\n\n<OFX><CURDEF>GBP<BANKTRANLIST>
<STMTTRN><TRNTYPE>DEBIT<DTPOSTED>20260302120000[-5:EST]<TRNAMT>-1.234,50<NAME>B &amp; Q<MEMO>
<STMTTRN><DTPOSTED>20260303</DTPOSTED><TRNAMT>+2</TRNAMT><MEMO><![CDATA[A <b> c]]></MEMO></STMTTRN>
</BANKTRANLIST></OFX>"""


def lines(text, country="GB", encoding="utf-8"):
    rows = read(BANK, text.encode(encoding), country=country).rows
    return [(str(e["date"]), e["description"], str(e["amount"])) for _, e in rows]


def amounts(text):
    return [Decimal(amount) for _, _, amount in lines(text)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_mt940_takes_the_value_date_and_a_reversed_credit_as_money_out(encoding):
    assert lines(MT940.replace("\n", "\r\n"), encoding=encoding) == [
        ("2026-02-28", "Acme GmbH Rechnung 4711", "-10.5"),
        ("2026-03-02", None, "-4.00"),
        ("2026-03-03", None, "1"),
    ]


def test_camt_gives_a_row_for_each_booked_entry_on_its_booking_date():
    assert lines(CAMT) == [("2026-03-02", "Acme A-1 A-2", "-30.00")]


def test_bai2_takes_the_as_of_date_and_steps_over_availability():
    assert lines(BAI2) == [
        ("2026-03-02", "ACME INC 12/16 9 INV 7", "-25.00"),
        ("2026-03-02", "INTEREST", "1.00"),
    ]


def test_ofx_is_read_whether_or_not_its_tags_close():
    assert lines(OFX) == [("2026-03-02", "B & Q", "-1234.50"), ("2026-03-03", "A <b> c", "2")]


@pytest.mark.parametrize(("text", "gaps"), [(MT940, 0), (BAI2, 0), (CAMT, 1)])
def test_a_statements_own_balances_are_checked(text, gaps):
    assert len(imbalances(read(BANK, text.encode()).rows)) == gaps


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (OFX[:150], "cut short"),
        (BAI2[:110], "cut short"),
        (CAMT[:400], "cut short"),
        (MT940[:130], "cut short"),
        (OFX.replace("+2", "two"), "Transaction 2: the amount"),
        (MT940.replace("260302RC", "261302RC"), "Entry 2: the date"),
    ],
)
def test_a_damaged_file_is_refused_with_the_place(text, message):
    with pytest.raises(Refused, match=message):
        lines(text)


@pytest.mark.parametrize(
    "text",
    [
        "Date,Details,Paid out,Paid in\n13/03/2026,A,10.00,\n14/03/2026,B,,4.00",
        "Date,Details,Debit Amount,Credit Amount\n13/03/2026,A,-10.00,0\n14/03/2026,B,0,4.00",
        "Datum;Naam / Omschrijving;Af Bij;Bedrag (EUR)\n20260313;A;Af;10,00\n20260314;B;Bij;4,00",
        "Date,Payee,Amount,Transaction Type\n3/13/2026,A,10.00,debit\n3/14/2026,B,4.00,credit",
        "Date,Details,Amount\n13/03/2026,A,10.00\n14/03/2026,B,4.00 CR",
        "Date,Details,Amount,\n13/03/2026,A,10.00,\n14/03/2026,B,4.00,CR",
        "Date,Details,Amount\n13/03/2026,A,10.00\n14/03/2026,PAYMENT - THANK YOU,-4.00",
        "13.03.2026;Acme;14.03.2026;-10,00;EUR\n14.03.2026;Birch;15.03.2026;4,00;EUR",
        "13/03/2026,-10.00,Acme,90.00\n14/03/2026,4.00,Birch,94.00",
        "13/03/2026,Acme,10.00,,90.00\n14/03/2026,Birch,,4.00,94.00",
        "Date,Details,Amount,State\nPending,C,-1,\n13/03/2026,A,-10,\n14/03/2026,B,4,\n"
        "15/03/2026,D,-2,Declined",
        "Date,Details,Amount,Balance\n12/03/2026,Opening balance,,100\n13/03/2026,A,-10,90\n"
        "14/03/2026,B,4,94",
        "Date,Details,Amount,Balance\n13/03/2026,A,-10,90\n14/03/2026,B,4,Not available",
        "Buchung;Valuta;Text;Betrag\n13.03.26;14.03.26;A;-10,00\n14.03.26;15.03.26;B;4,00",
        "Date,Details,Amount,Debit,Credit\n13/03/2026,A,10.00,10.00,\n14/03/2026,B,4.00,,4.00",
        "Date,Details,Amount,Via\n13/03/2026,A,-10,Credit\n14/03/2026,B,4,Credit",
        "1\t20260313\t100,00\t90,00\t-10,00\tAcme\n1\t20260314\t90,00\t94,00\t4,00\tBirch",
    ],
)
def test_money_out_is_negative_however_a_table_shows_it(text):
    assert amounts(text) == [-10, 4]


def test_a_falling_balance_shows_that_unsigned_amounts_are_money_out():
    text = "Date,Details,Amount,Balance\n13/03/2026,A,10.00,90.00\n14/03/2026,B,4.00,86.00"
    assert amounts(text) == [-10, -4]


def test_amounts_with_nothing_to_show_their_direction_are_asked_about():
    with pytest.raises(Unsettled, match="money in or all money out"):
        lines("Date,Details,Amount\n13/03/2026,A,10.00\n14/03/2026,B,4.00")


def test_a_cards_statement_that_is_mostly_positive_is_asked_about():
    rows = "".join(f"\n13/03/2026,A,J SMITH,{each}" for each in ("10.00", "3.00", "-4.00"))
    with pytest.raises(Unsettled, match="card"):
        lines(f"Date,Description,Card Member,Amount{rows}")


@pytest.mark.skipif(not SHARED.exists(), reason="The shared bank files are not here.")
def test_real_banks_files_are_read_right():
    for case in map(json.loads, (SHARED / "truth.jsonl").read_text().splitlines()):
        data = (SHARED / case["file"]).read_bytes()
        rows = [each.values for each in read(BANK, data, country=case.get("country")).rows]
        assert len(rows) == case["truth"]["rows"], case["file"]
        assert sum(each["amount"] for each in rows) == Decimal(case["truth"]["total"])
        assert str(min(each["date"] for each in rows)) == case["truth"]["earliest_date"]
