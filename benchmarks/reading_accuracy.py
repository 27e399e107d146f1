"""How well real documents are read, on the layouts used in development and on those set aside.

python -m benchmarks.reading_accuracy [SET...]        the shared scorer's figures
python -m benchmarks.reading_accuracy --calibration   how often each confidence is right
"""

import argparse
import importlib
import io
import json
import sys
from collections import defaultdict
from contextlib import redirect_stdout
from hashlib import sha256
from pathlib import Path
from unittest.mock import patch

from invoices.reading.reader import read
from invoices.reading.values import Recipient

SHARED = Path(__file__).resolve().parents[2] / "shared"
COLUMNS = ("documents", "key_fields", "other_fields", "line_f1", "sure", "sure_but_wrong")
CONFIDENCES = (0.99, 0.9, 0.7, 0.0)

sys.path.append(str(SHARED / "score"))
scorer = importlib.import_module("documents")


def cases_of(name: str) -> list[dict]:
    return scorer.cases(SHARED / "data" / name)


def parts(cases: list[dict]) -> dict[str, list[dict]]:
    """A third of the layouts are held out: those whose names have the lowest SHA-256."""
    layouts = sorted({case["layout"] for case in cases}, key=lambda n: sha256(n.encode()).digest())
    held = layouts[: round(len(layouts) / 3)]
    return {
        "development": [case for case in cases if case["layout"] not in held],
        "held out": [case for case in cases if case["layout"] in held],
        "whole": cases,
    }


def score(cases: list[dict], bills: dict[str, dict]) -> dict:
    """The scorer's figures for some of the documents, without reading them again."""
    with (
        patch.multiple(scorer, cases=lambda _: cases, read_all=lambda *_: bills),
        patch("sys.argv", ["documents", "."]),
        redirect_stdout(io.StringIO()) as output,
    ):
        scorer.main()
    return json.loads(output.getvalue())


def print_scores(names: list[str]) -> None:
    print("| Set | Layouts |", " | ".join(COLUMNS), "|\n" + "|---" * (len(COLUMNS) + 2) + "|")
    for name in names:
        command = [str(Path(sys.executable).with_name("ledgerlane")), "read", "--json"]
        bills = scorer.read_all(command, SHARED / "data" / name, cases_of(name))
        for part, cases in parts(cases_of(name)).items():
            figures = score(cases, bills)
            cells = ("" if figures[each] is None else str(figures[each]) for each in COLUMNS)
            print(f"| {name} | {part} |", " | ".join(cells), "|", flush=True)


def print_calibration(names: list[str]) -> None:
    outcomes = defaultdict(list)
    for name in names:
        for case in parts(cases_of(name))["held out"]:
            data = (SHARED / "data" / name / case["file"]).read_bytes()
            bill = read(data, Recipient(country=case.get("country")), quick=True).readings[0]
            for field in bill.evidence.keys() & case["truth"].keys() & set(scorer.KEY_FIELDS):
                found = {field: str(getattr(bill, field)), "kind": bill.kind, "alone": True}
                confidence = bill.evidence[field].confidence
                least = next(each for each in CONFIDENCES if confidence >= each)
                outcomes[least].append((confidence, scorer.is_right(field, found, case["truth"])))
    print("| Confidence from | Key fields | Mean confidence | Right |\n|---|---|---|---|")
    for least, pairs in sorted(outcomes.items(), reverse=True):
        stated, right = (sum(column) / len(pairs) for column in zip(*pairs, strict=True))
        print(f"| {least} | {len(pairs)} | {stated:.1%} | {right:.1%} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=["pdf", "receipts", "scans"])
    parser.add_argument("--calibration", action="store_true")
    options = parser.parse_args()
    (print_calibration if options.calibration else print_scores)(options.sets)
