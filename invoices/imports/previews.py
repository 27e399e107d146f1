"""What a person sees before confirming an import."""

from collections import defaultdict
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from django.http import QueryDict

from invoices.imports import verbs
from invoices.imports.forms import MappingForm, mapping_in
from invoices.models import Import
from invoices.money import rounded
from invoices.tables.kinds import Column, Need, Type
from invoices.tables.refusals import Refused, Unsettled
from invoices.tables.sheets import Cell
from invoices.tables.table import Table

SHOWN = 10


@dataclass
class Preview:
    form: MappingForm | None = None
    refusal: Refused | None = None
    # The top of the file as it stands, shown when it cannot be read.
    headings: tuple[str, ...] = ()
    cells: list[list[Cell]] = field(default_factory=list)
    # The rows as they would be stored.
    table: Table | None = None
    new: int = 0
    warning: str = ""
    columns: list[Column] = field(default_factory=list)
    rows: list[list[tuple[Column, Any]]] = field(default_factory=list)
    totals: dict[str, Decimal] = field(default_factory=dict)
    span: tuple[Any, Any] | None = None

    @property
    def repeated(self) -> int:
        return len(self.table.rows) - self.new if self.table else 0


def preview(upload: Import, submitted: QueryDict) -> Preview:
    try:
        source = verbs.source_of(upload)
    except Refused as refusal:
        return Preview(refusal=refusal)
    mapping = mapping_in(submitted)
    if not mapping.columns:
        mapping = verbs.mapping_for(upload, source)
    if source.layouts and set(mapping.columns.values()) - set(
        source.layout(mapping.answers).headings
    ):
        mapping = source.recognised(mapping.answers)  # Another sheet has been chosen.
    try:
        table = verbs.read(upload, source, mapping)
    except Refused as refusal:
        form = MappingForm(source, mapping, refusal if isinstance(refusal, Unsettled) else None)
        layout = source.layout(mapping.answers)
        top = [row[: len(layout.headings)] for row in layout.sample[:SHOWN]]
        return Preview(form, refusal, layout.headings, top)
    shown = Preview(MappingForm(source, mapping, None), table=table)
    shown.new = len(verbs.new_rows(upload, table.rows))
    shown.warning = verbs.warning(source.kind, table)
    shown.columns = [
        column
        for column in source.kind.columns
        if column.need is not Need.WORKING
        and any(row.values.get(column.name) is not None for row in table.rows)
    ]
    shown.rows = [
        [(each, row.values.get(each.name)) for each in shown.columns] for row in table.rows[:SHOWN]
    ]
    _sum_up(shown, table, upload.business.currency)
    return shown


def _sum_up(shown: Preview, table: Table, home_currency: str) -> None:
    """The dates and totals, for checking against the report that the file came from."""
    first = {column.type: column.name for column in reversed(shown.columns)}
    if Type.DATE in first:
        days = [day for row in table.rows if (day := row.values[first[Type.DATE]])]
        shown.span = min(days), max(days)
    if Type.MONEY in first:
        totals: dict[str, Decimal] = defaultdict(Decimal)
        for _, row in table.rows:
            currency = row.get(first.get(Type.CURRENCY, "")) or home_currency
            totals[currency] += row[first[Type.MONEY]] or 0
        shown.totals = {currency: rounded(total, currency) for currency, total in totals.items()}
