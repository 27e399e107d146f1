"""BAI2, the cash management format of North American banks."""

import datetime as dt
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal

from investigations.statements.entries import entry, reading, short_year, with_balances
from invoices.money import smallest_unit
from invoices.tables.kinds import Row
from invoices.tables.refusals import Refused

# A record starts a line, or follows the slash that ends the one before, unless that is in a date.
_RECORD = re.compile(r"(?m)(?:^|/[ \t]|(?<!\s\d\d)(?<!\s\d)/)[ \t]*(01|02|03|16|49|88|98|99),")
_OPENING, _CLOSING = "010", "015"
_LOAN_CREDITS = range(720, 729)


@dataclass
class _Account:
    number: str = ""
    currency: str = ""
    balances: dict[str, Decimal] = field(default_factory=dict)
    rows: list[Row] = field(default_factory=list)


def is_bai2(head: str) -> bool:
    return bool(re.match(r"\s*01,[^,]*,[^,]*,\d{6},", head)) and "02" in _RECORD.findall(head)


def read_bai2(text: str) -> list[Row]:
    accounts: list[_Account] = []
    day, currency, code = dt.date.min, "", ""
    for number, (code, fields) in enumerate(_records(text), 1):
        place = f"Record {number}"
        with reading(place, "a date, a type or an amount"):
            if code == "02":
                day = dt.date(short_year(fields[3][:2]), int(fields[3][2:4]), int(fields[3][4:]))
                currency = "".join(fields[5:6]) or "USD"
            elif code == "03":
                account = _Account(fields[0], "".join(fields[1:2]) or currency)
                account.balances = dict(_balances(fields[2:], account.currency))
                accounts.append(account)
            elif code == "16" and (sign := _direction(int(fields[0]))):
                accounts[-1].rows.append(_row(place, day, sign, fields, accounts[-1]))
    if code not in ("49", "98", "99"):
        raise Refused("The BAI2 file is cut short. Download it again.")
    return [
        row
        for each in accounts
        for row in with_balances(
            each.rows, each.balances.get(_OPENING), each.balances.get(_CLOSING)
        )
    ]


def _records(text: str) -> list[tuple[str, list[str]]]:
    records: list[tuple[str, list[str]]] = []
    parts = _RECORD.split(re.sub(r"\r\n?", "\n", text))
    for code, body in zip(parts[1::2], parts[2::2], strict=True):
        fields = [each.strip() for each in body.strip().removesuffix("/").split(",")]
        if code == "88" and records:
            records[-1][1].extend(fields)
        else:
            records.append((code, fields))
    return records


def _direction(type_code: int) -> int:
    """By the standard's ranges. Type 890 carries only a message."""
    if 100 <= type_code < 400 or 900 <= type_code < 960 or type_code in _LOAN_CREDITS:
        return 1
    return -1 if 400 <= type_code < 800 or type_code >= 960 else 0


def _row(place: str, day: dt.date, sign: int, fields: list[str], account: _Account) -> Row:
    _bank_reference, reference, *text = [*fields[2 + _funds_width(fields[2:]) :], "", ""]
    return entry(
        place,
        day,
        sign * int(fields[1] or 0) * smallest_unit(account.currency),
        " ".join(text),
        reference=reference,
        currency=account.currency,
        account=account.number,
    )


def _balances(fields: list[str], currency: str) -> Iterator[tuple[str, Decimal]]:
    """Balances come before the summaries, and have neither a count nor a funds type."""
    for type_code, amount in zip(fields[::4], fields[1::4], strict=False):
        if type_code in (_OPENING, _CLOSING) and re.fullmatch(r"[-+]?\d+", amount):
            yield type_code, int(amount) * smallest_unit(currency)


def _funds_width(fields: list[str]) -> int:
    """How many fields say when the money is available."""
    funds = "".join(fields[:1]).upper()
    return 2 + 2 * int(fields[1]) if funds == "D" else {"V": 3, "S": 4}.get(funds, 1)
