"""What the readers of banks' own formats share."""

import datetime as dt
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal

from invoices.tables.amounts import LARGEST
from invoices.tables.kinds import Row
from invoices.tables.refusals import Refused


def entry(
    place: str,
    date: dt.date,
    amount: Decimal,
    description: str,
    *,
    counterparty: str = "",
    reference: str = "",
    currency: str = "",
    account: str = "",
) -> Row:
    if not amount.is_finite() or abs(amount) >= LARGEST:
        raise Refused(f"{place}: the amount is too large.")
    if not 1970 <= date.year <= 2099:
        raise Refused(f"{place}: {date} is not a date between 1970 and 2099.")
    texts = {
        "description": description,
        "counterparty": counterparty,
        "reference": reference,
        "currency": currency.upper() if len(currency) == 3 else "",
        "account": account,
    }
    tidy = {
        name: " ".join(text.replace("\0", "").split())[:4000] or None
        for name, text in texts.items()
    }
    return Row(place, {"date": date, "amount": amount, **tidy})


def with_balances(
    rows: Sequence[Row], opening: Decimal | None, closing: Decimal | None
) -> Sequence[Row]:
    """A statement's balances travel on its first and last rows, to be checked as a table's are."""
    if rows and opening is not None and closing is not None:
        rows[0].values["opening"], rows[-1].values["balance"] = opening, closing
    return rows


def joined(*parts: str) -> str:
    """Banks often repeat one field in the next."""
    kept: list[str] = []
    for part in filter(None, map(str.strip, parts)):
        if not any(part in each for each in kept):
            kept = [each for each in kept if each not in part] + [part]
    return " ".join(kept)


def short_year(digits: str) -> int:
    return int(digits) + (2000 if int(digits) < 70 else 1900)


@contextmanager
def reading(place: str, what: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, ArithmeticError, LookupError) as error:
        raise Refused(f"{place}: {what} is missing or cannot be read.") from error
