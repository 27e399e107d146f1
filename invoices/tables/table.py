"""Reads a file as the rows of an import kind: all of them, or none and the reason."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from invoices.tables import amounts
from invoices.tables.body import IS_TOTAL, Body, body
from invoices.tables.columns import Cells, typed
from invoices.tables.headings import Layout, layout, recognise
from invoices.tables.kinds import Kind, Need, Row, Type
from invoices.tables.refusals import BadCell, Refused, Unsettled, quoted
from invoices.tables.sheets import check_rows, check_size
from invoices.tables.spelling import plain

SHEET = "sheet"  # The topic of the question about which sheet to read.


@dataclass(frozen=True)
class Mapping:
    columns: dict[str, str]  # The heading in the file, by the kind's column name.
    answers: dict[str, str] = field(default_factory=dict)  # By `Unsettled.topic`.


@dataclass(frozen=True)
class Table:
    rows: Sequence[Row]
    skipped: Sequence[tuple[str, str]] = ()  # The place, and why.


@dataclass(frozen=True)
class Source:
    """An opened file: sheets with the likeliest first, or rows from the kind's own reader."""

    kind: Kind
    layouts: Sequence[Layout] = ()
    rows: Sequence[Row] = ()

    @property
    def signature(self) -> str:
        """The same for files with the same headings, which can share a mapping."""
        headings = self.layouts[0].headings if self.layouts else ()
        return hashlib.sha256("\n".join(sorted(headings)).encode()).hexdigest()

    def layout(self, answers: dict[str, str]) -> Layout:
        chosen = (each for each in self.layouts if each.sheet.name == answers.get(SHEET))
        return next(chosen, self.layouts[0])

    def recognised(self, answers: dict[str, str] | None = None) -> Mapping:
        answers = answers or {}
        return Mapping(recognise(self.kind, self.layout(answers)) if self.layouts else {}, answers)


def read(kind: Kind, data: bytes, *, country: str | None = None) -> Table:
    source = open_file(kind, data)
    return read_mapped(source, source.recognised(), country=country)


def open_file(kind: Kind, data: bytes) -> Source:
    check_size(len(data))
    if kind.reader and (rows := kind.reader(data)) is not None:
        check_rows(len(rows))
        return Source(kind, rows=rows)
    layouts = [found for sheet in kind.to_sheets(data) if (found := layout(kind, sheet))]
    if not layouts:
        raise Refused("The file is empty.")
    if len(layouts) > 1:
        layouts.sort(key=lambda each: (_promise(kind, each), len(each.sheet.rows)), reverse=True)
    return Source(kind, layouts)


def read_mapped(
    source: Source, mapping: Mapping, *, country: str | None, to_store: bool = False
) -> Table:
    if not source.layouts:
        return Table(source.rows)
    kind = source.kind
    _check_mapping(kind, source.layout(mapping.answers), mapping, to_store)
    layouts = _layouts_to_read(source, mapping)
    bodies = [body(kind, each, mapping.columns, name_sheet=len(layouts) > 1) for each in layouts]
    check_rows(sum(len(each.rows) for each in bodies))
    _check_no_sheet_repeats(layouts, bodies)
    places = [place for each in bodies for place in each.places]
    cells = {
        column.name: Cells(column, heading, _under(heading, layouts, bodies), places)
        for column in kind.columns
        if (heading := mapping.columns.get(column.name))
    }
    values = {
        name: typed(each, answer=mapping.answers.get(name), country=country)
        for name, each in cells.items()
    }
    _check_cells(places, values)
    _work_out(kind, cells, values)
    if kind.settle:
        kind.settle(values, {name: each.cells for name, each in cells.items()}, mapping.answers)
    skipped = [entry for each in bodies for entry in each.skipped]
    rows = _rows(kind, places, values, skipped)
    if not rows:
        raise Refused("The file has no rows under its headings.")
    left = [each.sheet.name for each in source.layouts if not any(each is one for one in layouts)]
    return Table(rows, skipped + [(f"Sheet “{name}”", "another table") for name in left])


def _promise(kind: Kind, layout: Layout) -> tuple[bool, int]:
    found = set(recognise(kind, layout))
    return bool(layout.sample) and not kind.lacking(found, Need.REQUIRED), len(found)


def _check_mapping(kind: Kind, layout: Layout, mapping: Mapping, to_store: bool) -> None:
    if absent := [each for each in mapping.columns.values() if each not in layout.headings]:
        raise Refused(f"The file has no column headed {quoted(absent[0])}.")
    needs = (Need.REQUIRED, Need.EXPECTED) if to_store else (Need.REQUIRED,)
    if lacking := kind.lacking(set(mapping.columns), *needs):
        names = " or the ".join(column.label.lower() for column in lacking)
        headings = ", ".join(map(quoted, layout.headings[:12]))
        raise Refused(
            f"No column is known to hold the {names}. The headings are {headings}. "
            f"Choose the column, or head it {quoted(lacking[0].name)}."
        )


def _layouts_to_read(source: Source, mapping: Mapping) -> list[Layout]:
    """Every sheet with the mapped headings, as when each month has its own."""
    first = source.layout(mapping.answers)
    if len(source.layouts) == 1 or first.sheet.name == mapping.answers.get(SHEET):
        return [first]
    wanted = set(mapping.columns.values())
    alike = [each for each in source.layouts if wanted.issubset(each.headings)]
    for other in source.layouts:
        usable, known = _promise(source.kind, other)
        if not wanted.issubset(other.headings) and usable and known > len(wanted) / 2:
            raise _which_sheet([*alike, other], "have different headings")
    return sorted(alike, key=lambda each: each.sheet.position)


def _check_no_sheet_repeats(layouts: Sequence[Layout], bodies: Sequence[Body]) -> None:
    """A copy or a filtered view of another sheet would count its rows twice."""
    if len(bodies) > 1:
        held = [set(map(tuple, each.rows)) for each in bodies]
        counts = Counter(row for rows in held for row in rows)
        if any(rows and all(counts[row] > 1 for row in rows) for rows in held):
            raise _which_sheet(layouts, "repeat each other's rows")


def _which_sheet(layouts: Sequence[Layout], fault: str) -> Unsettled:
    names = [each.sheet.name for each in layouts]
    return Unsettled(
        f"The sheets {', '.join(map(quoted, names))} {fault}. Choose the one to import.",
        topic=SHEET,
    )


def _under(heading: str, layouts: Sequence[Layout], bodies: Sequence[Body]) -> list[Any]:
    indexes = [each.headings.index(heading) for each in layouts]
    return [row[index] for index, each in zip(indexes, bodies, strict=True) for row in each.rows]


def _check_cells(places: Sequence[str], values: dict[str, list[Any]]) -> None:
    faults = sorted(
        (index, str(value))
        for column in values.values()
        for index, value in enumerate(column)
        if type(value) is BadCell
    )
    if faults:
        raise Refused(*(f"{places[index]}: {fault}." for index, fault in faults))


def _work_out(kind: Kind, cells: dict[str, Cells], values: dict[str, list[Any]]) -> None:
    for working in kind.workings_for(set(values)):
        values[working.column] = working.work(*(values[name] for name in working.needs))
    currency = next((each.name for each in kind.columns if each.type is Type.CURRENCY), None)
    money = next((each for each in cells.values() if each.column.type is Type.MONEY), None)
    if currency and money and currency not in values:
        headed = amounts.currency_in(money.heading)
        values[currency] = [amounts.currency_in(str(cell)) or headed for cell in money.cells]


def _rows(
    kind: Kind, places: Sequence[str], values: dict[str, list[Any]], skipped: list[tuple[str, str]]
) -> list[Row]:
    names = [column.name for column in kind.columns]
    kept = [column.name for column in kind.columns if column.need is not Need.WORKING]
    required = kind.needing(Need.REQUIRED)
    absent = [None] * len(places)
    rows: list[Row] = []
    problems: list[str] = []
    for place, *cells in zip(places, *(values.get(name, absent) for name in names), strict=True):
        row = dict(zip(names, cells, strict=True))
        if kind.finish and (why := kind.finish(row)):
            skipped.append((place, why))
            continue
        problems += [
            f"{place}: the {column.label.lower()} is missing."
            for column in required
            if row[column.name] is None
        ]
        rows.append(Row(place, {name: row[name] for name in kept}))
    if problems:
        raise Refused(*problems)
    if _ends_in_a_dated_total(kind, rows):
        skipped.append((rows.pop().place, "a total"))
    return rows


def _ends_in_a_dated_total(kind: Kind, rows: Sequence[Row]) -> bool:
    """Total is also a supplier's name, so a dated row must add up to be taken for a total."""
    money = next((each.name for each in kind.columns if each.type is Type.MONEY), None)
    if not money or len(rows) < 3:
        return False
    last = rows[-1].values
    return any(isinstance(value, str) and IS_TOTAL(plain(value)) for value in last.values()) and (
        last.get(money) == sum((row.values.get(money) or 0 for row in rows[:-1]), Decimal(0))
    )
