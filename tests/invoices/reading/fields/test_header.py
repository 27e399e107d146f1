import pytest

from invoices.reading.values import Kind
from tests.invoices.reading.fields.typing_up import NOWHERE, SUMS, UK, US, an_invoice, read, typed

UNMARKED = "Invoice number: INV-2041\nInvoice date: 14 March 2025"
IN_DOLLARS = SUMS.replace(" 120.00", "$120.00")
IBAN = "GB82 WEST 1234 5698 7654 32"


def test_each_field_points_at_the_words_that_print_it():
    page = an_invoice(facts=f"{UNMARKED}\nDue date: 13 April 2025\nYour order: PO-7731")
    bill = read(page)
    for name, printed in {
        "supplier": "Kestrel Tools Ltd",
        "addressee": "Harbour Joinery Ltd",
        "number": "INV-2041",
        "po_number": "PO-7731",
        "due_date": "13 April 2025",
        "total": "120.00",
    }.items():
        box = bill.evidence[name].box
        inside = [
            word.text
            for word in page.words
            if box.left < (word.box.left + word.box.right) / 2 < box.right
            and box.top < (word.box.top + word.box.bottom) / 2 < box.bottom
        ]
        assert " ".join(inside) == bill.evidence[name].printed == printed


@pytest.mark.parametrize(
    ("head", "currency"),
    [
        (US, "USD"),
        ("Kestrel Tools Pty Ltd\n14 Quarry Street\nSydney NSW 2000", "AUD"),
        ("Kestrel Tools Inc.\n14 Quarry Street\nToronto, ON M5V 2K1", "CAD"),
    ],
)
def test_the_issuers_address_settles_a_dollar_sign(head, currency):
    bill = read(an_invoice(head=head, facts=UNMARKED, sums=IN_DOLLARS), country="NZ")
    assert (bill.currency, bill.sure) == (currency, True)


@pytest.mark.parametrize("head", [NOWHERE, UK])
def test_a_dollar_sign_that_no_address_settles_is_a_question(head):
    bill = read(an_invoice(head=head, facts=UNMARKED, sums=IN_DOLLARS), currency="AUD")
    assert any("confirms that it is in" in doubt for doubt in bill.doubts)


def test_the_business_that_received_a_bill_is_never_surely_its_supplier():
    bill = read(an_invoice(), name="KESTREL TOOLS LIMITED")
    assert not bill.sure


@pytest.mark.parametrize("printed", [IBAN, IBAN.replace(" ", ""), f"{IBAN} BIC WESTGB22"])
def test_an_iban_is_read_however_it_is_spaced(printed):
    assert read(an_invoice(foot=f"IBAN: {printed}")).iban == IBAN.replace(" ", "")


def test_an_iban_that_may_be_cut_short_is_a_doubt():
    assert not read(an_invoice(foot="IBAN: GB82 WEST 1234 5698\n7654 32")).sure


@pytest.mark.parametrize("sister", ["Harbour Joinery Holdings Ltd", "Harbour Joinery GmbH"])
@pytest.mark.parametrize("delivery", ["", "Deliver to:\nHarbour Joinery Ltd\n3 Dock Lane"])
def test_a_sister_company_is_not_read_as_the_business_itself(sister, delivery):
    page = an_invoice(to=f"{sister}\n3 Dock Lane\n\n{delivery}")
    assert read(page, name="Harbour Joinery Ltd").addressee == sister


@pytest.mark.parametrize(
    ("foot", "code"),
    [
        ("Sort code: 20-11-24   Account number: 55779911", "201124"),
        ("Account No 55779911\nRouting number 021000021", "021000021"),
        ("BSB: 062-000\nAccount: 5577 9911", "062000"),
    ],
)
def test_a_bank_code_is_read_with_the_account_beside_it(foot, code):
    bill = read(an_invoice(facts=f"{UNMARKED}\nAccount No: 100234", foot=foot))
    assert (bill.bank_code, bill.bank_account) == (code, "55779911")


@pytest.mark.parametrize(
    "wording",
    ["Reverse charge applies", "Steuerschuldnerschaft des Leistungsempfängers", "Btw verlegd"],
)
def test_reverse_charge_is_known_by_its_wording(wording):
    sums = f"{'Total':>45}{'100.00':>19}"
    assert read(an_invoice(sums=sums, foot=wording)).reverse_charge
    assert not read(an_invoice(sums=sums)).reverse_charge


@pytest.mark.parametrize(
    ("title", "kind"),
    [
        ("PRO FORMA INVOICE", "pro forma"),
        ("P R O F O R M A", "pro forma"),
        ("Statement of Account", "statement"),
        ("QUOTATION", "quote"),
        ("2. Mahnung", "reminder"),
        ("Bon de commande", "order"),
        ("Pakbon", "delivery note"),
    ],
)
def test_what_is_not_a_bill_never_becomes_one_though_it_quotes_an_invoice(title, kind):
    bill = read(an_invoice(title=title))
    assert (bill.kind, bill.other_kind, bill.sure) == (Kind.OTHER, kind, False)


@pytest.mark.parametrize("text", ["-", "Dear Sam,\nSee you on the site next week.\nAlex"])
def test_a_page_with_no_bill_on_it_is_not_a_bill(text):
    assert read(typed(text)).kind is Kind.OTHER


def test_a_brand_is_not_surely_the_supplier_while_another_company_is_named():
    foot = "Juniper Retail Ltd, 9 Mill Lane, York YO1 6AA\nVAT number GB 123 4567 89"
    bill = read(an_invoice(head="Kestrel\nwww.kestrel.co.uk", foot=foot))
    assert bill.supplier == "Juniper Retail Ltd" or not bill.sure


def test_a_self_billed_invoice_goes_to_a_reviewer():
    assert not read(an_invoice(foot="This is a self-billing invoice.")).sure


@pytest.mark.parametrize("sums", [SUMS, IN_DOLLARS])
def test_an_amount_converted_for_the_tax_office_does_not_settle_the_currency(sums):
    head = "Kestrel Tools Pty Ltd\n14 Quarry Street\nSydney NSW 2000"
    bill = read(an_invoice(head=head, facts=UNMARKED, sums=sums, foot="Tax in USD: 13.10"))
    assert not bill.sure
