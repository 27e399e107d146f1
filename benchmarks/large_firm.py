"""Fills a firm with synthetic bills, by copying a few that went through the real pipeline.

The workbench benchmark runs this in a process of its own, with LEDGERLANE_HOME set.
"""

import sys

from config.cli._django import installation

WORDS = "flour timber cable paper diesel coffee paint toner gravel linen steel milk glass soap oil"


def copy(cursor, model, source: str, **changes: str) -> None:
    """Inserts a row for each one that `source` yields as `t`, with some columns changed."""
    columns = [field.column for field in model._meta.concrete_fields]
    columns = [each for each in columns if each != "id" or "id" in changes]
    values = ", ".join(changes.get(each, f't."{each}"') for each in columns)
    names = ", ".join(f'"{each}"' for each in columns)
    cursor.execute(f"INSERT INTO {model._meta.db_table} ({names}) SELECT {values} FROM {source}")


def add_business(number: int) -> int:
    from django_scopes import scope

    from invoices.onboarding import onboard
    from invoices.suppliers import add_supplier
    from tenants.models import Business

    details = {"slug": f"client-{number}", "country": "GB", "currency": "GBP"}
    business = onboard(Business(name=f"Client {number}", **details), by=None)
    with scope(business=business):
        for word in WORDS.split():
            add_supplier(business=business, name=f"{word.title()} Traders Ltd", by=None)
    return business.pk


def fill(businesses: int, bills: int) -> None:
    from django.db import connection, transaction
    from django_scopes import scopes_disabled

    from autopilot import search
    from autopilot.models import Decision, Review
    from invoices.models import Bill, BillLine, Document, DocumentPage, Revision
    from tenants.models import PendingJob

    with scopes_disabled(), transaction.atomic(), connection.cursor() as cursor:
        ids = [add_business(number) for number in range(businesses)]
        # Or each new supplier would have the copies checked again.
        PendingJob.objects.all().delete()
        templates = list(Bill.objects.order_by("pk").values_list("pk", flat=True))
        # Each copy's business, template, age over a year, and whether it still waits.
        cursor.execute(
            """CREATE TEMP TABLE copies AS SELECT 1000 + n AS id,
                (%s::bigint[])[1 + n %% %s] AS business,
                (%s::bigint[])[1 + n / 7 %% %s] AS template,
                now() - interval '365 days' * (1 - n::float / %s) AS arrived,
                n > %s * 0.8 AND n / 101 %% 10 = 0 AS waits, (%s::text[])[1 + n / 3 %% 15] AS word
            FROM generate_series(1, %s) n""",
            [ids, len(ids), templates, len(templates), bills, bills, WORDS.split(), bills],
        )
        own = {"business_id": "c.business"}
        of_bill = own | {"bill_id": "c.id"}
        via = "copies c JOIN invoices_bill b ON b.id = c.template JOIN"
        copy(
            cursor, Document, f"{via} invoices_document t ON t.id = b.document_id", id="c.id", **own
        )
        pages = f"{via} invoices_documentpage t ON t.document_id = b.document_id"
        copy(cursor, DocumentPage, pages, document_id="c.id", **own)
        copy(
            cursor,
            Bill,
            """copies c JOIN invoices_bill t ON t.id = c.template JOIN invoices_supplier s
                ON s.business_id = c.business AND s.name = initcap(c.word) || ' Traders Ltd'""",
            id="c.id",
            document_id="c.id",
            supplier_id="s.id",
            supplier_name="s.name",
            number="'N-' || c.id",
            number_key="'n' || c.id",
            date="c.arrived::date",
            due_date="c.arrived::date + 30",
            created_at="c.arrived",
            state="CASE WHEN c.waits THEN 'needs_review' ELSE 'published' END",
            **own,
        )
        copy(
            cursor,
            BillLine,
            f"""{via} invoices_billline t ON t.bill_id = b.id
                JOIN invoices_account a ON a.business_id = c.business AND a.code = '5010'
                JOIN invoices_taxcode x ON x.business_id = c.business AND x.code = 'STD'""",
            account_id="a.id",
            tax_code_id="x.id",
            **of_bill,
        )
        latest = f"{via} invoices_revision t ON t.bill_id = b.id AND t.number = b.revision"
        copy(cursor, Revision, f"{latest} WHERE c.waits", **of_bill)
        reviews = f"{via} autopilot_review t ON t.bill_id = b.id"
        decisions = f"{via} autopilot_review r ON r.bill_id = b.id JOIN autopilot_decision t"
        copy(cursor, Decision, f"{decisions} ON t.id = r.decision_id", id="c.id", **of_bill)
        copy(
            cursor,
            Review,
            reviews,
            decision_id="c.id",
            risk="1 + mod(c.id, 3)",
            lane="CASE WHEN c.waits OR mod(c.id, 7) < 3 THEN 'review' ELSE 'auto' END",
            opened_at="c.arrived",
            settled_at="CASE WHEN NOT c.waits THEN c.arrived + interval '1h' * mod(c.id, 30) END",
            **of_bill,
        )
        for model in (Document, Bill, Decision):
            cursor.execute(f"SELECT setval('{model._meta.db_table}_id_seq', {2000 + bills})")
        cursor.execute("ANALYZE")
        search.index(list(range(1001, 1001 + bills)))
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")


if __name__ == "__main__":
    with installation():
        from tenants.firms.current import each_firm

        for _firm in each_firm():
            fill(*map(int, sys.argv[1:]))
