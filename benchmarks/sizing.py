"""Measures what a document and a process cost, on a real `ledgerlane up`.

python -m benchmarks.sizing
"""

from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import psycopg

from benchmarks.synthetic import an_invoice
from config.home import Home
from config.servers.addresses import running_servers
from invoices import generator
from tests.installation import Installation, add_business, upload, wait_until

PARTS = ("web", "read", "decide", "ledger", "browser", "scheduler", "postgres", "redis-server")
BYTES = """
SELECT sum(pg_total_relation_size(oid))::bigint FROM pg_class
WHERE relnamespace = 'firm_main'::regnamespace AND relkind = 'r'
"""
WAITING = "SELECT count(*) FROM firm_main.tenants_pendingjob WHERE due_at < now() + '1 minute'"


def families(live: Installation) -> dict[str, list[psutil.Process]]:
    heads = {part: head for part in PARTS if (head := live.child(part))}
    return {part: [head, *head.children(recursive=True)] for part, head in heads.items()}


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
    with TemporaryDirectory() as folder, Installation(Path(folder)) as live:
        live.start()
        add_business(api := live.api, "cafe")
        address = running_servers(Home(live.home))["DATABASE_URL"]
        with psycopg.connect(address, autocommit=True) as database:

            def cost_of(files: list[bytes]) -> str:
                before = used(live, database)
                for file in files:
                    upload(api, "cafe", file)
                wait_until(lambda: not database.execute(WAITING).fetchone()[0], seconds=3600)
                costs = used(live, database) - before
                return ", ".join(f"{x / len(files):.3f} {what}" for what, x in costs.items())

            pdfs = [an_invoice(number) for number in range(210)]
            photos = [an_invoice(number, generator.photo) for number in range(300, 312)]
            cost_of(pdfs[:10] + photos[:2])  # The workers load their models.
            print(f"a text PDF: {cost_of(pdfs[10:])}")
            print(f"a photo: {cost_of(photos[2:])}")
        for part, family in families(live).items():
            megabytes = sum(each.memory_full_info().pss for each in family) / 1e6
            print(f"{part}: {megabytes:.0f} MB in {len(family)} processes")


if __name__ == "__main__":
    main()
