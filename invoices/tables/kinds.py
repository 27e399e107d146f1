"""What an import kind declares. The reader knows no kind by name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NamedTuple

from invoices.tables.sheets import Cell, Sheet, sheets

# By column name: `str`, `date` or `Decimal` as the column's type says, and None where empty.
Values = dict[str, Any]
# Whole columns, by heading or by name, as the file has them.
Printed = dict[str, Sequence[Cell]]


class Type(Enum):
    TEXT = auto()
    DATE = auto()
    MONEY = auto()
    NUMBER = auto()
    CURRENCY = auto()


class Need(Enum):
    REQUIRED = auto()  # The file has the column, and every row a value.
    EXPECTED = auto()  # The file has the column to be stored, though not to be previewed.
    OPTIONAL = auto()
    WORKING = auto()  # Read only to work out another column, and left out of the rows.


class Row(NamedTuple):
    place: str  # As a message names it: "Row 14".
    values: Values


@dataclass(frozen=True)
class Column:
    name: str
    label: str
    type: Type
    need: Need
    wordings: str  # Headings separated by commas, the best first. None if it is only worked out.
    unless: str = ""  # Words that rule a heading out, unless it is one of the wordings.
    telling: str = ""  # Wordings that count in full even inside a longer heading.
    never_holds: str = ""  # A pattern for values that rule a heading out, if they are common.
    exact: bool = False  # Whether a longer heading that holds a wording is something else.
    credit_sign: int = -1  # What "12.00 CR" means: -1 in a purchase ledger, 1 at a bank.
    max_length: int = 500


@dataclass(frozen=True)
class Working:
    """How to work out a column that the file lacks, from whole columns that it has."""

    column: str
    needs: tuple[str, ...]
    work: Callable[..., list[Any]]


class Question(NamedTuple):
    """Something about a whole file that only a person may be able to say."""

    topic: str
    label: str
    choices: dict[str, str]


@dataclass(frozen=True)
class Kind:
    name: str
    title: str
    purpose: str
    columns: tuple[Column, ...]
    template: tuple[str, ...]  # The headings of the file that is offered for filling in.
    store: str  # The dotted path of the function that saves the rows, which needs Django.
    # The columns by which a row is known again in an overlapping file. With none, every row is
    # handed to `store`, which must then be safe to repeat.
    identity: tuple[str, ...] = ()
    # In their place: the dotted path of a function from a business and rows to those that are new.
    new_rows: str = ""
    # Whether its rows become booked bills, of which one that is waiting may be a copy.
    adds_bills: bool = False
    workings: tuple[Working, ...] = ()
    # Mends a row in place before it is checked, or returns why it is left out.
    finish: Callable[[Values], str | None] | None = None
    # Reads a format that is not a table, or returns None if the bytes are not in that format.
    reader: Callable[[bytes], Sequence[Row] | None] | None = None
    # Whether a row with no date is left out, as a bank's pending rows are, and not refused.
    skips_undated: bool = False
    formats: str = "CSV or Excel"
    # Turns the file into sheets, for a kind that also comes as a PDF.
    to_sheets: Callable[[bytes], list[Sheet]] = sheets
    # Adds to the recognised columns, given the first rows under each heading.
    by_contents: Callable[[dict[str, str], Printed], None] | None = None
    # Mends whole columns in place, given them as printed and the answers to `questions`.
    settle: Callable[[dict[str, list[Any]], Printed, dict[str, str]], None] | None = None
    questions: tuple[Question, ...] = ()
    # What a person should know about rows that are imported all the same.
    warnings: Callable[[Sequence[Row]], list[str]] | None = None

    def needing(self, *needs: Need) -> list[Column]:
        return [column for column in self.columns if column.need in needs]

    def workings_for(self, mapped: set[str]) -> list[Working]:
        """For each column that is not mapped, the first working that has what it needs."""
        chosen: dict[str, Working] = {}
        for working in self.workings:
            if working.column not in mapped and mapped.issuperset(working.needs):
                chosen.setdefault(working.column, working)
        return list(chosen.values())

    def idle(self, mapped: set[str]) -> set[str]:
        """Columns that only a working reads, where none of those workings is called for."""
        read = {name for each in self.workings for name in each.needs}
        used = {name for each in self.workings_for(mapped) for name in each.needs}
        return {column.name for column in self.needing(Need.WORKING)} & (read - used)

    def lacking(self, mapped: set[str], *needs: Need) -> list[Column]:
        """The columns with these needs that are neither mapped nor can be worked out."""
        known = mapped | {each.column for each in self.workings_for(mapped)}
        return [column for column in self.needing(*needs) if column.name not in known]
