"""How well real documents are read, on the layouts used in development and on those set aside.

python benchmarks/reading_accuracy.py [SET...]        the shared scorer's figures
python benchmarks/reading_accuracy.py --calibration   how often each confidence is right
"""

import argparse
import importlib
import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from hashlib import sha256
from pathlib import Path

from invoices.reading.reader import read
from invoices.reading.values import Recipient

SHARED = Path(__file__).resolve().parents[2] / "shared"
COLUMNS = ("documents", "key_fields", "other_fields", "line_f1", "sure", "sure_but_wrong")
CONFIDENCES = (0.99, 0.9, 0.7, 0.0)


def cases_of(name: str) -> list[dict]:
    truth = (SHARED / "data" / name / "truth.jsonl").read_text(encoding="utf-8")
    return [json.loads(line) for line in truth.splitlines()]


def parts(cases: list[dict]) -> dict[str, list[dict]]:
    """A third of the layouts are held out: those whose names have the lowest SHA-256."""
    layouts = sorted({case["layout"] for case in cases}, key=lambda n: sha256(n.encode()).digest())
    held = layouts[: round(len(layouts) / 3)]
    return {
        "development": [case for case in cases if case["layout"] not in held],
        "held out": [case for case in cases if case["layout"] in held],
        "whole": cases,
    }


def score(name: str, cases: list[dict]) -> dict:
    with tempfile.TemporaryDirectory() as folder:
        for case in cases:
            Path(folder, case["file"]).symlink_to(SHARED / "data" / name / case["file"])
        Path(folder, "truth.jsonl").write_text("\n".join(map(json.dumps, cases)))
        ledgerlane = Path(sys.executable).with_name("ledgerlane")
        command = [sys.executable, SHARED / "score/documents.py", folder, "--command", ledgerlane]
        return json.loads(subprocess.check_output(command).splitlines()[-1])


def print_scores(names: list[str]) -> None:
    print("| Set | Layouts |", " | ".join(COLUMNS), "|\n" + "|---" * (len(COLUMNS) + 2) + "|")
    for name in names:
        for part, cases in parts(cases_of(name)).items():
            figures = score(name, cases)
            cells = ("" if figures[each] is None else str(figures[each]) for each in COLUMNS)
            print(f"| {name} | {part} |", " | ".join(cells), "|", flush=True)


def print_calibration(names: list[str]) -> None:
    sys.path.append(str(SHARED / "score"))
    scorer = importlib.import_module("documents")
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
