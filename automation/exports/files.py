"""Tables as files. A supplier's text is never taken for a formula."""

import csv
import datetime as dt
import io
import zipfile
from collections.abc import Mapping
from decimal import Decimal

import xlsxwriter

from automation.exports.layouts import Cell, Table

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def zipped_csvs(tables: Mapping[str, Table], *, date_format: str) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, rows in tables.items():
            if rows:
                archive.writestr(f"{name}.csv", _csv(rows, date_format))
    return buffer.getvalue()


def workbook(tables: Mapping[str, Table]) -> bytes:
    buffer = io.BytesIO()
    options = {
        "strings_to_formulas": False,
        "strings_to_urls": False,
        "default_date_format": "yyyy-mm-dd",
    }
    with xlsxwriter.Workbook(buffer, options) as book:
        bold = book.add_format({"bold": True})
        for name, rows in tables.items():
            sheet = book.add_worksheet(name)
            sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
            sheet.write_row(0, 0, list(rows[0]) if rows else ["None in this batch"], bold)
            for at, row in enumerate(rows, 1):
                sheet.write_row(at, 0, list(row.values()))
            sheet.freeze_panes(1, 0)
            sheet.autofit()
    return buffer.getvalue()


def _csv(rows: Table, date_format: str) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(rows[0])
    writer.writerows([_text(cell, date_format) for cell in row.values()] for row in rows)
    return text.getvalue()


def _text(cell: Cell, date_format: str) -> str | None:
    if isinstance(cell, dt.date):
        return cell.strftime(date_format)
    if isinstance(cell, Decimal):
        return f"{cell:f}"
    return as_text(cell)


def as_text(cell: str | None) -> str | None:
    return f"'{cell}" if cell and cell.startswith(FORMULA_STARTS) else cell
