"""Refuses a Word, Excel or HTML file that is past a limit, which Docling takes minutes to show."""

import io
import re
import zipfile

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from invoices.reading import limits
from invoices.reading.formats import Format
from invoices.reading.values import Unreadable
from invoices.reading.workbooks import far_extents, pieces

# No fewer than are set on an A4 page.
ROWS_A_PAGE = 55


def check_office_limits(data: bytes, form: Format) -> None:
    if form == Format.HTML:
        rows = _lines(*(_count(tags, data) for tags in (b"tr", b"t[dh]", b"(?:p|br|li)")))
    else:
        archive = zipfile.ZipFile(io.BytesIO(data))
        if sum(entry.file_size for entry in archive.infolist()) > limits.ARCHIVE_BYTES:
            raise Unreadable("The file unpacks to more than the limit of 500 MB. Send it as a PDF.")
        try:
            rows = _sheet_rows(data, archive) if form == Format.XLSX else _word_rows(archive)
        except (CalamineError, zipfile.BadZipFile) as error:
            raise Unreadable(limits.DAMAGED) from error
    limits.check_pages(rows // ROWS_A_PAGE)


def _word_rows(archive: zipfile.ZipFile) -> int:
    rows = cells = paragraphs = 0
    for piece in pieces(archive, "word/document.xml"):
        rows += piece.count(b"</w:tr>")
        cells += piece.count(b"</w:tc>")
        paragraphs += piece.count(b"</w:p>")
        limits.check_pages(_lines(rows, cells, paragraphs) // ROWS_A_PAGE)
    return _lines(rows, cells, paragraphs)


def _count(tags: bytes, page: bytes) -> int:
    return sum(1 for _ in re.finditer(rb"(?i)<%s[\s/>]" % tags, page))


def _lines(rows: int, cells: int, paragraphs: int) -> int:
    """A cell's first paragraph is on its row's line."""
    return rows + max(paragraphs - cells, 0)


def _sheet_rows(data: bytes, archive: zipfile.ZipFile) -> int:
    if any(rows * columns > limits.CELLS for rows, columns in far_extents(archive)):
        raise Unreadable(limits.TOO_MANY_CELLS)
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    shown = (each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible)
    sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in shown)
    return sum(any(row) for sheet in sheets if sheet.height for row in sheet.iter_rows())
