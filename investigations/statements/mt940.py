"""SWIFT MT940 and MT942. Only the fields that are used are parsed, since banks bend the others."""

import calendar
import datetime as dt
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal

from investigations.statements.entries import entry, joined, reading, short_year, with_balances
from invoices.tables.kinds import Row
from invoices.tables.refusals import Refused

_FIELD = re.compile(
    r"(?:^|(?<=\{4:))[ \t]*:\n?(13D?|2[01]|25P?|28C?|34F|6[02][FM]?|6[145]|86|90[CD]|NS):",
    re.MULTILINE | re.IGNORECASE,
)
_FIGURE = r"(?P<amount>\d[\d.,]*|,\d+)"
_ENTRY = re.compile(
    r"(?P<day>\d{6})(?:\d{4}| {4})?\s*(?P<mark>[RE]?[DC])[A-Z]?\s*"
    rf"{_FIGURE}(?:[A-Z][A-Z0-9 ]{{3}})?(?P<reference>[^\n]*?)(?://[^\n]*)?(?:\n(?P<more>.*))?",
    re.DOTALL | re.IGNORECASE,
)
_BALANCE = re.compile(rf"(?P<mark>[DC])\d{{6}}(?P<currency>[A-Z]{{3}})?{_FIGURE}", re.IGNORECASE)
_END = re.compile(r"\n-(?:\}|XXX|[\s\x03]*$).*", re.DOTALL | re.MULTILINE)
_SUBFIELD = re.compile(r"[?>~<](\d\d)")
_NAME = re.compile(r"(?:/NAME/|NAAM: ?)([^/]+)")
_WIDTH = 65


@dataclass
class _Statement:
    account: str = ""
    currency: str = ""
    balances: dict[str, Decimal] = field(default_factory=dict)
    # Each has its place, its field 61 and then its details.
    entries: list[list[str]] = field(default_factory=list)


def is_mt940(head: str) -> bool:
    return any(tag[:2] in ("60", "61", "34") for tag in _FIELD.findall(head))


def read_mt940(text: str) -> list[Row]:
    rows: list[Row] = []
    for each in _statements(re.sub(r"\r\n?|@@", "\n", text)):
        found = [_row(each, *parts) for parts in each.entries]
        rows += with_balances(found, each.balances.get("60"), each.balances.get("62"))
    if "60" in each.balances and "62" not in each.balances and not re.search(r"[-\n}]\s*$", text):
        raise Refused("The MT940 file is cut short. Download it again.")
    return rows


def _statements(text: str) -> Iterator[_Statement]:
    statement, count = _Statement(), 0
    parts = _FIELD.split(text)
    for full_tag, printed in zip(parts[1::2], parts[2::2], strict=True):
        tag, value = full_tag[:2], _END.sub("", printed).strip("\n")
        if tag in ("25", "60") and (statement.entries or "62" in statement.balances):
            yield statement
            statement = _Statement(statement.account, statement.currency)
        if tag == "25":
            statement.account = value
        elif tag == "34":
            statement.currency = value[:3]
        elif tag in ("60", "62") and (balance := _BALANCE.match(value.strip())):
            with reading(f"Field {full_tag} after entry {count}", "the balance"):
                statement.balances[tag] = _signed(balance)
            statement.currency = balance["currency"] or statement.currency
        elif tag == "61":
            count += 1
            statement.entries.append([f"Entry {count}", value.strip()])
        elif tag in ("86", "NS") and statement.entries and "62" not in statement.balances:
            statement.entries[-1].append(value)
    yield statement


def _row(statement: _Statement, place: str, line: str, *details: str) -> Row:
    with reading(place, "the date or the amount"):
        found = _ENTRY.fullmatch(line)
        if found is None:
            raise ValueError(line)
        day, amount = _date(found["day"]), _signed(found)
    name, description = _details("\n".join(details))
    reference = found["reference"].strip()
    return entry(
        place,
        day,
        amount,
        joined(name, description) or found["more"] or "",
        counterparty=name,
        reference="" if reference in ("NONREF", "EREF", "MARF", "PREF") else reference,
        currency=statement.currency,
        account=statement.account,
    )


def _date(digits: str) -> dt.date:
    year, month, day = short_year(digits[:2]), int(digits[2:4]), int(digits[4:])
    # Banks that count 30 days to every month give interest a value date of 30 February.
    if month == 2 and day <= 30:
        day = min(day, calendar.monthrange(year, month)[1])
    return dt.date(year, month, day)


def _signed(found: re.Match[str]) -> Decimal:
    printed = found["amount"]
    amount = Decimal(printed.replace(".", "").replace(",", ".") if "," in printed else printed)
    # RC reverses a credit, so it is money out.
    return -amount if found["mark"].upper() in ("D", "ED", "RC") else amount


def _details(printed: str) -> tuple[str, str]:
    """The other party, if the bank marks it, and the text. A full line may end inside a word."""
    unbroken = printed.replace("\n", "")
    if re.match(r"\w{3,4}[?>~<]\d\d", unbroken):
        parts = _SUBFIELD.split(unbroken)
        coded = list(zip(map(int, parts[1::2]), parts[2::2], strict=True))
        purpose = "".join(text for code, text in coded if 20 <= code < 30 or 60 <= code < 64)
        name = "".join(text for code, text in coded if code in (32, 33))
        return name, re.sub(r"[A-Z]{4}\+", " ", purpose) or dict(coded).get(0, "")
    lines = printed.split("\n")
    text = "".join(each if len(each) == _WIDTH else f"{each} " for each in lines)
    named = _NAME.search(text)
    return named[1] if named else "", text
