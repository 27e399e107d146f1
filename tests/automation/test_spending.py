"""Bills for what the bank feed has already booked, and charges that have no bill."""

from decimal import Decimal

import pytest

from automation.models import OutboxEntry
from investigations.books import unpaid_bills
from investigations.models import StatementAccount
from investigations.statement_accounts import choose
from invoices.models import Account, Bill, Supplier
from tests.automation.making import ACME, entry_of, only, ready, remedy, sent, sync, work
from tests.investigations.banking import banked, judged
from tests.making import codes


def test_an_unpaid_bill_stops_on_equal_spending_that_names_its_supplier(
    books, business, owner, web
):
    books.spend(ACME, 24, date="2026-03-12")
    books.spend("Someone Else", 12)

    bill, other = sent(business, by=owner), sent(business, "1 saw at 10.00", by=owner)
    assert (bill.state, other.state) == ("publish_failed", "published")
    assert "for 24.00 GBP on 12 March 2026" in entry_of(bill).error

    remedy(web, bill, "same")
    assert (bill.state, len(books.held())) == ("published", 3)
    assert (bill.paid_with, entry_of(bill).booked.paid_with) == ("bank", "bank")
    assert [each.outstanding for each in unpaid_bills(business)] == [12]
    # That spending now has its bill, and so holds up no other.
    assert sent(business, "2 nuts at 10.00", by=owner, date=bill.date.replace(day=9)).state == (
        "published"
    )


@only("xero")
def test_an_unpaid_foreign_bill_stops_on_what_the_card_was_charged(books, business, owner):
    books.spend(ACME, 21)
    assert "for 21.00 GBP" in entry_of(sent(business, by=owner, currency="EUR")).error


@only("quickbooks", "odoo")
def test_spending_with_no_supplier_is_known_by_the_banks_wording(books, business, owner, web):
    books.spend(ACME, 24, date="2026-03-12")
    books.spend("Someone Else", 12)
    sync(web)
    assert "possible_duplicate" in codes(ready(business, by=owner))
    assert "possible_duplicate" not in codes(ready(business, "1 saw at 10.00", by=owner))


def test_a_banks_own_charge_reaches_the_ledger(books, business, owner, web):
    for day, wording in [("03-20", "MONTHLY SERVICE CHARGE"), ("04-20", "BANK CHARGES")]:
        line = banked(business, f"2026-{day},{wording},-8.00")
        choose(StatementAccount.objects.get(), Account.objects.get(name="Bank"), by=owner)
        assert judged(line, by=owner).cause == "bank_fee"
        work()
        sync(web)

    posted = [(x.state, x.error, x.differences) for x in OutboxEntry.objects.all()]
    assert posted == [("sent", "", [])] * 2
    held = [(x.total, x.owed, *map(str.lower, x.accounts)) for x in books.held()]
    assert held == [(8, 0, "bank fees")] * 2
    assert (Bill.objects.count(), Supplier.objects.count()) == (0, 0)


@only("quickbooks")
@pytest.mark.parametrize(("day", "rate"), [("03-20", Decimal("0.86")), ("01-20", None)])
def test_a_charge_in_another_currency_goes_only_at_a_rate(books, business, owner, day, rate):
    judged(banked(business, f"2026-{day},MONTHLY SERVICE CHARGE,-8.00 EUR"), by=owner)
    work()
    entry = OutboxEntry.objects.get()
    assert (entry.seen and entry.seen.exchange_rate) == rate
    assert ("Add an exchange rate for EUR" in entry.error) == (rate is None)
