"""Measures what a firm costs, and the recurring work at 1,000 firms. All times are processor time.

python -m benchmarks.many_firms
"""

import time
from collections.abc import Callable
from statistics import median

import psutil
from django.core.management import call_command
from django.db import connection

from benchmarks.scratch_firm import scratch_business

WHOLE_FIRMS, FIRMS = 5, 1000
# The other firms have only the tables that recurring work reads, which are quick to make.
SWEPT = [
    *("tenants_pendingjob", "invoices_mailbox", "invoices_bill", "django_migrations"),
    *("automation_connection", "automation_grant", "automation_run"),
]


def one(query: str) -> object:
    with connection.cursor() as cursor:
        cursor.execute(query)
        return cursor.fetchone()[0] if cursor.description else None


def seconds(action: Callable[[], object]) -> float:
    """Ours and the database's."""
    server = psutil.Process(one("SELECT pg_backend_pid()")).parent()

    def used() -> float:
        theirs = sum(sum(each.cpu_times()[:4]) for each in (server, *server.children()))
        return time.process_time() + theirs

    before = used()
    action()
    return used() - before


def backend_megabytes() -> float:
    return one("SELECT sum(total_bytes)::bigint FROM pg_backend_memory_contexts") / 1e6


def afresh() -> None:
    connection.close()
    connection.pool.drain()


def weigh_whole_firms() -> None:
    from django.apps import apps
    from django.db import migrations, models
    from django.db.migrations.loader import MigrationLoader
    from django_tenants.utils import schema_context

    from config.cli._firms import add_firm
    from tenants.firms.current import each_firm

    def add(slug: str) -> float:
        details = {"name": slug, "slug": slug, "hosts": [slug], "owner_email": "o@example.com"}
        return seconds(lambda: add_firm(**details))

    size = one("SELECT pg_database_size(current_database())")
    print(f"adding a firm: {median(add(f'whole{n}') for n in range(WHOLE_FIRMS)):.2f} s")
    size = one("SELECT pg_database_size(current_database())") - size
    print(f"an empty firm: {size / WHOLE_FIRMS / 1e6:.1f} MB")

    upgrade = migrations.Migration("0002_colour", "invoices")
    upgrade.operations = [migrations.AddField("bill", "colour", models.TextField(default=""))]

    def add_column() -> None:
        call_command("migrate_schemas", schema_name="firm_whole0", verbosity=0)
        with schema_context("firm_whole0"), connection.schema_editor() as editor:
            upgrade.apply(MigrationLoader(None).project_state(), editor)

    print(f"an upgrade that adds a column, for each firm: {seconds(add_column):.2f} s")

    afresh()
    sizes = []
    for _firm in each_firm():
        for model in apps.get_models():
            model._base_manager.exists()
        sizes.append(backend_megabytes())
    growth = (sizes[-1] - sizes[0]) / (len(sizes) - 1)
    print(f"a connection's memory, for each firm whose every table it has read: {growth:.2f} MB")


def add_thin_firms() -> None:
    from tenants.firms.current import firm_schemas
    from tenants.firms.models import Firm

    for number in range(FIRMS - len(firm_schemas())):
        firm = Firm.objects.create(name="Thin", schema_name=f"firm_thin{number}")
        copies = (f"CREATE TABLE {x} (LIKE firm_bench.{x} INCLUDING ALL)" for x in SWEPT)
        one(f"CREATE SCHEMA {firm.schema_name} {' '.join(copies)}")


def time_recurring_work() -> None:
    from django.core.cache import cache

    from automation import jobs, runs
    from config import database, metrics
    from invoices.tasks import call_for_email
    from tenants.firms.current import each_firm
    from tenants.jobs.running import due_jobs, sweep

    def scrape() -> None:
        list(metrics.Installation().collect())

    work = {
        "entering each firm to look for due jobs": lambda: [
            due_jobs().exists() for _ in each_firm()
        ],
        "the sweeper": sweep,
        "looking for lost browser runs": runs.end_lost_runs,
        "looking for ledgers to sync": jobs.call_for_syncs,
        "looking for mailboxes": call_for_email,
        "metrics": scrape,
        "metrics, counting the bills": lambda: (cache.clear(), scrape()),
        "seeing that every firm is migrated": database.is_migrated,
    }
    afresh()
    for name, action in work.items():
        first, *later = (seconds(action) for _ in range(4))
        print(f"{name}: {median(later):.2f} s, and {first:.2f} s the first time")
    print(f"the connection that did all that: {backend_megabytes():.0f} MB")


def main() -> None:
    with scratch_business("Bench"):
        from django_tenants.utils import schema_context

        with schema_context("public"):
            weigh_whole_firms()
            add_thin_firms()
            print(f"\nWith {FIRMS:,} firms:")
            time_recurring_work()


if __name__ == "__main__":
    main()
