import datetime as dt
from decimal import Decimal

import pytest
from django.core.files.base import ContentFile

from automation.models import OutboxEntry
from autopilot import verdicts as bill_verdicts
from investigations import payments, verdicts
from investigations.books import unpaid_bills
from investigations.models import BankLine, PaymentException, PaymentSettings, Verdict
from investigations.reconciliation import change_settings
from investigations.reconciling.values import Cause
from invoices.models import Bill, ExchangeRate, Payment
from invoices.notes import write_note
from tenants.businesses import erase_business
from tenants.refusals import Conflict, Refusal
from tests.investigations.banking import banked, imported, judged, owing, settled_by
from tests.investigations.test_bank_files import CAMT
from tests.making import a_bill, a_business, run_jobs

ACME = "2026-03-02,Acme Supplies Ltd,INV-1001,1234.56"
HISTORY = "date,supplier,reference,amount,tax_code"


def test_a_bank_file_sent_to_the_api_is_reconciled_and_investigated(business, api):
    owing(business, ACME, "2026-03-03,Birch Timber,BT-77,800.00")
    file = b"""date,description,amount
2026-03-20,ACME SUPPLIES INV-1001,-1234.56
2026-03-21,BIRCH TIMBER BT-77,-400.00
2026-03-22,ZZ TOP CARS,-17.31
2026-03-23,TAKINGS,950.00"""
    sent = {"file": ContentFile(file, "bank.csv")}
    assert api.post("/api/v1/businesses/cafe/imports/bank/", sent, "multipart").status_code == 202
    run_jobs()

    part, unknown = api.get("/api/v1/businesses/cafe/exceptions/").json()["results"]
    assert (part["description"], part["amount"]) == ("BIRCH TIMBER BT-77", "-400.00")
    assert part["cause"] == part["hypotheses"][0]["cause"] == "partial_payment"
    assert part["hypotheses"][0]["evidence"] == [f"bill:{Bill.objects.get(number='BT-77').pk}"]
    assert (unknown["cause"], unknown["hypotheses"]) == ("unknown", [])
    lines = api.get("/api/v1/businesses/cafe/bank-lines/").json()["results"]
    assert [each["state"] for each in lines] == ["matched", "exception", "exception", "money_in"]
    assert lines[0]["allocations"][0]["amount"] == "1234.56"


def test_overlapping_files_add_nothing_twice_and_keep_real_twins(business):
    fare = "2026-03-02,TFL TRAVEL,-2.80"
    banked(business, fare, fare)
    banked(business, fare, fare, fare, "2026-03-03,TFL TRAVEL,-2.80")
    assert BankLine.objects.count() == 4


def test_the_same_lines_in_another_format_are_not_added_again(business):
    banked(business, "2026-03-02,ACME SUPPLIES INV-1001,-10.00")
    ofx = """<OFX><ACCTID>1<BANKTRANLIST>
        <STMTTRN><DTPOSTED>20260302<TRNAMT>-10.00<NAME>ACME SUPPLIES</STMTTRN>
        <STMTTRN><DTPOSTED>20260302<TRNAMT>-10.00<NAME>ACME SUPPLIES</STMTTRN></BANKTRANLIST>"""
    assert imported(business, "bank", ofx.encode()).added == 1


@pytest.mark.parametrize(("name", "added"), [("ACME SUPPLIES", 0), ("CARD PAYMENT TO BIRCH", 1)])
def test_a_line_in_another_format_is_known_by_its_payee(business, name, added):
    banked(business, "2026-03-02,CARD PAYMENT TO ACME SUPP ON 01 MAR,-10.00")
    ofx = f"<OFX><ACCTID>1<STMTTRN><DTPOSTED>20260302<TRNAMT>-10.00<NAME>{name}</STMTTRN></OFX>"
    assert imported(business, "bank", ofx.encode()).added == added


def test_a_statement_that_does_not_balance_is_imported_and_flagged(business, web):
    rows = ("2026-03-01,A,-10.00,90.00", "2026-03-02,B,-10.00,70.00")
    table = imported(business, "bank", *rows, headings="date,description,amount,balance")
    assert table.added == 2
    assert "lead to 80.00, and it says 70.00" in table.warning
    assert "does not balance" in web.get("/b/cafe/payments/").text


def test_a_sign_is_asked_about_once(business, web):
    data = b"Date,Details,Amount\n2026-03-02,ACME,10.00\n"
    page = web.post("/b/cafe/imports/bank/upload/", {"file": ContentFile(data, "a.csv")}).url
    assert "Amounts without a minus" in web.get(page).text
    columns = {"column-date": "Date", "column-description": "Details", "column-amount": "Amount"}
    web.post(f"{page}confirm/", columns | {"answer-sign": "out"})
    run_jobs()
    imported(business, "bank", "2026-04-02,ACME,20.00", headings="Date,Details,Amount")
    assert sorted(BankLine.objects.values_list("amount", flat=True)) == [-20, -10]


@pytest.mark.parametrize(
    ("tax_code", "paid", "state"),
    [("S", "120.00", "matched"), ("S", "105.00", "exception"), ("", "105.00", "matched")],
)
def test_history_is_owed_with_its_tax_or_else_at_any_of_the_rates(business, tax_code, paid, state):
    imported(business, "history", f"2026-03-02,Acme,A-100,100.00,{tax_code}", headings=HISTORY)
    assert banked(business, f"2026-03-20,ACME A-100,-{paid}").state == state
    assert bool(unpaid_bills(business)) == (state == "exception")


def paid_in_the_ledger(number, date, amount):
    bill = Bill.objects.get(number=number)
    details = {"business": bill.business, "amount": Decimal(amount)}
    payment = Payment.objects.create(
        supplier=bill.supplier, ledger_id=number, date=date, currency="GBP", **details
    )
    payment.allocations.create(bill=bill, **details)
    return payment


def test_a_line_that_fits_an_old_payment_and_an_open_bill_is_left_to_a_person(business, owner):
    owing(business, "2026-01-20,Acme,A-101,900.00", "2026-02-20,Acme,A-102,900.00")
    paid_in_the_ledger("A-101", "2026-02-01", "900.00")
    line = banked(business, "2026-03-01,ACME,-900.00")
    causes = line.exception.hypotheses.values_list("cause", flat=True)
    assert list(causes)[:2] == ["missing_reference", "timing"]
    judged(line, by=owner)
    assert settled_by(line) == {"A-102": "900.00"}


def test_a_round_sum_to_a_stranger_is_a_ledgers_payment_only_if_a_person_says(business, web):
    owing(business, "2026-01-20,Acme,A-101,900.00")
    payment = paid_in_the_ledger("A-101", "2026-02-01", "900.00")
    line = banked(business, "2026-02-02,J SMITH,-900.00")
    assert line.state == "exception"
    assert "A-101" in web.get(line.get_absolute_url()).text
    said = {"kind": "correct", "cause": "missing_reference", "number": "A-101"}
    web.post(f"{line.get_absolute_url()}verdict/", said)
    assert BankLine.objects.get().payment == Payment.objects.get() == payment


def test_a_cheque_that_is_slow_to_clear_is_not_paid_a_second_time(business, owner):
    owing(business, ACME)
    payment = paid_in_the_ledger("INV-1001", "2026-03-18", "1234.56")
    first, second = (banked(business, f"2026-05-0{n},ACME INV-1001,-1234.56") for n in (1, 2))
    verdicts.judge(exception_id=first.exception.pk, kind=Verdict.Kind.CONFIRM, by=owner)
    with pytest.raises(Conflict, match="books have changed"):
        judged(second, by=owner)
    run_jobs()
    assert BankLine.objects.get(pk=first.pk).payment == Payment.objects.get() == payment
    assert PaymentException.objects.get(line=second).cause == "duplicate_payment"
    assert not OutboxEntry.objects.exists()


def test_a_payment_in_both_the_ledger_and_a_statement_counts_once(business):
    owing(business, ACME)
    paid_in_the_ledger("INV-1001", "2026-03-18", "1234.56")
    line = banked(business, "2026-03-20,ACME SUPPLIES,-1234.56")
    assert line.payment == Payment.objects.get()
    again = banked(business, "2026-03-21,ACME SUPPLIES,-1234.56")
    assert again.exception.cause == "duplicate_payment"


def test_lines_from_before_the_history_stay_out_of_the_queue(business):
    imported(business, "history", "2026-03-02,Acme,A-100,100.00,S", headings=HISTORY)
    assert banked(business, "2026-02-10,ACME A-17,-55.00").state == "before_start"
    assert not PaymentException.objects.exists()


def test_bills_before_the_start_date_count_as_paid_unless_they_are_listed(business, owner):
    rows = ("2026-01-05,Acme,A-100,100.00,Z", "2026-01-06,Acme,A-101,200.00,Z")
    imported(business, "history", *rows, headings=HISTORY)
    change_settings(PaymentSettings(business=business, start_date=dt.date(2026, 2, 1)), by=owner)
    owing(business, "2026-01-06,Acme,A-101,150.00")
    assert [(each.number, each.outstanding) for each in unpaid_bills(business)] == [("A-101", 150)]


def test_what_was_unpaid_on_a_day_leaves_out_later_payments(business):
    owing(business, ACME)
    banked(business, "2026-04-02,ACME INV-1001,-1234.56")
    assert unpaid_bills(business) == []
    assert len(unpaid_bills(business, on=dt.date(2026, 3, 31))) == 1


def test_an_exception_closes_when_its_bill_arrives_and_reopens_if_that_is_rejected(business, owner):
    line = banked(business, "2026-03-20,ACME SUPPLIES INV-9,-24.00")
    bill = a_bill(business, number="INV-9")
    assert settled_by(line) == {"INV-9": "24.00"}
    assert not PaymentException.objects.unresolved().exists()
    bill_verdicts.reject(bill=bill, revision=bill.revision, reviewer=owner, note="Not ours")
    run_jobs()
    assert settled_by(line) == {}
    assert PaymentException.objects.get().state == "open"


def test_a_new_note_has_the_line_investigated_again(business, owner):
    owing(business, ACME)
    line = banked(business, "2026-03-20,ACME INV-1001,-1011.11")
    assert line.exception.cause == "partial_payment"
    write_note(on=Bill.objects.get(), text="Three boxes came damaged.", by=owner)
    run_jobs()
    assert PaymentException.objects.get().cause == "dispute"


def test_a_link_that_a_person_undid_is_not_made_again(business, owner):
    owing(business, ACME)
    line = banked(business, "2026-03-20,ACME INV-1001,-1234.56")
    payments.unmatch(line_id=line.pk, by=owner)
    run_jobs()
    assert settled_by(line) == {}
    assert line.state == "exception"


def test_a_matched_payment_is_posted_only_when_a_person_says(business, web):
    owing(business, ACME)
    banked(business, "2026-03-20,ACME INV-1001,-1234.56")
    assert (payments.to_post(business).count(), OutboxEntry.objects.count()) == (1, 0)
    web.post("/b/cafe/payments/post/")
    run_jobs()
    assert (payments.to_post(business).count(), OutboxEntry.objects.count()) == (0, 1)


def test_a_bill_that_came_already_paid_is_matched_and_not_posted_again(business):
    owing(business, ACME)
    Bill.objects.update(paid_with="card", paid=Decimal("1234.56"))
    assert banked(business, "2026-03-03,ACME SUPPLIES,-1234.56").state == "matched"
    assert not payments.to_post(business).exists()


def test_a_foreign_bill_is_weighed_at_the_rate_on_file(business, owner):
    imported(business, "unpaid", "2026-03-02,Acme,A-100,1000.00,EUR")
    rate = {"currency": "EUR", "date": dt.date(2026, 3, 1), "rate": Decimal("0.86")}
    ExchangeRate.objects.create(business=business, source="ECB", **rate)
    line = banked(business, "2026-03-20,ACME,-871.40")
    assert judged(line, by=owner).cause == "fx_rounding"
    assert (settled_by(line), line.exchange_difference) == ({"A-100": "1000.00"}, Decimal("11.40"))


def test_another_businesses_bills_neither_match_nor_explain_a_line(business):
    owing(a_business("other"), ACME)
    line = banked(business, "2026-03-20,ACME SUPPLIES,-1234.56")
    assert line.exception.cause == "unknown"


def test_a_business_with_payments_can_be_erased(business, owner):
    owing(business, ACME)
    judged(banked(business, "2026-03-20,ACME INV-1001,-600.00"), by=owner)
    erase_business(business, by=owner)
    assert not BankLine._base_manager.exists()


def test_nothing_paid_before_the_start_comes_off_what_was_listed_as_unpaid(business, owner):
    change_settings(PaymentSettings(business=business, start_date=dt.date(2026, 3, 1)), by=owner)
    owing(business, "2026-02-01,Acme,A-101,900.00", "2026-01-10,Birch,B-7,150.00")
    paid_in_the_ledger("B-7", "2026-02-01", "50.00")
    assert banked(business, "2026-02-05,ACME,-900.00").state == "before_start"
    assert [each.outstanding for each in unpaid_bills(business)] == [150, 900]


def test_a_part_payment_of_a_foreign_bill_leaves_the_rest_owed(business, owner):
    imported(business, "unpaid", "2026-03-02,Acme,A-100,1000.00,EUR")
    line = banked(business, "2026-03-20,ACME,-430.00")
    part = {"cause": Cause.PARTIAL_PAYMENT, "bill_ids": [Bill.objects.get().pk], "by": owner}
    with pytest.raises(Refusal, match="no rate for EUR"):
        judged(line, "correct", **part)
    Bill.objects.update(exchange_rate=Decimal("0.86"))
    judged(line, "correct", **part)
    assert (settled_by(line), line.exchange_difference) == ({"A-100": "500.00"}, 0)


@pytest.mark.parametrize(
    ("account", "added"),
    [("DE89370400440532013000", 0), ("37040044/532013000EUR", 0), ("37040044/532013001", 1)],
)
def test_camt_and_mt940_of_one_account_add_a_line_once(business, account, added):
    iban = "<Acct><Id><IBAN>DE89370400440532013000</IBAN></Id></Acct>"
    imported(business, "bank", CAMT.replace("<Stmt>", f"<Stmt>{iban}").encode())
    mt940 = f":20:1\n:25:{account}\n:61:2603010302D30,NTRFNONREF\n:86:SEPA SAMMLER\n-"
    assert imported(business, "bank", mt940.encode()).added == added


def test_a_line_that_two_unnamed_accounts_share_is_kept_for_each(business):
    fee = "2026-03-05,ACCOUNT FEE,-8.00"
    current = ["2026-03-01,ACME,-10.00", fee, "2026-03-20,BIRCH,-20.00"]
    savings = ["2026-03-03,CEDAR,-30.00", fee, "2026-03-09,DELTA,-40.00"]
    later = "2026-04-02,ELM,-50.00"
    files = [current, savings, [*savings[1:], later], current[1:]]
    assert [imported(business, "bank", *each).added for each in files] == [3, 3, 1, 0]


def test_running_balances_tell_two_unnamed_accounts_apart(business):
    def added(*balances):
        rows = (f"2026-03-05,ACCOUNT FEE,-8.00,{each}" for each in balances)
        return imported(business, "bank", *rows, headings="date,description,amount,balance").added

    assert [added("92.00"), added("492.00"), added("92.00", "84.00")] == [1, 1, 1]


def test_a_card_payment_that_is_listed_late_does_not_make_another_account(business):
    first = ["2026-03-01,ACME,-10.00", "2026-03-28,BIRCH,-20.00", "2026-03-31,CEDAR,-5.00"]
    late = ["2026-03-29,DELTA,-1.00", "2026-03-30,ELM,-2.00", "2026-04-09,FIR,-3.00"]
    banked(business, *first)
    assert imported(business, "bank", *late, first[2]).added == 3


def test_a_line_stands_for_no_row_of_another_account_or_currency(business):
    def added(*accounts):
        rows = (f"2026-03-05,ACCOUNT FEE,-8.00,{each}" for each in accounts)
        headings = "date,description,amount,currency,account no"
        return imported(business, "bank", *rows, headings=headings).added

    assert [added("GBP,"), added("GBP,123456-00", "GBP,123456-01")] == [1, 1]
    assert [added("USD,123456-01"), added("USD,123456-02")] == [1, 1]


def test_an_export_without_money_in_is_of_the_same_account(business):
    paid = "2026-03-16,ACME,-10.00"
    banked(business, "2026-03-01,BIRCH,-20.00", paid, "2026-03-27,CEDAR,-5.00")
    takings = [f"2026-03-{day},TAKINGS,90.00" for day in (15, 17, 18)]
    assert imported(business, "bank", *takings, paid).added == 3
