"""Numbers as ledgers and banks print them. The decimal mark is settled for a whole column."""

import re
import unicodedata
from contextlib import suppress
from decimal import Decimal
from functools import cache

from babel.numbers import get_decimal_symbol, list_currencies

from invoices.tables.refusals import BadCell
from invoices.tables.sheets import Cell
from invoices.tables.spelling import locale_of, mended, plain, text

MARKS = {".": "Decimal point: 1,234.56", ",": "Decimal comma: 1.234,56"}
LARGEST = Decimal(10) ** 12

_SIGNS = {"£": "GBP", "€": "EUR", "₹": "INR", "US$": "USD", "A$": "AUD", "NZ$": "NZD", "C$": "CAD"}
_NAMES = {"EURO": "EUR", "EUROS": "EUR", "STERLING": "GBP", "POUND STERLING": "GBP"}
_UNIT = r"[A-Z]{1,2}\$|[£€$¥₹]|(?i:kr|zł|kč|ft|lei|fr)\.?|R(?= ?\d)"
_AROUND = re.compile(rf"{_UNIT}|[A-Za-z]{{2,}}\.?|\S")
_PARTS = re.compile(
    r"(\D*?)([.,]?\d(?:[\d.,'’ ]*\d)?(?:[eE][-+]?\d{1,2})?)(?:[.,]-{0,2}(?!\S))?(\D*)"
)
_SIMPLE = {mark: re.compile(rf"-?\d{{1,12}}(?:[{mark}]\d+)?") for mark in MARKS}
_DIGITS = {
    mark: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}(?:[{group}'’ ]\d{{2,3}})*[{group}'’ ]\d{{3}})"
        rf"(?:[{mark}](\d+))?([eE][-+]?\d+)?"
    )
    for mark, group in (".,", ",.")
}
_NIL = re.compile(rf"(?:{_UNIT})? ?[-–—] ?(?:{_UNIT})?")


def parse(cell: Cell, mark: str, credit_sign: int = -1) -> Decimal:
    if isinstance(cell, str) and _SIMPLE[mark].fullmatch(cell):
        return Decimal(cell.replace(",", "."))
    number = cell if isinstance(cell, Decimal) else _from_text(mended(cell), mark, credit_sign)
    if abs(number) >= LARGEST:
        raise BadCell("is too large")
    return number


def readings(cell: Cell) -> dict[str, Decimal]:
    found = {}
    for mark in MARKS:
        with suppress(BadCell):
            found[mark] = parse(cell, mark)
    return found


def usual_mark(country: str | None) -> str | None:
    locale = locale_of(country)
    return get_decimal_symbol(locale) if locale else None


def currency(cell: Cell) -> str:
    code = _SIGNS.get(text(cell)) or plain(text(cell)).upper()
    code = _NAMES.get(code, code)
    if code not in _currencies():
        raise BadCell("is not a currency code, such as GBP or EUR")
    return code


def currency_in(words: str) -> str | None:
    """The currency that an amount or its heading names. A bare dollar sign names none."""
    for unit in re.findall(r"[A-Z]{1,2}\$|[£€₹]|(?<![A-Za-z])[A-Z]{3}(?![A-Za-z])", words):
        if unit in _SIGNS or (unit in _currencies() and unit not in ("ALL", "TOP")):
            return _SIGNS.get(unit, unit)
    return None


@cache
def _currencies() -> set[str]:
    return list_currencies()


def _from_text(words: str, mark: str, credit_sign: int) -> Decimal:
    if _NIL.fullmatch(words):  # Excel's accounting format shows nil as a dash.
        return Decimal(0)
    parts = _PARTS.fullmatch(unicodedata.normalize("NFKC", words).removeprefix("'"))
    digits = parts and _DIGITS[mark].fullmatch(parts[2])
    if not parts or not digits:
        raise BadCell("is not a number")
    number = Decimal(re.sub(r"\D", "", digits[1]) + "." + "".join(digits.groups("")[1:]))
    return number * _sign(f"{parts[1]} {parts[3]}", credit_sign)


def _sign(around: str, credit_sign: int) -> int:
    signs = set()
    for token in _AROUND.findall(around):
        word = token.upper().rstrip(".")
        if token in "-−–—()":
            signs.add(-1)
        elif word in ("CR", "C", "H"):
            signs.add(credit_sign)
        elif word in ("DR", "DB", "D", "S"):
            signs.add(-credit_sign)
        elif not (token == "+" or re.fullmatch(_UNIT, token) or word in _currencies()):
            raise BadCell("is not a number")
    if len(signs) > 1 or around.count("(") != around.count(")"):
        raise BadCell("is not a number")
    return signs.pop() if signs else 1
