"""A column of cells as typed values, read one way throughout."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from invoices.tables import amounts, dates
from invoices.tables.kinds import Column, Type
from invoices.tables.refusals import BadCell, Refused, Unsettled, quoted
from invoices.tables.sheets import Cell
from invoices.tables.spelling import text

_NOTHING = {"", "null", "n/a", "none"}
_PLAIN_ENOUGH = 2_000  # Cells that agree on a reading. A later one that differs fails to parse.


@dataclass(frozen=True)
class Cells:
    column: Column
    heading: str
    cells: Sequence[Cell]
    places: Sequence[str]

    def shown(self, cell: Cell) -> str:
        return f"{self.places[self.cells.index(cell)]}: {quoted(cell)}"


def typed(cells: Cells, *, answer: str | None, country: str | None) -> list[Any]:
    """Each cell's value: None where it is empty, and a `BadCell` where it is wrong."""
    parse = _parser(cells, answer, country)
    is_text = cells.column.type is Type.TEXT
    values: dict[Cell, Any] = {}
    for cell in dict.fromkeys(cells.cells):
        try:
            values[cell] = None if cell == "" else parse(cell)
        except BadCell as error:
            empty = not is_text and text(cell).lower() in _NOTHING
            values[cell] = None if empty else BadCell(f"{quoted(cell)} {error}")
    return [values[cell] for cell in cells.cells]


def _parser(cells: Cells, answer: str | None, country: str | None) -> Callable[[Cell], object]:
    match cells.column.type:
        case Type.TEXT:
            return partial(_text, max_length=cells.column.max_length)
        case Type.CURRENCY:
            return lambda cell: None if cell == "$" else amounts.currency(cell)
        case Type.DATE:
            return partial(dates.parse, order=_date_order(cells, answer, country))
        case Type.MONEY | Type.NUMBER:
            mark = _decimal_mark(cells, answer, country)
            return partial(amounts.parse, mark=mark, credit_sign=cells.column.credit_sign)


def _text(cell: Cell, max_length: int) -> str | None:
    words = text(cell).replace("\x00", "")
    if len(words) > max_length:
        raise BadCell(f"is longer than {max_length:,} characters")
    return words or None


def _date_order(cells: Cells, answer: str | None, country: str | None) -> str:
    order, doubtful = _evidence(cells, dates.readings)
    if doubtful is None:
        return order or "dmy"
    usual = dates.usual_order(country)
    # Where the year may come first, 24-03-15 proves nothing about days and months.
    if dates.YEAR_FIRST in (usual, answer) and dates.readings(doubtful, [dates.YEAR_FIRST]):
        order = None
    order = order or answer or (None if usual == dates.YEAR_FIRST else usual)
    if order not in dates.ORDERS:
        raise Unsettled(
            f"{cells.shown(doubtful)} can be read as more than one date, and no date in "
            f"{quoted(cells.heading)} settles which. Say whether the day or the month is first.",
            topic=cells.column.name,
        )
    return order


def _decimal_mark(cells: Cells, answer: str | None, country: str | None) -> str:
    mark, doubtful = _evidence(cells, amounts.readings)
    if mark or doubtful is None:
        return mark or "."
    usual = amounts.usual_mark(country)
    # Money with three decimals is likelier to be thousands from abroad, so ask.
    if cells.column.type is Type.MONEY and usual and usual in str(doubtful):
        usual = None
    mark = answer or usual
    if mark not in amounts.MARKS:
        raise Unsettled(
            f"{cells.shown(doubtful)} may have a decimal mark or a thousands separator, and no "
            f"number in {quoted(cells.heading)} settles which. Say which it is.",
            topic=cells.column.name,
        )
    return mark


def _evidence(
    cells: Cells, readings: Callable[[Cell], Mapping[str, object]]
) -> tuple[str | None, Cell | None]:
    """The way of reading that the column proves, and its first cell that depends on the way."""
    proofs: dict[str, Cell] = {}
    doubtful = None
    for count, cell in enumerate(dict.fromkeys(cells.cells)):
        found = readings(cell)
        if len(found) == 1:
            proofs.setdefault(next(iter(found)), cell)
        if doubtful is None and found and (len(found) == 1 or len(set(found.values())) > 1):
            doubtful = cell
        if proofs and count > _PLAIN_ENOUGH:
            break
    if len(proofs) > 1:
        first, second = (cells.shown(cell) for cell in proofs.values())
        raise Refused(f"{quoted(cells.heading)} is written in two ways. {first}. {second}.")
    return next(iter(proofs), None), doubtful
