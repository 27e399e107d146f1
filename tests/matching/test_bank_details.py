"""Documents that give several accounts, from the file to the block."""

import pytest
from reportlab.lib.utils import ImageReader

from autopilot import verdicts
from invoices.models import Bill
from matching.models import BankAccount
from tenants.refusals import Refusal
from tests.invoices.reading.papers import SIZE, a_pdf, a_picture, an_einvoice, draw, the_bill
from tests.invoices.reading.test_second_reading import a_hybrid
from tests.making import a_bill, a_document, coded, codes, edited, published, signed_in
from tests.matching.test_identity import NEW, OLD, confirm

SUPPLIER, THIRD = "Harbour Tools Ltd", "DE89370400440532013000"


def printing(*ibans):
    def step(canvas):
        for row, iban in enumerate(ibans):
            canvas.drawString(40, 45 - 16 * row, f"IBAN: {iban}")

    return step


def xml(*ibans):
    means = (
        "<PaymentMeans><PayeeFinancialAccount><ID>{}</ID></PayeeFinancialAccount></PaymentMeans>"
    )
    return an_einvoice(extra="".join(map(means.format, ibans)))


def two_banks(business, *lines):
    return a_bill(business, *lines, iban=OLD, other_accounts=((NEW, None, None),))


DOCUMENTS = {
    "only on the page of a hybrid": lambda: a_hybrid(xml(), a_pdf(draw, printing(NEW))),
    "second on the page of a hybrid": lambda: a_hybrid(xml(OLD), a_pdf(draw, printing(OLD, NEW))),
    "second on the page": lambda: a_pdf(draw, printing(OLD, NEW)),
    "second in the xml": lambda: xml(OLD, NEW),
}


@pytest.mark.parametrize("make", DOCUMENTS.values(), ids=DOCUMENTS)
def test_a_new_account_blocks_the_bill_wherever_it_stands(business, owner, make):
    published(a_bill(business, supplier=SUPPLIER, iban=OLD), by=owner)
    bill = a_document(business, make()).bills.get()
    assert bill.state == Bill.State.BLOCKED
    assert f"payment to IBAN {NEW}, and" in bill.review.decision.route.blocks[0].message


def test_a_hybrid_whose_page_may_be_misread_is_not_sure():
    assert not the_bill(a_hybrid(xml(), a_pdf(draw, printing(f"{NEW[:-1]} or so")))).sure


def test_a_second_account_that_is_not_what_the_page_shows_is_not_sure():
    shown = ImageReader(a_picture(a_pdf(draw, printing(OLD, NEW))))
    typed = printing(OLD, "GB29NWBK60161331926819")
    bill = the_bill(a_pdf(draw, typed, lambda canvas: canvas.drawImage(shown, 0, 0, *SIZE)))
    assert any("The IBAN was read as “GB29" in doubt for doubt in bill.doubts)


def test_all_the_accounts_on_a_first_bill_are_shown_and_then_trusted(business, owner, web):
    bill = two_banks(business)
    assert NEW in web.get(bill.get_absolute_url()).text
    published(bill, by=owner)
    assert "bank_details_changed" not in codes(two_banks(business, "1 saw at 9.00"))
    third = a_bill(business, "2 drills at 7.00", iban=OLD, other_accounts=((THIRD, None, None),))
    assert "bank_details_changed" in codes(third)


def test_choosing_the_second_account_of_a_first_bill_keeps_the_first(business, owner):
    published(two_banks(business), by=owner, iban=NEW)
    assert {each.iban for each in BankAccount.objects.all()} == {OLD, NEW}


def test_a_second_account_passes_once_two_people_have_confirmed_it(business, owner, reviewer):
    published(a_bill(business, iban=OLD), by=owner)
    bill = two_banks(business, "1 saw at 9.00")
    assert f"IBAN {NEW}" in signed_in(reviewer).get(bill.get_absolute_url()).text
    assert (confirm(bill, reviewer), confirm(bill, owner)) == ("blocked", "needs_review")
    assert sorted(each.iban for each in BankAccount.objects.all()) == [OLD, NEW]
    assert "bank_details_changed" not in codes(two_banks(business, "2 drills at 7.00"))


def test_whoever_clears_a_second_account_away_cannot_approve(business, owner, reviewer):
    published(a_bill(business, iban=OLD), by=owner)
    bill = edited(two_banks(business, "1 saw at 9.00"), by=owner, iban=NEW)
    assert bill.state == Bill.State.BLOCKED
    with pytest.raises(Refusal, match="someone else must approve"):
        verdicts.approve(bill=coded(bill, by=owner, iban=""), revision=None, reviewer=owner)
