"""Scores linking and suggesting suppliers on pairs of real names.

python -m benchmarks.supplier_names FILE, a CSV of name_a, name_b, truth and similarity
"""

import csv
import sys
from pathlib import Path

from benchmarks.scenarios import share
from invoices.names import same_name
from matching.checks.likeness import nearest_names


def main(path: str) -> None:
    pairs = list(csv.DictReader(Path(path).read_text().splitlines()))
    linked = [x["truth"] == "same" for x in pairs if same_name(x["name_a"], x["name_b"])]
    on_file = list(enumerate(sorted({x["name_b"] for x in pairs})))
    offered = [
        any(same_name(on_file[n][1], x["name_b"]) for n in nearest_names(x["name_a"], on_file))
        for x in pairs
        if x["truth"] == "same" and float(x["similarity"]) >= 0.6
    ]
    print(f"Automatic links that are right: {share(sum(linked), len(linked))}")
    print(f"Suggested from {len(on_file):,} names: {share(sum(offered), len(offered))}")


if __name__ == "__main__":
    main(*sys.argv[1:])
