from decimal import Decimal

import pytest
from django.core.files.base import ContentFile
from django.urls import reverse
from django_scopes import scope

from invoices.imports import verbs
from invoices.models import Account, Bill, BillLine, Import, ImportedRow, Supplier
from invoices.models.imports import import_kinds
from invoices.onboarding import onboard
from invoices.tables import sheets
from tenants.businesses import erase_business
from tenants.models import AuditEvent, Business
from tests.making import a_bill, a_business, run_jobs, settled

HEAD = "date,supplier,reference,description,amount,currency,account,tax_code\n"
FARE = "2026-01-05,Rail Co,,Fare,9.50,GBP,Travel,\n"
PAPER = "2026-01-06,Acme Ltd,A-1,Paper,100.00,GBP,310,20%\n"
INK = "2026-01-06,ACME LIMITED,A-1,Ink,-120.00,,Advertising,\n"


def a_file(text):
    return ContentFile(text.encode(), "table.csv")


def imported(business, text, kind="history"):
    table = verbs.upload(business=business, kind=import_kinds()[kind], file=a_file(text), by=None)
    run_jobs()
    table.refresh_from_db()
    return table


def lines(bill):
    return [(line.description, line.net, line.account.name) for line in bill.lines.all()]


@pytest.fixture
def started(firm):
    """A business with the starting chart."""
    business = onboard(Business(name="Shop", slug="shop", country="GB", currency="GBP"), by=None)
    with scope(business=business):
        yield business


def test_rows_that_share_a_date_supplier_and_reference_are_one_booked_bill(business):
    table = imported(business, HEAD + FARE + PAPER + INK.replace("-120", "20") + "Total,,,,129.50")
    assert table.summary == (
        "Added 3 rows: 2 bills, 2 new suppliers and 1 new account. Left out: 1 × a total."
    )
    bill = Bill.objects.get(number="A-1")
    assert (bill.source, bill.state, bill.net) == ("history", "published", 120)
    assert lines(bill) == [("Paper", 100, "Stock"), ("Ink", 20, "Advertising")]
    assert bill.lines.first().tax_code.code == "S"
    assert AuditEvent.objects.filter(action="imported", subject_id=table.pk).exists()


def test_the_same_file_twice_adds_nothing(business):
    imported(business, HEAD + FARE + PAPER)
    again = imported(business, HEAD + FARE + PAPER)
    assert (again.state, again.rows, again.added, BillLine.objects.count()) == ("done", 2, 0, 2)


def test_an_overlapping_file_adds_only_its_new_rows_and_real_twins_are_kept(business):
    imported(business, HEAD + FARE * 2)
    saved_another_way = FARE.replace("2026-01-05", "05/01/2026").replace("9.50", "£9.5")
    assert imported(business, HEAD + saved_another_way * 3 + PAPER).added == 2
    assert Bill.objects.get(supplier__name="Rail Co").net == Decimal("28.50")


def test_a_later_row_can_turn_a_bill_into_a_credit_note(business):
    imported(business, HEAD + PAPER)
    imported(business, HEAD + INK)
    bill = Bill.objects.get()
    assert (bill.kind, bill.net) == ("credit_note", 20)
    assert lines(bill) == [("Paper", -100, "Stock"), ("Ink", 120, "Advertising")]


def test_one_business_importing_a_row_does_not_hide_it_from_another(business):
    imported(business, HEAD + FARE)
    other = a_business("other")
    with scope(business=other):
        assert imported(other, HEAD + FARE).added == 1


def test_history_has_a_total_only_where_no_tax_was_set_apart(business):
    imported(business, HEAD + FARE)
    assert Bill.objects.get().total is None
    other = a_business("other", country="US", currency="USD")
    with scope(business=other):
        imported(other, HEAD + FARE)
        assert Bill.objects.get().total == Decimal("9.50")


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        (PAPER + FARE.replace("01-05", "02-31"), "Row 3: “2026-02-31” is not a date."),
        (PAPER + FARE * 2001, "limit of 2,000 lines"),
    ],
    ids=["while reading", "while storing"],
)
def test_nothing_is_half_imported(business, rows, reason):
    table = imported(business, HEAD + rows)
    assert table.state == "failed"
    assert reason in table.reason
    assert not any(model.objects.exists() for model in (Bill, Supplier, ImportedRow))


def test_a_file_over_the_limit_fails_at_once(business, monkeypatch):
    monkeypatch.setattr(sheets, "FILE_BYTES", 10)
    table = imported(business, HEAD + FARE)
    assert (table.state, bool(table.original)) == ("failed", False)


def test_a_job_that_runs_twice_stores_once(business):
    table = imported(business, HEAD + FARE)
    verbs.run(table.pk)
    assert (Import.objects.get().added, BillLine.objects.count()) == (1, 1)


def test_an_unknown_tax_code_is_left_blank_and_reported(started):
    table = imported(started, HEAD + PAPER.replace("20%", "T1") + INK.replace(",\n", ",X9\n"))
    assert [line.tax_code and line.tax_code.code for line in BillLine.objects.all()] == [
        "STD",
        None,
    ]
    assert "“X9”" in table.summary


def test_history_is_not_booked_to_a_starting_account_that_only_shares_its_code(started):
    imported(started, "date,supplier,amount,account code,account name\n2026-01-05,A,1,6100,Wine")
    assert BillLine.objects.get().account.name == "Wine"


def test_a_chart_adds_accounts_and_brings_others_up_to_date(started):
    chart = "*Code,*Name,*Type,*Tax Code\n090,Current,Bank,No VAT\n"
    chart += "710,Vans,Fixed Asset,Exempt Expenses\n"
    assert imported(started, chart, "accounts").added == 2
    assert imported(started, chart, "accounts").added == 0
    assert imported(started, chart.replace("Vans", "Lorries"), "accounts").added == 1
    account = Account.objects.get(code="710")
    assert (account.name, account.kind, account.default_tax_code.code) == (
        "Lorries",
        "asset",
        "EXEMPT",
    )
    assert AuditEvent.objects.get(action="changed account").changes == [["name", "Vans", "Lorries"]]


def test_a_chart_does_not_rename_a_starting_account_that_has_bills(started):
    imported(started, "date,supplier,amount,account\n2026-01-05,A,1,Rent")
    imported(started, "code,name\n6100,Wine\n6120,Cheese", "accounts")
    assert BillLine.objects.get().account.name == "Rent"
    names = Account.objects.filter(code__in=["6100", "6120"]).values_list("name", flat=True)
    assert list(names) == ["Wine", "Cheese"]


def test_a_starting_account_takes_the_code_that_the_business_has_for_it(started):
    imported(started, "code,name\n469,Rent\n6100,Wine", "accounts")
    assert Account.objects.get(name="Rent").code == "469"
    assert Account.objects.get(code="6100").name == "Wine"


def test_a_chart_with_one_code_for_two_accounts_is_refused(business):
    assert "Row 3: the code “1”" in imported(business, "code,name\n1,A\n1,B", "accounts").reason


def test_a_corrected_mapping_is_remembered_for_the_api(business, web, api):
    odd = "Day,Who,Outlay\n01/02/2026,Acme,{}.00\n"
    route = "/api/v1/businesses/cafe/imports/history/"
    assert api.post(route, {"file": a_file(odd.format(1))}, format="multipart").status_code == 202
    run_jobs()
    (failed,) = api.get(route).json()["results"]
    assert failed["state"] == "failed"
    assert "supplier" in failed["reason"]

    chosen = {"column-date": "Day", "column-supplier": "Who", "column-amount": "Outlay"}
    chosen["answer-date"] = "mdy"
    assert "2 Jan 2026" in web.get(reverse("import", args=["cafe", failed["id"]]), chosen).text
    web.post(reverse("confirm-import", args=["cafe", failed["id"]]), chosen)
    run_jobs()
    api.post(route, {"file": a_file(odd.format(2))}, format="multipart")
    run_jobs()
    assert [each["state"] for each in api.get(route).json()["results"]] == ["done", "done"]
    assert (str(Bill.objects.get().date), Bill.objects.get().net) == ("2026-01-02", 3)


def test_a_preview_stores_nothing_and_can_be_discarded(business, web):
    address = reverse("upload-import", args=["cafe", "history"])
    page = web.post(address, {"file": a_file(HEAD + FARE.replace("Fare", "<b>"))}, follow=True)
    run_jobs()
    assert "Import 1 row" in page.text
    assert "&lt;b&gt;" in page.text
    assert not Bill.objects.exists()
    web.post(reverse("discard-import", args=["cafe", Import.objects.get().pk]))
    assert not Import.objects.exists()


@pytest.mark.parametrize("kind", import_kinds().values(), ids=lambda kind: kind.name)
def test_every_heading_of_a_template_is_recognised(business, web, kind):
    template = web.get(reverse("import-template", args=["cafe", kind.name])).content
    columns = verbs.open_file(kind, template).recognised().columns
    assert columns == {name: name for name in kind.template}


def test_an_unknown_kind_is_not_found(business, api):
    assert api.get("/api/v1/businesses/cafe/imports/wages/").status_code == 404


def test_a_booked_bill_can_be_opened_and_its_business_erased(business, web, api):
    imported(business, HEAD + PAPER + "2026-01-07,,,,1.00,,,")
    assert len(api.get("/api/v1/businesses/cafe/bills/?source=all").json()["results"]) == 2
    assert {web.get(bill.get_absolute_url()).status_code for bill in Bill.objects.all()} == {200}
    erase_business(business, by=None)
    assert not Business.objects.exists()


@pytest.mark.parametrize("kind", ["history", "unpaid"])
def test_a_waiting_bill_cannot_be_approved_between_an_import_and_its_recheck(business, kind):
    bill = a_bill(business, number="77")
    file = a_file("date,supplier,reference,amount\n2026-03-14,Acme Supplies Ltd,77,24.00")
    table = verbs.upload(business=business, kind=import_kinds()[kind], file=file, by=None)

    verbs.run(table.pk)

    assert not Bill.objects.awaiting_verdict().exists()
    assert settled(bill).state == "blocked"


def test_the_api_maps_the_columns_of_an_import_that_failed(business, api):
    table = imported(business, "Wann,Wer,Zaster\n03/04/25,Acme,5.000")
    route = f"/api/v1/businesses/cafe/imports/history/{table.pk}/"
    columns = {"date": "Wann", "supplier": "Wer", "amount": "Zaster"}
    assert api.post(f"{route}mapping/", {"columns": {"colour": "Wer"}}).status_code == 400

    api.post(f"{route}mapping/", {"columns": columns, "answers": {"date": "?", "amount": "?"}})
    run_jobs()
    assert api.get(route).json()["state"] == "failed"

    mapping = {"columns": columns, "answers": {"date": "mdy", "amount": "."}}
    assert api.post(f"{route}mapping/", mapping).status_code == 202
    run_jobs()

    assert (str(Bill.objects.get().date), api.get(route).json()["mapping"]) == (
        "2025-03-04",
        mapping,
    )
    assert api.post(f"{route}mapping/", mapping).status_code == 409
