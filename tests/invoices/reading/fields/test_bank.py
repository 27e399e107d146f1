import pytest

from invoices.reading.fields import learn, read_as_one_bill
from invoices.reading.values import Recipient
from tests.invoices.reading.fields.typing_up import an_invoice, read, typed

OLD, NEW = "GB82WEST12345698765432", "GB94BARC10201530093459"


def accounts(bill):
    first = bill.iban, bill.bank_code, bill.bank_account
    return [part for account in (first, *bill.other_accounts) for part in account if part]


@pytest.mark.parametrize(
    "printed",
    [
        "UA21 3223 1300 0002 6007 2335 6600 1",
        "GE29 NB00 0000 0101 9049 17",
        "AL47 2121 1009 0000 0002 3569 8741",
        "ME25 5050 0001 2345 6789 51",
        "PK36 SCBL 0000 0011 2345 6702",
        "MA64 0115 1900 0001 2050 0053 4921",  # Morocco is not in the registry.
        "gb94 barc 1020 1530 0934 59",
    ],
)
def test_an_iban_of_any_country_is_read(printed):
    bill = read(an_invoice(foot=f"IBAN: {printed} BIC ABCDEF22"))
    assert (bill.iban, bill.sure) == (printed.replace(" ", "").upper(), True)


@pytest.mark.parametrize(
    "foot",
    [
        f"Pay by direct debit, or by transfer to: IBAN {NEW}",
        f"We no longer collect by direct debit.\nPlease pay to\nIBAN {NEW}",
        f"Direct debit is available.\nBank details\nIBAN {NEW}",
        f"Pay by direct debit or by transfer to\nIBAN {NEW} • BIC BARCGB22",
        f"Pay from your bank account to IBAN {NEW}",
        f"Transfer it to IBAN {NEW} unless it will be debited",
        f"Per Lastschrift oder Überweisung auf IBAN {NEW}",
        f"Bitte überweisen Sie von Ihrem Konto auf IBAN {NEW}",
        f"Par prélèvement ou par virement : IBAN {NEW}",
        f"Domiciliation : Banque du Nord\nIBAN {NEW}",
        f"Geen incasso? Maak het bedrag over naar IBAN {NEW}",
        f"Domiciliación o transferencia: IBAN {NEW}",
        f"It will be debited from your account IBAN {OLD}\nIBAN {NEW}",
    ],
)
def test_an_account_to_pay_into_is_read_beside_talk_of_direct_debit(foot):
    bill = read(an_invoice(foot=foot))
    assert (bill.iban, accounts(bill)) == (NEW, [NEW])


def test_a_sort_code_to_pay_into_is_read_beside_talk_of_direct_debit():
    foot = "Pay by direct debit, or by transfer to:\nSort code: 20-11-24   Account: 55779911"
    assert read(an_invoice(foot=foot)).bank_account == "55779911"


@pytest.mark.parametrize(
    "foot",
    [
        f"The amount will be collected by direct debit from\nIBAN {OLD}",
        f"Do not pay by transfer. It will be debited to account IBAN {OLD}",
        f"Direct debit\nYour IBAN: {OLD}",
        f"SEPA-Lastschrift, Mandatsreferenz 7712345, IBAN {OLD}",
        f"Der Betrag wird von IBAN {OLD} abgebucht.",
        f"Den Betrag buchen wir von folgender Bankverbindung ab:\nIBAN {OLD}",
        f"Le montant sera prélevé sur le compte IBAN {OLD}",
        f"Het bedrag wordt afgeschreven van IBAN {OLD}",
        f"Se cargará en la cuenta IBAN {OLD}",
        "Direct debit: IBAN GB82 XXXX XXXX XXXX XX54 32",
        "It will be debited from\nSort code: 20-11-24   Account: 55779911",
        "It will be debited from account 55779911, sort code 20-11-24",
    ],
)
def test_the_account_that_is_debited_is_not_the_suppliers(foot):
    bill = read(an_invoice(foot=foot))
    assert (accounts(bill), bill.sure) == ([], True)


@pytest.mark.parametrize(
    "words",
    [
        "Direct debit",
        "The amount will be debited in May.",
        "Check your bank account records:",
        "Direct debit mandate available on request",
        "Direct debit is no longer collected:",
        "Es wird abgebucht, sonst neue",
    ],
)
def test_an_account_that_could_be_either_partys_is_a_doubt_until_it_is_taught(words):
    page = an_invoice(foot=f"{words}\nIBAN {NEW}")
    bill = read(page)
    assert (bill.iban, bill.sure) == (None, False)
    bill = read(page, lessons=[learn([page], bill, "iban", "gb94 barc 1020 1530 0934 59")])
    assert (bill.iban, bill.sure) == (NEW, True)


@pytest.mark.parametrize(
    ("foot", "expected"),
    [
        (f"Old IBAN {OLD} is closed, pay {NEW}", [OLD, NEW]),
        (f"IBAN {OLD}\nIBAN {OLD}", [OLD]),
        (f"IBAN {OLD}\nIBAN GB82 WEST 1234 5698\n7654 32", [OLD]),
        (f"IBAN {OLD}\nIBAN GB94 BARC 1020 1530\n0934 59", [OLD, NEW[:16]]),
        (
            "Sort code: 20-11-24   Account: 55779911\nSort code: 40-11-22   Account: 12345678",
            ["201124", "55779911", "401122", "12345678"],
        ),
        (
            "Sort code: 20-11-24   Account: 55779911\nPlease quote your account number 10023456",
            ["201124", "55779911"],
        ),
        (
            "Sort code: 20-11-24   Account: 55779911\nThat is closed. Use account 12345678",
            ["201124", "55779911", "201124", "12345678"],
        ),
    ],
)
def test_every_account_that_is_printed_is_read_once(foot, expected):
    assert accounts(read(an_invoice(foot=foot))) == expected


def test_a_taught_iban_does_not_hide_the_one_beside_it():
    page = an_invoice(foot=f"IBAN {NEW}\nIBAN {OLD}")
    assert accounts(read(page, lessons=[learn([page], read(page), "iban", OLD)])) == [OLD, NEW]


def test_an_account_in_the_middle_of_a_long_bill_is_read():
    notes = [typed(f"Notes\nIBAN {NEW}" if n == 4 else "Notes", number=n) for n in range(2, 9)]
    bill = read_as_one_bill([an_invoice(foot=f"IBAN {OLD}"), *notes], Recipient())
    assert accounts(bill) == [OLD, NEW]


def test_an_account_number_can_be_taught_to_be_the_suppliers():
    page = an_invoice(foot="Direct debit\nSort code: 20-11-24   Account: 55779911")
    bill = read(page, lessons=[learn([page], read(page), "bank_account", "5577 9911")])
    assert (read(page).sure, bill.sure, accounts(bill)) == (False, True, ["201124", "55779911"])


def test_a_list_of_very_many_accounts_is_cut_short_with_a_doubt():
    rows = (f"Sort code: 20-11-24   Account: 557799{number}" for number in range(10, 40))
    bill = read(an_invoice(foot="\n".join(rows)))
    assert len(bill.accounts) == 20
    assert "Only the first 20 of its bank accounts were read." in bill.doubts
