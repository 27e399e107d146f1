"""Times reading and importing a synthetic purchase history.

python -m benchmarks.imports [ROWS]
"""

import datetime as dt
import random
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from invoices.tables.history import HISTORY
from invoices.tables.table import read
from tests.installation import Installation, wait_until

ROUTE = "businesses/b/imports/history/"


def a_history(rows: int) -> bytes:
    chance = random.Random(0)
    lines = ["Invoice Date,Supplier Name,Invoice No.,Details,Net Amount,Nominal"]
    for number in range(rows):
        day = dt.date(2024, 1, 1) + dt.timedelta(days=chance.randrange(730))
        supplier, amount = chance.randrange(3000), chance.randrange(10**6) / 100
        lines.append(
            f'{day:%d/%m/%Y},Supplier {supplier},INV-{number},Goods,"£{amount:,.2f}",'
            f"Account {supplier % 200}"
        )
    return "\n".join(lines).encode()


def time_import(installation: Installation, data: bytes) -> str:
    started = time.perf_counter()
    route = f"{ROUTE}{installation.api.post(ROUTE, files={'file': data}).json()['id']}/"
    wait_until(lambda: installation.api.get(route).json()["state"] != "importing", seconds=900)
    ended = installation.api.get(route).json()
    return f"{time.perf_counter() - started:.1f} s. {ended['summary'] or ended['reason']}"


def main() -> None:
    data = a_history(int(sys.argv[1]) if sys.argv[1:] else 100_000)
    started = time.process_time()
    rows = read(HISTORY, data).rows
    print(f"read {len(rows):,} rows: {time.process_time() - started:.1f} s of processor time")
    with TemporaryDirectory() as folder, Installation(Path(folder)) as installation:
        installation.start()
        business = {"name": "B", "slug": "b", "country": "GB", "currency": "GBP"}
        installation.api.post("businesses/", json=business)
        print("imported:", time_import(installation, data))
        print("with one more row:", time_import(installation, data + b"\n1/1/2026,S,1,,1.00,A"))


if __name__ == "__main__":
    main()
