"""A supplier's statement in a PDF, as the table that it prints."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from invoices.reading.values import Unreadable
from invoices.tables.refusals import Refused
from invoices.tables.sheets import Cell, Sheet, sheets

_MONEY = re.compile(
    r"(?<![\w/.,-])[-(−]?[£€$]?-?\d{1,3}(?:[,.']?\d{3})*[.,]\d\d(?![\d/%]|[.,]\d)(?:[)-]| ?CR\b)?"
)
_CREDIT_COLUMN = re.compile(r"(?i)\b(credits?|payments|paid|haben|crédit|haber)\b")
_DEBIT_COLUMN = re.compile(r"(?i)\b(debits?|charges|invoices|amount|soll|débit|debe)\b")
_BALANCE_COLUMN = re.compile(r"(?i)\b(balance|outstanding|saldo|solde)\b")
_CREDIT = re.compile(
    r"(?i)\W*(credit( note| memo)?|crn|payment|pmt|receipt|remittance|gutschrift|zahlung|avoir"
    r"|règlement|creditnota|betaling|abono|pago)\b(?! (processing|terminal|fee|card|check))"
)
HEADINGS: list[Cell] = ["date", "supplier", "reference", "description", "amount"]


class Run(NamedTuple):
    """Words that stand together on a row."""

    text: str
    left: float
    right: float


def is_credit(description: str) -> bool:
    return bool(_CREDIT.match(description))


def to_sheets(data: bytes) -> list[Sheet]:
    if not data.startswith(b"%PDF"):
        return sheets(data)
    from invoices.reading.isolation import isolated

    try:
        rows = list(_entries(isolated(_rows_of, data)))
    except Unreadable as refusal:
        raise Refused(str(refusal)) from refusal
    if not rows:
        raise Refused("No line in this PDF has both a date and an amount.")
    return [Sheet("", [HEADINGS, *rows])]


def _rows_of(data: bytes) -> list[list[Run]]:
    from invoices.reading.fields.layout import lay_out
    from invoices.reading.formats import Format
    from invoices.reading.isolation import begin_step
    from invoices.reading.pages import cheapest_page
    from invoices.reading.sheets import open_sheets

    rows = []
    with open_sheets(data, Format.PDF) as pdf:
        for number in range(1, len(pdf) + 1):
            begin_step()
            layout = lay_out(cheapest_page(pdf, number))
            rows += [[Run(e.text, e.rect[0], e.rect[2]) for e in row] for row in layout.rows]
    return rows


def _entries(rows: Sequence[list[Run]]) -> Iterator[list[Cell]]:
    from invoices.reading.fields.dates import find_dates

    columns: list[tuple[Run, int]] = []
    supplier = next((e.text for row in rows for e in row if "statement" not in e.text.lower()), "")
    for row in rows:
        text = "  ".join(each.text for each in row)
        dates = [each for each in find_dates(text) if not each.bare]
        if not dates:
            is_headings = len(row) > 2 and not re.search(r"\d", text)
            columns = (is_headings and _columns(row)) or columns
            continue
        rest = text
        for each in dates:
            rest = rest[: each.start] + " " * (each.end - each.start) + rest[each.end :]
        # An entry has its date in one of its first columns, with no label such as "Due by".
        labelled = re.search(r"(?i)\b(date|due|as (at|of)|total|balance)\b", text[: dates[0].start])
        if not labelled and (amount := _amount(row, rest, columns)):
            said = " ".join(_MONEY.sub(" ", rest).split())
            reference = next((each for each in said.split() if re.search(r"\d", each)), "")
            yield [text[dates[0].start : dates[0].end], supplier, reference, said, amount]


def _columns(row: Sequence[Run]) -> list[tuple[Run, int]]:
    """Each money column's heading, with 1 for charges, -1 for credits and 0 for a balance."""
    kinds = ((_BALANCE_COLUMN, 0), (_CREDIT_COLUMN, -1), (_DEBIT_COLUMN, 1))
    signs = ((run, [sign for words, sign in kinds if words.search(run.text)]) for run in row)
    return [(run, found[0]) for run, found in signs if found]


def _amount(row: Sequence[Run], undated: str, columns: Sequence[tuple[Run, int]]) -> str:
    """The first figure that is not nil, and not under a balance while there are other columns."""
    start = 0
    for run in row:
        for figure in _MONEY.findall(undated[start : start + len(run.text)]):
            nearest = min(columns, key=lambda e: _apart(e[0], run), default=(run, 1))[1]
            if re.search("[1-9]", figure) and (nearest or not any(sign for _, sign in columns)):
                unsigned = re.sub(r"[-−()]| ?CR", "", figure)
                return f"-{unsigned}" if nearest < 0 or unsigned != figure else unsigned
        start += len(run.text) + 2
    return ""


def _apart(heading: Run, cell: Run) -> float:
    return min(abs(heading.right - cell.right), abs(heading.left - cell.left))
