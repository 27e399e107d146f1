"""Which account in the books a statement's payments are posted from."""

import pytest

from automation.models import OutboxEntry
from investigations.payments import to_post
from invoices.models import Account
from tests.investigations.banking import banked, imported, judged, owing
from tests.making import a_business, run_jobs

API = "/api/v1/businesses/cafe/statement-accounts/"
NAMED = "date,description,amount,account no"


@pytest.fixture
def bank(business):
    owing(business, "2026-03-02,Acme Ltd,INV-1001,100.00", "2026-03-03,Bolt Ltd,B-2002,55.00")
    return Account.objects.create(business=business, name="Bank", kind="bank")


@pytest.fixture
def card(business):
    return Account.objects.create(business=business, name="Card", kind="bank")


def paid_from():
    return {x.paying.amount: str(x.paying.account) for x in OutboxEntry.objects.all()}


def post(web):
    web.post("/b/cafe/payments/post/")
    run_jobs()


def test_one_statement_account_and_one_bank_account_need_no_answer(business, bank, web):
    banked(business, "2026-03-20,ACME INV-1001,-100.00")
    banked(business, "2026-04-20,BOLT B-2002,-55.00")
    post(web)
    assert paid_from() == {100: "Bank", 55: "Bank"}


def test_each_account_is_asked_about_once_and_its_payments_wait(business, bank, card, web, api):
    rows = "2026-03-20,ACME INV-1001,-100.00,1111", "2026-03-21,BOLT B-2002,-55.00,2222"
    imported(business, "bank", *rows, headings=NAMED)
    post(web)
    assert (paid_from(), to_post(business).count()) == ({}, 2)
    assert "2 payments cannot be posted" in web.get("/b/cafe/payments/").text

    first, second = api.get(API).json()["results"]
    assert (first["name"], first["account"]) == ("1111", None)
    web.post(f"/b/cafe/payments/accounts/{first['id']}/", {"account": bank.pk})
    post(web)
    assert paid_from() == {100: "Bank"}

    assert api.patch(f"{API}{second['id']}/", {"account": card.pk}).json()["account"] == card.pk
    owing(business, "2026-04-03,Bolt Ltd,B-2003,66.00")
    imported(business, "bank", "2026-04-21,BOLT B-2003,-66.00,2222", headings=NAMED)
    post(web)
    assert paid_from() == {100: "Bank", 55: "Card", 66: "Card"}
    assert "2222" in web.get("/b/cafe/payments/accounts/").text


def test_files_that_name_no_account_are_told_apart_by_their_columns(business, bank, web):
    banked(business, "2026-03-20,ACME INV-1001,-100.00")
    imported(business, "bank", "2026-03-21,-55.00,BOLT B-2002", headings="Date,Amount,Details")
    post(web)
    assert (paid_from(), to_post(business).count()) == ({}, 2)


def test_a_confirmed_payment_goes_once_its_account_is_known(business, bank, card, owner, api):
    line = banked(business, "2026-03-20,MONTHLY SERVICE CHARGE,-8.00")
    judged(line, by=owner)
    assert (paid_from(), list(to_post(business))) == ({}, [line])

    api.patch(f"{API}{line.statement_account_id}/", {"account": card.pk})
    run_jobs()
    assert paid_from() == {8: "Card"}


def test_only_a_live_bank_account_of_this_business_will_do(business, bank, card, api, web):
    line = banked(business, "2026-03-20,ACME INV-1001,-100.00")
    route = f"{API}{line.statement_account_id}/"
    api.patch(route, {"account": card.pk})
    Account.objects.filter(pk=card.pk).update(archived=True)
    theirs = Account.objects.create(business=a_business("shop"), name="Bank", kind="bank")

    for wrong in (card, theirs, Account.objects.get(code="310")):
        assert api.patch(route, {"account": wrong.pk}).status_code == 422
    post(web)
    assert paid_from() == {}
