import json
import subprocess
import sys
from pathlib import Path

from tests.invoices.reading.papers import a_pdf, a_zip, an_einvoice

LEDGERLANE = Path(sys.executable).with_name("ledgerlane")


def run(folder, files, *arguments, python=()):
    for name, data in files.items():
        (folder / name).write_bytes(data)
    command = [sys.executable, *python, LEDGERLANE, "read", *arguments, *files]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def test_read_prints_a_line_for_each_bill_and_goes_on_past_an_unreadable_file(tmp_path):
    files = {"empty.pdf": b"", "a.txt": a_pdf(), "b.zip": a_zip({"c.xml": an_einvoice()})}
    result = run(tmp_path, files, "--json", "--country", "gb", "absent.pdf")
    absent, empty, bill, zipped = map(json.loads, result.stdout.splitlines())
    assert result.returncode == 1
    assert "No such file" in absent["error"]
    assert empty == {"file": "empty.pdf", "error": "The file is empty. Send it again."}
    assert (zipped["file"], zipped["part"], zipped["total"]) == ("b.zip", "c.xml", "180.00")
    assert bill == {
        "file": "a.txt",
        "kind": "invoice",
        "supplier": "Harbour Tools Ltd",
        "number": "HT-2041",
        "date": "2026-03-17",
        "due_date": None,
        "currency": "GBP",
        "net": "150.00",
        "tax": "30.00",
        "total": "180.00",
        "po_number": None,
        "iban": None,
        "lines": [
            {"description": "Steel bolts", "quantity": "10", "unit_price": "5.00", "net": "50.00"},
            {"description": "Oak planks", "quantity": "4", "unit_price": "25.00", "net": "100.00"},
        ],
        "charges": [],
        "sure": True,
        "doubts": [],
    }


def test_read_prints_a_table_that_a_documents_text_cannot_steer(tmp_path):
    result = run(tmp_path, {"a.xml": an_einvoice(supplier="Harbour&#155;2J")})
    rows = [" ".join(row.split()) for row in result.stdout.splitlines()]
    assert result.returncode == 0
    assert {"a.xml: invoice, sure", "Supplier Harbour 2J", "Oak planks 4 25.00 100.00"} <= set(rows)


def test_a_quick_reading_of_text_imports_neither_django_nor_ocr(tmp_path):
    imports = run(tmp_path, {"a.pdf": a_pdf()}, "--quick", python=["-X", "importtime"]).stderr
    names = ("pypdfium2", "django", "onnxruntime", "docling")
    assert [name for name in names if name in imports] == ["pypdfium2"]
