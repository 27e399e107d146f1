import pytest
from django.apps import apps
from django.core.files.storage import default_storage
from django.db import DatabaseError, connection, transaction
from django_scopes import scope, scopes_disabled

from invoices import generator
from invoices.models import Account, Bill
from tenants.businesses import erase_business
from tenants.models import AppendOnly, AuditEvent, BusinessRecord
from tests.making import a_bill, a_business, a_document, a_reading, coded, published, run_jobs


def test_an_edit_records_who_changed_what_from_what_to_what(business, reviewer):
    bill = coded(a_bill(business, number="A1"), by=reviewer, account="445", number="A7")
    event = AuditEvent.objects.about(bill).get(action="edited")

    assert event.actor == reviewer
    assert ["number", "A1", "A7"] in event.changes
    assert [change[2] for change in event.changes if change[0] == "line 1 account"] == [
        "445 Light and heat"
    ]


def test_a_change_in_the_admin_is_recorded(business, web):
    account = Account.objects.get(code="310")
    form = {"code": "310", "name": "Goods", "kind": "expense"}
    web.post(f"/admin/invoices/account/{account.pk}/change/", form)
    assert AuditEvent.objects.about(account).get().changes == [["name", "Stock", "Goods"]]


def test_the_admin_names_a_code_that_is_taken(business, web):
    account = Account.objects.get(code="310")
    form = {"code": "400", "name": "Goods", "kind": "expense"}
    assert (
        "already has an account with this code"
        in web.post(f"/admin/invoices/account/{account.pk}/change/", form).text
    )


@pytest.mark.parametrize("statement", ["UPDATE {} SET action = 'x'", "DELETE FROM {}"])
def test_the_database_refuses_to_rewrite_the_trail(business, statement):
    with (
        pytest.raises(DatabaseError, match="Cannot update or delete"),
        transaction.atomic(),
        connection.cursor() as cursor,
    ):
        cursor.execute(statement.format(AuditEvent._meta.db_table))


def test_every_append_only_model_has_its_trigger(firm):
    tables = {model._meta.db_table for model in apps.get_models() if issubclass(model, AppendOnly)}
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT tgrelid::regclass::text FROM pg_trigger WHERE tgname ~ 'append_only'"
        )
        assert tables <= {table for (table,) in cursor.fetchall()}


def test_erasing_a_business_leaves_one_entry_and_touches_no_other(
    business, owner, django_capture_on_commit_callbacks
):
    garage = a_business("garage")
    a_bill(garage)
    document = a_document(business, generator.pdf(a_reading(), seed=1))
    published(a_bill(business), by=owner)
    pk = business.pk

    with django_capture_on_commit_callbacks(execute=True):
        erase_business(business, by=owner)

    run_jobs()
    with scopes_disabled():
        records = [model for model in apps.get_models() if issubclass(model, BusinessRecord)]
        assert not [model for model in records if model.objects.filter(business=pk).exists()]
    assert not default_storage.exists(document.original.name)
    assert str(AuditEvent.objects.first()) == f"{owner} erased business Cafe"
    with scope(business=garage):
        assert Bill.objects.count() == 1
