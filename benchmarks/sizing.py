"""Measures what a document, a bill, a sync and a process cost, on a real `ledgerlane up`.

python -m benchmarks.sizing
"""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import django
import psutil
import psycopg

from benchmarks.synthetic import an_invoice
from config.home import Home
from config.servers.addresses import running_servers
from invoices import generator
from tests.installation import Installation, upload, wait_until

PARTS = ("web", "read", "decide", "ledger", "browser", "scheduler", "postgres", "redis-server")
BYTES = """
SELECT sum(pg_total_relation_size(oid))::bigint FROM pg_class
WHERE relnamespace = 'firm_main'::regnamespace AND relkind = 'r'
"""
WAITING = "SELECT count(*) FROM firm_main.tenants_pendingjob WHERE due_at < now() + '1 minute'"


def families(live: Installation) -> dict[str, list[psutil.Process]]:
    heads = {live.child(part): part for part in reversed(PARTS)}  # A worker may have two queues.
    return {part: [head, *head.children(recursive=True)] for head, part in heads.items()}


def used(live: Installation, database: psycopg.Connection) -> Counter[str]:
    """Processor time includes that of children which have ended."""
    costs = {f"{k} s": sum(sum(x.cpu_times()[:4]) for x in v) for k, v in families(live).items()}
    for kind in ("originals", "pages"):
        costs[f"{kind} kB"] = (
            sum(x.stat().st_size for x in live.home.glob(f"files/**/{kind}/*")) / 1e3
        )
    database.execute("VACUUM")
    return Counter(costs | {"database kB": database.execute(BYTES).fetchone()[0] / 1e3})


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from tests.drill import drilled

    with TemporaryDirectory() as folder, drilled(Path(folder)) as drill:
        live = drill.live
        address = running_servers(Home(live.home))["DATABASE_URL"]
        database = psycopg.connect(address, autocommit=True)

        def settle() -> None:
            wait_until(lambda: not database.execute(WAITING).fetchone()[0], seconds=3600)

        def cost_of(action: Callable[[Any], object], things: Sequence[Any]) -> str:
            before = used(live, database)
            for thing in things:
                action(thing)
            settle()
            costs = used(live, database) - before
            return ", ".join(f"{cost / len(things):.3f} {what}" for what, cost in costs.items())

        def send(file: bytes) -> None:
            upload(live.api, "cafe", file, "approve")

        def sync(_number: int) -> None:
            drill.press("/b/cafe/ledger/sync/")
            settle()

        pdfs = [an_invoice(number) for number in range(110)]
        photos = [an_invoice(number, generator.photo) for number in range(300, 309)]
        cost_of(send, pdfs[:10] + photos[:2])  # The workers load their models.
        print(f"a text PDF, from upload to decision: {cost_of(send, pdfs[10:])}")
        print(f"a photo: {cost_of(send, photos[2:])}")
        waiting = drill.to_review()
        cost_of(drill.approve, waiting[:7])
        print(f"coding, approving and publishing a bill: {cost_of(drill.approve, waiting[7:47])}")
        print(f"a sync that finds nothing new: {cost_of(sync, range(20))}")
        for part, family in families(live).items():
            megabytes = sum(each.memory_full_info().pss for each in family) / 1e6
            print(f"{part}: {megabytes:.0f} MB in {len(family)} processes")


if __name__ == "__main__":
    main()
