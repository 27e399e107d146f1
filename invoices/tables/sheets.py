"""A file's bytes as sheets of cells."""

import csv
import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from itertools import islice

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    PasswordError,
    SheetVisibleEnum,
)

from invoices.reading.limits import ARCHIVE_BYTES, CELLS, FILE_BYTES, TOO_MANY_CELLS
from invoices.reading.workbooks import far_extents
from invoices.tables.refusals import Refused

# A workbook's numbers and dates arrive typed, so they are never in doubt.
Cell = str | Decimal | date

MAX_ROWS = 1_000_000
TOP_ROWS = 100  # How far down titles and notes may push the headings.

_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_NOT_TEXT = (b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"\x1f\x8b")
_ENCODINGS = ["utf-8", "windows-1252", "latin-1"]  # In this order, after any byte-order mark.
_FIGURE = re.compile(r"(?:[A-Z]{3} )?\W*\d[\d ,.']*\W*(?:[A-Z]{2,3})?")
_UNREADABLE = "This is not a CSV file or an Excel workbook, or it is damaged."


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: list[list[Cell]]
    position: int = 0


def sheets(data: bytes) -> list[Sheet]:
    if not data.strip():
        raise Refused("The file is empty.")
    if data.startswith(_NOT_TEXT):
        raise Refused(_UNREADABLE)
    return _workbook(data) if data.startswith(_WORKBOOK) else [_delimited(data)]


def check_size(size: int) -> None:
    if size > FILE_BYTES:
        raise Refused(f"The file is over the limit of {FILE_BYTES >> 20} MB. Split it in parts.")


def check_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise Refused(f"The file is over the limit of {MAX_ROWS:,} rows. Split it in parts.")


def decoded(data: bytes) -> str:
    from bs4 import UnicodeDammit  # Slow to load, and most processes never read a table.

    return (UnicodeDammit(data, user_encodings=_ENCODINGS).unicode_markup or "").rstrip("\x1a\x00")


def _delimited(data: bytes) -> Sheet:
    text = decoded(data)
    if not text or "\x00" in text:
        raise Refused(f"{_UNREADABLE} It holds null bytes, which text never does.")
    rows: list[list[Cell]] = []
    try:
        separator = max(",;\t|", key=lambda each: _regularity(text[:65_536], each))
        _check_cells(text.count(separator))
        _check_length(text, separator)
        for record in _records(text, separator):
            rows.append([cell.strip() for cell in record])  # noqa: PERF401 - An error needs the count.
    except csv.Error as error:
        raise Refused(_open_quote(len(rows) + 1)) from error
    if len(rows) < text.count("\n"):
        _check_quotes(rows, separator)
    return Sheet("", rows)


def _check_length(text: str, separator: str) -> None:
    """Counting first is quicker than keeping every cell."""
    if max(text.count("\n"), text.count("\r")) > MAX_ROWS:
        filled = 0
        for number, record in enumerate(_records(text, separator)):
            filled += any(record)
            # Some programs leave an empty line after each row, but not more.
            check_rows(max(filled, number // 2) - TOP_ROWS)


def _records(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)


def _regularity(text: str, separator: str) -> int:
    """How many separators stand in rows of one width: the true one cuts most rows alike."""
    widths = Counter(map(len, islice(_records(text, separator), 2 * TOP_ROWS)))
    return max((count * (width - 1) for width, count in widths.items()), default=0)


def _check_quotes(rows: list[list[Cell]], separator: str) -> None:
    """A stray quotation mark swallows the rows after it into one cell, with no error."""
    width = Counter(len(row) for row in rows if row).most_common(1)[0][0] if any(rows) else 0
    for number, row in enumerate(rows, 1):
        for cell in map(str, row):
            if "\n" in cell and cell.count(separator) >= max(width - 1, 1):
                later = cell.split("\n", 1)[1]
                if re.search(r"\d[.,]\d\d\b|\d[-/.]\d+[-/.]\d", later):
                    raise Refused(_open_quote(number))


def _open_quote(row: int) -> str:
    return f"Row {row}: a quotation mark is opened and not closed, so the rows run together."


def _workbook(data: bytes) -> list[Sheet]:
    try:
        if data.startswith(b"PK"):
            _check_archive(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        return [
            Sheet(each.name, _rows(book, each.name), position)
            for position, each in enumerate(book.sheets_metadata)
            if each.visible == SheetVisibleEnum.Visible
        ]
    except PasswordError as error:
        raise Refused("The workbook has a password. Save a copy without one.") from error
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise Refused(_UNREADABLE) from error


def _rows(book: CalamineWorkbook, name: str) -> list[list[Cell]]:
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    except MergedCellsNotSupported:
        sheet, merged = book.get_sheet_by_name(name, load_merged_cells=False), []
    grid = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows = [list(map(_cell, row)) for row in grid]
    # A date or a name merged down several rows holds for each. A number would be counted twice.
    for (top, left), (bottom, _) in merged:
        block = [row for row in rows[top : bottom + 1] if left < len(row)]
        if block and not _FIGURE.fullmatch(str(block[0][left])):
            for row in block[1:]:
                row[left] = block[0][left]
    return rows


def _check_archive(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > ARCHIVE_BYTES:
            raise Refused(f"The workbook is over the limit of {ARCHIVE_BYTES >> 20} MB unpacked.")
        for rows, columns in far_extents(archive):
            check_rows(rows - TOP_ROWS)
            _check_cells(rows * columns)


def _check_cells(count: int) -> None:
    if count > CELLS:
        raise Refused(TOO_MANY_CELLS)


def _cell(value: object) -> Cell:
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, datetime):
        return value.date()
    if isinstance(value, date):
        return value
    if isinstance(value, float | int) and not isinstance(value, bool):
        return Decimal(f"{value:.15g}")  # Excel keeps 15 digits; the rest is binary noise.
    return value.value if isinstance(value, CellError) else str(value)
