"""Word, Excel and HTML files, through Docling. Importing this takes seconds."""

import io
import logging
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from docling.datamodel.base_models import InputFormat
from docling.document_converter import DocumentConverter
from docling.exceptions import ConversionError
from docling_core.types.doc import (
    ContentLayer,
    DoclingDocument,
    GroupLabel,
    InlineGroup,
    NodeItem,
    RichTableCell,
    TableItem,
    TextItem,
    TitleItem,
)
from docling_core.types.io import DocumentStream

from invoices.reading import limits
from invoices.reading.formats import Format
from invoices.reading.typesetting import Table, typeset
from invoices.reading.values import Unreadable

INPUTS = {
    Format.DOCX: InputFormat.DOCX,
    Format.XLSX: InputFormat.XLSX,
    Format.HTML: InputFormat.HTML,
}

# Its complaints reach the user as a refusal.
logging.getLogger("docling").setLevel(logging.CRITICAL)


@lru_cache(maxsize=1)  # A file is opened once to be read, and again for its pictures.
def as_pdf(data: bytes, form: Format) -> bytes:
    """These formats have no fixed pages, so they are given some for a reviewer to look at."""
    if form == Format.HTML:
        # Docling runs lines together where they mix styles, unless a block parts them.
        data = re.sub(rb"(?i)<br\b[^<>]*>", b"<p></p>", data)
    stream = DocumentStream(name=f"document.{INPUTS[form].value}", stream=io.BytesIO(data))
    try:
        document = DocumentConverter([INPUTS[form]]).convert(stream).document
    except ConversionError as error:
        raise Unreadable(limits.DAMAGED) from error
    return pdf_of(document)


def pdf_of(document: DoclingDocument) -> bytes:
    # Docling lists a Word file's letterhead after its body.
    items = sorted(
        (child.resolve(document) for child in document.body.children),
        key=lambda item: not getattr(item, "name", "").startswith("page header"),
    )
    return typeset(table for item in items for table in _tables(item, document))


def _tables(item: NodeItem, document: DoclingDocument) -> Iterator[Table]:
    """Everything as tables of text. A paragraph is a table of one cell."""
    if item.content_layer in (ContentLayer.INVISIBLE, ContentLayer.NOTES):
        return
    children = [child.resolve(document) for child in item.children]
    if isinstance(item, TableItem):
        yield from _table(item, document)
    elif getattr(item, "label", None) == GroupLabel.SHEET:
        yield _sheet(children)
    elif isinstance(item, InlineGroup):
        yield from _paragraph("".join(getattr(child, "text", "") for child in children))
    else:
        # An HTML file's title is not on its page.
        is_title = item.content_layer == ContentLayer.FURNITURE and isinstance(item, TitleItem)
        if isinstance(item, TextItem) and not is_title:
            yield from _paragraph(item.text)
        for child in children:
            yield from _tables(child, document)


def _paragraph(text: str) -> Iterator[Table]:
    """Tabs and runs of spaces are how people make columns without a table."""
    yield from ([re.split(r"\t+| {3,}", line)] for line in text.splitlines() if line.strip())


def _table(item: TableItem, document: DoclingDocument) -> Iterator[Table]:
    contents = {
        (cell.start_row_offset_idx, cell.start_col_offset_idx): (
            list(_tables(cell.ref.resolve(document), document))
            if isinstance(cell, RichTableCell)
            else [[[cell.text]]]
        )
        for cell in item.data.table_cells
    }
    inner = [table for place in sorted(contents) for table in contents[place]]
    # Emails are laid out in tables within tables, of which only the innermost are real.
    if any(len(row) > 1 for table in inner for row in table) or item.data.num_cols == 1:
        yield from inner
    else:
        yield _grid(
            {
                place: "\n".join(row[0] for table in tables for row in table)
                for place, tables in contents.items()
            }
        )


def _sheet(items: list[NodeItem]) -> Table:
    """Docling cuts a sheet into islands of cells, which parts a label from its value."""
    cells = {}
    for item in items:
        if isinstance(item, TableItem | TextItem) and item.prov:
            top, left = int(item.prov[0].bbox.t), int(item.prov[0].bbox.l)
            if isinstance(item, TextItem):
                cells[top, left] = item.text
                continue
            for cell in item.data.table_cells:
                cells[top + cell.start_row_offset_idx, left + cell.start_col_offset_idx] = cell.text
    return _grid(cells)


def _grid(cells: dict[tuple[int, int], str]) -> Table:
    rows: dict[int, dict[int, str]] = defaultdict(dict)
    for (row, column), text in sorted(cells.items()):
        if text.strip():
            rows[row][column] = text
    columns = sorted({column for row in rows.values() for column in row})
    return [[row.get(column, "") for column in columns] for row in rows.values()]
