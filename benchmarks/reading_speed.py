"""Times `ledgerlane read` beside invoice2data and RapidOCR, whole process, on the same files.

    uv venv peers && uv pip install --python peers invoice2data rapidocr onnxruntime
    .venv/bin/python benchmarks/reading_speed.py peers PDF_FOLDER RECEIPT_FOLDER

The two sides take turns, and the middle run of each counts. invoice2data needs `pdftotext`.
"""

import argparse
import io
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from reportlab.pdfgen.canvas import Canvas

LEDGERLANE = [str(Path(sys.executable).with_name("ledgerlane")), "read", "--json"]
RAPIDOCR = "import sys, rapidocr; ocr = rapidocr.RapidOCR(); [ocr(f).txts for f in sys.argv[1:]]"


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def cost(command: list[str]) -> Cost:
    """CPU time is that of all the processes, and memory that of the largest."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed")
    seconds = time.perf_counter() - start
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def compare(title: str, ours: list[str], theirs: list[str], files: list[Path], runs: int) -> None:
    names = [str(file) for file in files]
    costs = [(cost(ours + names), cost(theirs + names)) for _ in range(runs)]
    we, they = (Cost(*map(median, zip(*side, strict=True))) for side in zip(*costs, strict=True))
    print(
        f"{title}, {len(files)} files: {we.seconds:.2f} s against {they.seconds:.2f} s "
        f"({they.seconds / we.seconds:.1f}x); CPU {we.cpu_seconds:.2f} s against "
        f"{they.cpu_seconds:.2f} s ({they.cpu_seconds / we.cpu_seconds:.1f}x); "
        f"{we.megabytes:.0f} MB against {they.megabytes:.0f} MB"
    )


def long_invoice(pages: int) -> bytes:
    """Ten lines a page."""
    canvas = Canvas(file := io.BytesIO())
    for page in range(pages):
        rows = [("Harbour Tools Ltd",), ("Invoice number: HT-2041",), ("Date: 17 March 2026",)]
        rows += [(f"Page {page + 1} of {pages}",), ("Description", "Quantity", "Price", "Amount")]
        rows += [(f"Steel bolt, size {page}.{n}", "2", "5.00", "10.00") for n in range(10)]
        if page == pages - 1:
            totals = {"Subtotal": 100, "VAT 20%": 20, "Total GBP": 120}
            rows += [("", "", label, f"{each * pages:,.2f}") for label, each in totals.items()]
        for index, row in enumerate(rows):
            for left, text in zip((50, 300, 380, 480), row, strict=False):
                canvas.drawString(left, 780 - 20 * index, text)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("peers", "pdfs", "receipts"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--only", choices=["pdfs", "receipts", "long"])
    options = parser.parse_args()
    peers = options.peers / "bin"
    if options.only in (None, "pdfs"):
        pdfs = sorted(options.pdfs.glob("*.pdf"))
        with TemporaryDirectory() as folder:
            # invoice2data remembers a file's text by its name, so repeats need names of their own.
            copies = [Path(shutil.copy(f, f"{folder}/{n}.pdf")) for n, f in enumerate(pdfs * 10)]
            for files in (pdfs[:1], pdfs, copies):
                compare(
                    "Text PDFs", [*LEDGERLANE, "--quick"], [str(peers / "invoice2data")], files, 5
                )
    if options.only in (None, "receipts"):
        receipts = sorted(options.receipts.glob("*.jpg"))
        compare("Receipts", LEDGERLANE, [str(peers / "python"), "-c", RAPIDOCR], receipts, 1)
    if options.only in (None, "long"):
        with TemporaryDirectory() as folder:
            for pages in (25, 50, 100, 200):
                (path := Path(folder, "long.pdf")).write_bytes(long_invoice(pages))
                _, cpu, megabytes = cost([*LEDGERLANE, str(path)])
                print(f"One invoice of {pages} pages: CPU {cpu:.2f} s, {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
