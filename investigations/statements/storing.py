"""Stores the rows of bank statements, supplier statements and opening balances."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from uuid import uuid4

from investigations.books import load_books, supplier_id
from investigations.models import (
    BankLine,
    OpeningBalance,
    StatementAccount,
    StatementEntry,
    SupplierStatement,
)
from investigations.reconciling.books import Books
from investigations.reconciling.values import Line
from invoices.imports.history import find_or_add_suppliers
from invoices.imports.storing import LAYOUT, Stored, copy_rows, counted
from invoices.models import Bill
from invoices.money import ZERO, rounded
from invoices.names import number_key
from invoices.reading.values import Kind
from invoices.tables.kinds import Row, Values
from invoices.tables.refusals import Refused
from tenants import live
from tenants.models import Business, Member

_TEXTS = ("description", "counterparty", "reference", "account", "format")
_TO_KNOW_AGAIN = ("value_date", "balance")
_MOST_ACCOUNTS = 500


def store_bank_lines(*, business: Business, rows: Sequence[Row], by: Member | None) -> Stored:
    new = [row.values for row in rows]
    accounts = list(_statement_accounts(business, new))
    copy_rows(
        BankLine,
        ["date", "amount", "currency", "state", "statement_account_id", *_TEXTS, *_TO_KNOW_AGAIN],
        (
            (
                row["date"],
                rounded(row["amount"], currency := row["currency"] or business.currency),
                currency,
                (BankLine.State.NEW if row["amount"] < 0 else BankLine.State.MONEY_IN).value,
                account,
                *(row.get(name) or "" for name in _TEXTS),
                *map(row.get, _TO_KNOW_AGAIN),
            )
            for row, account in zip(new, accounts, strict=True)
        ),
        business_id=business.pk,
        batch=uuid4(),
    )
    live.announce("payments", business.pk)
    out = sum(row["amount"] < 0 for row in new)
    return Stored(len(new), f"Added {counted(len(new), 'line')}, {out:,} of them money out.")


def _statement_accounts(business: Business, rows: Sequence[Values]) -> Iterator[int]:
    """Each row's, which is added if it is new."""
    here = StatementAccount.objects.filter(business=business)
    ids = {(each.name.casefold(), each.layout, each.currency): each.pk for each in here}
    for row in rows:
        name, currency = row.get("account") or "", row["currency"] or business.currency
        layout = "" if name else row.get("format") or row[LAYOUT]
        if (key := (name.casefold(), layout, currency)) not in ids:
            if len(ids) >= _MOST_ACCOUNTS:
                raise Refused(
                    f"A business has a limit of {_MOST_ACCOUNTS:,} statement accounts. Check that "
                    "the account column is your own account, and not the payee's."
                )
            ids[key] = here.create(
                business=business, name=name, layout=layout, currency=currency
            ).pk
        yield ids[key]


def store_supplier_statement(
    *, business: Business, rows: Sequence[Row], by: Member | None
) -> Stored:
    books = load_books(business)
    by_name = defaultdict(list)
    for _, row in rows:
        by_name[row["supplier"] or ""].append(row)
    statements = []
    for name, own in by_name.items():
        entries = [
            (e["date"], e["reference"] or "", e["description"] or "", e["amount"]) for e in own
        ]
        supplier = _whose(books, name, own)
        fields = ["date", "reference", "description", "amount"]
        earlier = SupplierStatement.objects.filter(business=business, supplier=supplier)
        if any(list(each.entries.values_list(*fields)) == entries for each in earlier):
            continue
        statement = SupplierStatement.objects.create(business=business, supplier_id=supplier)
        copy_rows(
            StatementEntry, fields, entries, business_id=business.pk, statement_id=statement.pk
        )
        statements.append((statement, len(entries)))
    live.announce("payments", business.pk)
    told = ", ".join(str(each) for each, _ in statements[:5])
    summary = f"Added the {told}. It is under Payments." if statements else "Nothing new."
    return Stored(sum(count for _, count in statements), summary)


def _whose(books: Books, name: str, rows: Sequence[Values]) -> int | None:
    """The supplier that it names, or else the one whose bills it lists."""
    named = books.clues(Line(0, rows[0]["date"], ZERO, "", name)).parties
    listed = {(number_key(row["reference"] or ""), abs(row["amount"])) for row in rows}
    votes = Counter(
        each.party
        for each in books.items.values()
        if each.number and any((number_key(each.number), total) in listed for total in each.totals)
    )
    likely = named if len(named) == 1 else [p for p, n in votes.items() if n == max(votes.values())]
    return supplier_id(likely[0]) if len(likely) == 1 else None


def store_unpaid(*, business: Business, rows: Sequence[Row], by: Member | None) -> Stored:
    suppliers, _ = find_or_add_suppliers(business, (row.values["supplier"] for row in rows))
    booked = Bill.objects.standing().filter(business=business)
    added, listed = 0, set[int]()
    for _, row in rows:
        number, amount = row["reference"] or "", row["amount"]
        currency = row["currency"] or business.currency
        same = {
            "supplier_id": suppliers[row["supplier"]],
            "number_key": number_key(number),
            "kind": Kind.CREDIT_NOTE.value if amount < 0 else Kind.INVOICE.value,
        }
        here = booked.filter(**same) if number else booked.filter(**same, date=row["date"])
        bill = next((each for each in here if each.pk not in listed), None)
        if bill is None:
            added += 1
            bill = Bill.objects.create(
                business=business,
                source=Bill.Source.HISTORY,
                state=Bill.State.PUBLISHED,
                supplier_name=row["supplier"],
                number=number,
                date=row["date"],
                currency=currency,
                total=rounded(abs(amount), currency),
                **same,
            )
        listed.add(bill.pk)
        OpeningBalance.objects.update_or_create(
            business=business, bill=bill, defaults={"outstanding": rounded(abs(amount), currency)}
        )
    return Stored(len(rows), f"Listed {counted(len(rows), 'unpaid bill')}, {added:,} of them new.")
