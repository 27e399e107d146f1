"""Reports that are cut into sections, with the supplier or the account above its rows."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from invoices.tables import dates
from invoices.tables.sheets import Cell, Sheet

_GROUPED_BY = re.compile(r"(?i)\bby (vendor|supplier|contact|account)|\b(account) transactions")
_is_date = lru_cache(maxsize=4096)(dates.is_date)


def in_sections(rows: Sequence[list[Cell]]) -> bool:
    """Whether the first row under the headings is a lone label, with an entry under it."""
    return len(rows) > 2 and bool(_label(rows[0])) and any(map(dates.is_date, rows[1] + rows[2]))


def with_sections_as_a_column(sheet: Sheet, start: int) -> Sheet:
    """Puts each section's label before its dated rows, so that it is mapped like any column."""
    title = " ".join(str(cell) for row in sheet.rows[: start - 1] for cell in row)
    named = _GROUPED_BY.search(title)
    heading = f"{(named[1] or named[2]).capitalize()} section" if named else "Section"
    rows: list[list[Cell]] = [[] for _ in range(start - 1)]
    rows.append([heading, *sheet.rows[start - 1]])
    label = ""
    for row in sheet.rows[start:]:
        label = _label(row) or label
        rows.append([label if any(map(_is_date, row)) else "", *row])
    return replace(sheet, rows=rows)


def _label(row: list[Cell]) -> str:
    filled = [cell for cell in row if cell != ""]
    return str(filled[0]) if len(filled) == 1 and not _is_date(filled[0]) else ""
