"""The fault drill in full. It exits with 1 if anything was lost or published twice.

python -m benchmarks.drill [DOCUMENTS]
"""

import os
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import django


def main(count: int) -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from tests.drill import FAULTS, drilled

    with TemporaryDirectory() as folder, drilled(Path(folder)) as drill:
        started = time.perf_counter()
        report = drill.run(count, faults=len(FAULTS) * max(count // 250, 1), tell=print)
    print(f"\n{len(report.acknowledged)} acknowledged in {time.perf_counter() - started:.0f} s")
    print(f"{report.struck.total()} faults: {dict(report.struck)}")
    print(f"{report.unanswered} requests were refused or unanswered, and sent again")
    print(f"documents: {dict(report.documents)}\nbills: {dict(report.bills)}")
    print(f"{report.in_ledger} bills are in the ledger")
    print("\n".join(report.problems) or "Nothing was lost, and nothing was published twice.")
    sys.exit(bool(report.problems))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
