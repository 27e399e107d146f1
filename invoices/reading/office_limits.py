"""Refuses a Word, Excel or HTML file that is past a limit, which Docling takes minutes to show."""

import io
import re
import zipfile

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from invoices.reading import limits
from invoices.reading.formats import Format
from invoices.reading.values import Unreadable

# No fewer than are set on an A4 page.
ROWS_A_PAGE = 55


def check_office_limits(data: bytes, form: Format) -> None:
    if form == Format.HTML:
        rows = len(re.findall(rb"(?i)<tr[\s>]", data))
    else:
        archive = zipfile.ZipFile(io.BytesIO(data))
        if sum(entry.file_size for entry in archive.infolist()) > limits.ARCHIVE_BYTES:
            raise Unreadable("The file unpacks to more than the limit of 500 MB. Send it as a PDF.")
        try:
            rows = _sheet_rows(data) if form == Format.XLSX else _word_rows(archive)
        except (CalamineError, zipfile.BadZipFile) as error:
            raise Unreadable(limits.DAMAGED) from error
    limits.check_pages(rows // ROWS_A_PAGE)


def _word_rows(archive: zipfile.ZipFile) -> int:
    return archive.read("word/document.xml").count(b"</w:tr>")


def _sheet_rows(data: bytes) -> int:
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    shown = (each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible)
    sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in shown)
    return sum(any(row) for sheet in sheets if sheet.height for row in sheet.iter_rows())
