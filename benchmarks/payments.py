"""Times a synthetic bank statement from the API request to reconciled, and then investigated.

python -m benchmarks.payments [LINES]
"""

import csv
import io
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.payment_cases import World, a_world
from tests.installation import Installation, wait_until

BASE = "businesses/b/"


def send(installation: Installation, kind: str, *rows: tuple) -> None:
    csv.writer(text := io.StringIO()).writerows(rows)
    route = f"{BASE}imports/{kind}/"
    pk = installation.api.post(route, files={"file": text.getvalue().encode()}).json()["id"]
    slowly(lambda: installation.api.get(f"{route}{pk}/").json()["state"] == "done")


def slowly(condition) -> None:
    """Asks seldom enough for the asking not to count."""
    wait_until(lambda: time.sleep(1) or condition(), seconds=1800)


def load_bills(installation: Installation, world: World) -> None:
    """History holds no notes, disputes or rates, so a few causes are not to be found in it."""
    business = {"name": "B", "slug": "b", "country": "US", "currency": "GBP"}
    installation.api.post("businesses/", json=business).raise_for_status()
    names = {each.key: each.name for each in world.parties}
    rows = (
        (each.date, names[each.party], each.number, each.owed(0), each.currency)
        for each in world.items
        if each.is_open
    )
    send(installation, "history", ("date", "supplier", "reference", "amount", "currency"), *rows)


def send_lines(installation: Installation, world: World) -> None:
    rows = ((each.date, each.text, -each.amount) for each in world.lines)
    send(installation, "bank", ("date", "description", "amount"), *rows)


def exceptions(installation: Installation, limit: int = 1000) -> list[dict]:
    return installation.api.get(f"{BASE}exceptions/", params={"limit": limit}).json()["results"]


def processor_time(installation: Installation) -> float:
    everything = psutil.Process(installation.process.pid).children(recursive=True)
    return sum(sum(each.cpu_times()[:4]) for each in everything)


def main() -> None:
    lines = int(sys.argv[1]) if sys.argv[1:] else 50_000
    world = a_world(7, exceptions=lines // 60, matchable=lines * 86 // 100)
    with TemporaryDirectory() as folder, Installation(Path(folder)) as installation:
        installation.start()
        load_bills(installation, world)
        print(f"{len(world.lines):,} synthetic lines, {len(world.items):,} bills")
        marks = time.perf_counter(), processor_time(installation)

        def lap(what: str) -> None:
            nonlocal marks
            before, marks = marks, (time.perf_counter(), processor_time(installation))
            elapsed, used = (now - then for now, then in zip(marks, before, strict=True))
            print(f"{what}: {elapsed:.1f} s, and {used:.1f} s of processor time")

        send_lines(installation, world)
        lap("imported")
        slowly(lambda: exceptions(installation, 1))
        lap("reconciled")
        queue = exceptions(installation)
        last = f"{BASE}exceptions/{queue[-1]['id']}/"
        slowly(lambda: installation.api.get(last).json()["cause"])
        lap(f"investigated {len(queue):,} and stored them")


if __name__ == "__main__":
    main()
