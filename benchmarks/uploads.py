"""Uploads a folder of documents to a real `ledgerlane up`, and sees what reaches the queue.

python -m benchmarks.uploads FOLDER    (which has a truth.jsonl)
"""

import json
import sys
import time
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.browsing import Client
from tests.installation import Installation


def main(folder: Path) -> None:
    cases = [json.loads(line) for line in (folder / "truth.jsonl").read_text().splitlines()]
    with TemporaryDirectory() as home, Installation(Path(home)) as live:
        live.start()
        client, started = Client(live, "client"), time.perf_counter()
        for case in cases:
            file = {"file": (case["file"], (folder / case["file"]).read_bytes())}
            live.api.post(f"{client.base}/documents/", files=file).raise_for_status()

        live.wait_for_bills()
        bills = client.listed("bills")
        seconds = time.perf_counter() - started
        live.restart()
        kept = client.listed("bills") == bills

    totals = {
        bill["file"]: bill["total"]
        for bill in bills
        if bill["state"] in {"needs_review", "blocked"}
    }
    right = sum(
        Decimal(totals.get(case["file"]) or "NaN") == abs(Decimal(case["truth"]["total"]))
        for case in cases
        if "total" in case["truth"]
    )
    print(f"{len(totals)} of {len(cases)} reached the queue, in {seconds:.0f} s")
    print(f"{right} have the right total")
    print(f"after a restart they are {'the same' if kept else 'DIFFERENT'}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
