"""The rows of a history file, as the bills that they make up."""

import datetime as dt
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Self

from autopilot.coding.entries import Booked, Coding, Entry, EntryLine
from invoices.names import company_keys
from invoices.tables.kinds import Values


@dataclass(frozen=True)
class Ledger:
    # In order of date. Each one's id is its place in `rows`.
    bills: list[Booked]
    # The indexes of each bill's rows.
    rows: list[list[int]]
    account_names: dict[int, str]

    @classmethod
    def of(cls, rows: Sequence[Values]) -> Self:
        """Rows with one date, supplier and reference are a bill. With no reference, each is."""
        grouped: dict[tuple[dt.date, str, str | int], list[int]] = defaultdict(list)
        for index, row in sorted(enumerate(rows), key=lambda pair: pair[1]["date"]):
            grouped[row["date"], row["supplier"] or "", row["reference"] or index].append(index)
        # Numbered as they first appear, so that no number tells of what comes later.
        suppliers, accounts, tax_codes = _numbering(), _numbering(), _numbering()
        companies = company_keys(supplier for _, supplier, _ in grouped)
        names: dict[int, str] = {}
        bills = []
        for id_, ((date, supplier, _), indexes) in enumerate(grouped.items()):
            own = [rows[index] for index in indexes]
            lines = tuple(
                EntryLine(
                    row["description"] or "",
                    float(row["amount"]),
                    float(row["quantity"] or 0) or None,
                )
                for row in own
            )
            codings = []
            for row in own:
                if name := row["account"]:
                    account = accounts[row.get("account_code") or name.casefold()]
                    names.setdefault(account, name)
                    tax_code = tax_codes[row["tax_code"].casefold()] if row["tax_code"] else None
                    codings.append(Coding(account, tax_code))
            supplier_id = suppliers[companies[supplier]] if supplier else None
            entry = Entry(id_, date, supplier_id, supplier, own[0]["reference"] or "", lines)
            bills.append(Booked(entry, tuple(codings) if len(codings) == len(lines) else ()))
        return cls(bills, list(grouped.values()), names)


def _numbering() -> dict[Hashable, int]:
    return defaultdict(count(1).__next__)
