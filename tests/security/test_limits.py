"""Far past each limit, the refusal names it and needs little memory."""

import io
import json
import resource
import socket
import subprocess
import sys
import zipfile
from contextlib import contextmanager

import psutil
import pytest
import xlsxwriter
from PIL import Image

from tests.installation import COMMAND, wait_until
from tests.invoices.reading.papers import a_zip, an_einvoice, saved

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the cap")

MB = 1024 * 1024
CAP = 500 * MB
# Several times what is needed. Unlike the time-out, it does not depend on the load.
PROCESSOR_SECONDS = 30
SHEET = "xl/worksheets/sheet1.xml"


def capped(*arguments):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP))
        resource.setrlimit(resource.RLIMIT_CPU, (PROCESSOR_SECONDS, PROCESSOR_SECONDS))

    command = [COMMAND, *arguments]
    return subprocess.run(command, preexec_fn=cap, capture_output=True, text=True, timeout=240)


def a_pdf_of(pages, resources=b"", *more):
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Count %d/Kids[%s]>>" % (pages, b"3 0 R " * pages),
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]%s>>" % resources,
        *more,
    ]
    body = b"".join(b"%d 0 obj%s endobj\n" % each for each in enumerate(objects, 1))
    return b"%%PDF-1.4\n%strailer<</Root 1 0 R>>" % body


def a_scan_of(side):
    image = b"/Subtype/Image/Width %d/Height %d/ColorSpace/DeviceRGB/BitsPerComponent 8" % (
        side,
        side,
    )
    return a_pdf_of(
        1,
        b"/Contents 4 0 R/Resources<</XObject<</I 5 0 R>>>>",
        b"<</Length 24>>stream\n595 0 0 842 0 0 cm /I Do\nendstream",
        b"<<%s/Length 1>>stream\n0\nendstream" % image,
    )


def inflating(name, piece, times):
    file = io.BytesIO()
    archive = zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1)
    with archive, archive.open(name, "w") as member:
        member.writelines([piece] * times)
    return file.getvalue()


def a_workbook_with_a_cell_at(place):
    """Its stated size is that of the first cell."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        book.add_worksheet().write_number("A1", 1)
    parts = {name: zipfile.ZipFile(file).read(name) for name in zipfile.ZipFile(file).namelist()}
    far = b'<row r="%s"><c r="%s"><v>1</v></c></row>' % (place.lstrip(b"ABCDFX"), place)
    return a_zip(parts | {SHEET: parts[SHEET].replace(b"</sheetData>", far + b"</sheetData>")})


def frames(count):
    page = Image.new("1", (8, 8))
    return saved(page, "TIFF", save_all=True, append_images=[page] * (count - 1))


DOCUMENTS = {
    "large.pdf": (lambda: b"%PDF-" + bytes(50 * MB), "limit of 50 MB"),
    "long.pdf": (lambda: a_pdf_of(100_000), "limit of 200 pages"),
    "long.tif": (lambda: frames(201), "limit of 200 pages"),
    "long.html": (lambda: b"<html>" + b"<p>A line" * 4_000_000, "limit of 200 pages"),
    "long.docx": (
        lambda: inflating("word/document.xml", b"<w:p><w:r/></w:p>" * 60_000, 450),
        "limit of 200 pages",
    ),
    "stray.xlsx": (lambda: a_workbook_with_a_cell_at(b"XFD900000"), "cells"),
    "lines.xml": (lambda: an_einvoice(extra="<InvoiceLine/>" * 3_500_000), "limit of 2,000"),
    "huge.png": (lambda: saved(Image.new("1", (10_001, 10_000)), "PNG"), "100 megapixels"),
    "huge.pdf": (lambda: a_scan_of(20_000), "100 megapixels"),
    "many.zip": (lambda: a_zip(dict.fromkeys(map(str, range(1001)), b"x")), "1,000 files"),
    "inflating.zip": (lambda: inflating("a.pdf", bytes(MB), 501), "limit of 500 MB"),
    "deep.zip": (lambda: a_zip({"2.zip": a_zip({"3.zip": a_zip({"a": b"x"})})}), "two levels"),
}
TABLES = {
    "large.csv": (lambda: b"date,amount\n" * 5_000_000, "limit of 50 MB"),
    "long.csv": (lambda: b"date,amount\n" + b"1,1\n" * 12_000_000, "1,000,000 rows"),
    "old-mac.csv": (lambda: b"date,amount\r" + b"1,1\r" * 12_000_000, "1,000,000 rows"),
    "blank.csv": (lambda: b"date,amount" + b"\n" * 48_000_000, "1,000,000 rows"),
    "wide.csv": (lambda: b"date,amount" + b"," * 48_000_000, "cells"),
    "long.xlsx": (lambda: a_workbook_with_a_cell_at(b"B1048576"), "1,000,000 rows"),
    "stray.xlsx": (lambda: a_workbook_with_a_cell_at(b"XFD900000"), "cells"),
}


def test_each_document_past_a_limit_is_refused_by_name(tmp_path):
    for name, (make, _) in DOCUMENTS.items():
        (tmp_path / name).write_bytes(make())
    answers = capped("read", "--json", *(tmp_path / name for name in DOCUMENTS)).stdout
    errors = [json.loads(line).get("error") or "none" for line in answers.splitlines()]
    unnamed = [
        f"{name}: {error}"
        for (name, (_, limit)), error in zip(DOCUMENTS.items(), errors, strict=True)
        if limit not in error
    ]
    assert "\n".join(unnamed) == ""


@pytest.mark.parametrize("name", TABLES)
def test_each_table_past_a_limit_is_refused_by_name(tmp_path, name):
    make, limit = TABLES[name]
    (tmp_path / name).write_bytes(make())
    assert limit in capped("preview", "history", tmp_path / name).stderr[-300:]


@contextmanager
def with_little_room(live):
    """The web process may grow by less than the files that it is about to be sent."""
    web = live.child("web")
    _, hard = usual = web.rlimit(psutil.RLIMIT_DATA)
    web.rlimit(psutil.RLIMIT_DATA, (web.memory_info().data + 90 * MB, hard))
    try:
        yield
        assert web.is_running()
    finally:
        web.rlimit(psutil.RLIMIT_DATA, usual)


def test_the_web_process_lists_a_file_past_the_limit_without_holding_it_in_memory(live):
    details = {"name": "Limits", "slug": "limits", "country": "GB", "currency": "GBP"}
    live.api.post("businesses/", json=details).raise_for_status()
    large = {"file": ("large.pdf", bytes(99 * MB))}
    with with_little_room(live):
        document = live.api.post("businesses/limits/documents/", files=large).json()
        table = live.api.post("businesses/limits/imports/history/", files=large).json()
    assert (document["state"], document["size"]) == ("failed", 99 * MB)
    assert "limit of 50 MB" in document["reason"]
    assert "limit of 50 MB" in table["reason"]


@contextmanager
def a_post(live, header):
    with socket.create_connection(("127.0.0.1", live.port), timeout=60) as connection:
        connection.sendall(f"POST / HTTP/1.1\r\nHost: localhost\r\n{header}\r\n\r\n".encode())
        yield connection


def test_a_request_that_declares_too_much_is_answered_before_any_of_it_is_sent(live):
    with a_post(live, f"Content-Length: {10**11}\r\nExpect: 100-continue") as connection:
        answer = connection.recv(1000)
    assert answer.startswith(b"HTTP/1.1 413")
    assert b"50 MB a file" in answer


def test_a_request_of_no_declared_length_is_answered_once_it_passes_the_limit(live):
    with with_little_room(live), a_post(live, "Transfer-Encoding: chunked") as connection:
        for _ in range(101):
            connection.sendall(b"%x\r\n%s\r\n" % (MB, bytes(MB)))
        assert connection.recv(1000).startswith(b"HTTP/1.1 413")
    wait_until(live.is_healthy)
