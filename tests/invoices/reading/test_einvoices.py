import json
import re
from decimal import Decimal
from pathlib import Path

import pytest

from invoices.reading.values import Kind, Unreadable
from tests.invoices.reading.papers import KEY_VALUES, an_einvoice, key_values, the_bill

PUBLIC = Path("../shared/data/einvoices")


def test_the_tax_is_the_one_in_the_invoices_own_currency():
    bill = the_bill(an_einvoice())
    assert (bill.net, bill.tax, bill.total) == (150, 30, 180)
    assert [(line.quantity, line.unit, line.net) for line in bill.lines] == [
        (10, "each", 50),
        (4, "each", 100),
    ]


def test_an_invoice_with_a_negative_total_is_a_credit_note_whose_signs_all_flip():
    discount = """<AllowanceCharge><ChargeIndicator>true</ChargeIndicator><Amount>10.00</Amount>
    </AllowanceCharge>"""
    bill = the_bill(an_einvoice(sign="-", extra=discount).replace(b"-100.00", b"-110.00"))
    assert (bill.kind, bill.total, bill.sure) == (Kind.CREDIT_NOTE, 180, True)
    assert [each.net for each in (*bill.lines, *bill.charges)] == [50, 110, -10]


def test_a_price_for_a_hundred_becomes_a_price_for_one():
    xml = an_einvoice().replace(
        b"5.00</PriceAmount>", b"5.00</PriceAmount><BaseQuantity>100</BaseQuantity>"
    )
    assert the_bill(xml).lines[0].unit_price == Decimal("0.05")


def test_an_invoice_in_a_peppol_envelope_is_read():
    xml = b"<StandardBusinessDocument><Header/>%s</StandardBusinessDocument>" % an_einvoice()
    assert key_values(the_bill(xml)) == KEY_VALUES


def test_a_pro_forma_and_an_order_are_not_bills():
    files = an_einvoice(kind="325"), re.sub(rb"(</?)Invoice\b", rb"\1Order", an_einvoice())
    assert [(bill.kind, bill.other_kind, bill.sure) for bill in map(the_bill, files)] == [
        (Kind.OTHER, "pro forma", False),
        (Kind.OTHER, "order", False),
    ]


def test_an_einvoice_that_does_not_add_up_is_not_sure():
    assert not the_bill(an_einvoice(total="181.00")).sure


def taxed(tax, *, rate):
    band = f"""<TaxSubtotal><TaxableAmount>150.00</TaxableAmount><TaxAmount>{tax}</TaxAmount>
    <TaxCategory><Percent>{rate}</Percent></TaxCategory></TaxSubtotal>"""
    return an_einvoice().replace(b"30.00</TaxAmount>", b"30.00</TaxAmount>" + band.encode())


A_TEST = b"""<CrossIndustryInvoice><ExchangedDocument><ID>1</ID></ExchangedDocument>
<ExchangedDocumentContext><TestIndicator><Indicator>true</Indicator></TestIndicator>
</ExchangedDocumentContext></CrossIndustryInvoice>"""
DOUBTFUL = {
    "asks for 680.00": an_einvoice(due="680.00"),
    "asks for 1.00": an_einvoice(due="1.00"),
    "at each rate does not add up": taxed("7.50", rate=5),
    "is not 5% of 150.00": taxed("30.00", rate=5),
    "self-billed": an_einvoice(kind="389"),
    "corrects an earlier one": an_einvoice(kind="384"),
    "type, 130,": an_einvoice(kind="130"),
    "marked as a test": A_TEST,
    "follows INV-9": an_einvoice(
        extra="<BillingReference><InvoiceDocumentReference><ID>INV-9</ID>"
        "</InvoiceDocumentReference></BillingReference>"
    ),
    "15.00 withheld": an_einvoice(
        extra="<WithholdingTaxTotal><TaxAmount>15.00</TaxAmount></WithholdingTaxTotal>"
    ),
}


@pytest.mark.parametrize("doubt", DOUBTFUL)
def test_an_einvoice_that_is_not_a_plain_debt_of_its_total_is_not_sure(doubt):
    bill = the_bill(DOUBTFUL[doubt])
    assert not bill.sure
    assert doubt in bill.doubts[-1]


def test_a_deposit_and_cash_rounding_leave_an_einvoices_total_alone_and_sure():
    files = an_einvoice(paid="79.60", due="100.00"), taxed("30.00", rate=20)
    assert [(bill.total, bill.sure) for bill in map(the_bill, files)] == [(180, True)] * 2


@pytest.mark.parametrize("total", ["NaN", "1e9", "180,00"])
def test_an_amount_that_is_not_a_plain_decimal_is_named(total):
    with pytest.raises(Unreadable, match=f"“{total}” as an amount"):
        the_bill(an_einvoice(total=total))


def test_xml_neither_fetches_nor_expands_entities(tmp_path):
    (secret := tmp_path / "secret").write_text("a secret")
    for entity in (f'SYSTEM "{secret.as_uri()}"', '"a secret"'):
        xml = f"<!DOCTYPE Invoice [<!ENTITY name {entity}>]>".encode() + an_einvoice(
            supplier="&name;"
        )
        with pytest.raises(Unreadable, match="DOCTYPE"):
            the_bill(xml)


def test_a_bill_of_more_than_two_thousand_lines_is_refused():
    with pytest.raises(Unreadable, match="2,001 lines"):
        the_bill(an_einvoice(extra="<InvoiceLine/>" * 1999))


@pytest.mark.skipif(not PUBLIC.exists(), reason="The public e-invoices are not beside the checkout")
def test_every_public_einvoice_reads_exactly():
    for case in map(json.loads, (PUBLIC / "truth.jsonl").read_text().splitlines()):
        bill, truth = the_bill((PUBLIC / case["file"]).read_bytes(), quick=True), case["truth"]
        for name in truth.keys() & {"supplier", "number", "date", "due_date", "currency"}:
            assert str(getattr(bill, name)) == truth[name], case["file"]
        for name in truth.keys() & {"net", "tax", "total"}:
            assert abs(getattr(bill, name)) == abs(Decimal(truth[name])), case["file"]
