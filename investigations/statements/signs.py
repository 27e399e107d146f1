"""Which way the money went in a bank's table. It is settled by evidence, or asked."""

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise
from typing import Any

from invoices.tables.kinds import Printed, Question
from invoices.tables.refusals import Unsettled
from invoices.tables.spelling import folded

SIGN = Question(
    "sign",
    "Amounts without a minus",
    {"in": "Are money in, as at a bank", "out": "Are money out, as on a card"},
)

_OUT = (
    "d, dr, db, dbit, debit, debet, debito, debe, s, soll, af, out, withdrawal, belastung, "
    "lastschrift, ausgang, cargo, addebito, expense, -"
)
_IN = (
    "c, cr, crdt, credit, credito, kredit, h, haben, haber, bij, in, deposit, gutschrift, "
    "eingang, abono, accredito, income, +"
)
_DIRECTIONS = dict.fromkeys(_OUT.split(", "), -1) | dict.fromkeys(_IN.split(", "), 1)
_MARKED_IN = re.compile(r"(?i)\+|(?<![a-z])(cr|c|h)(?![a-z$])").search
_MARKED_OUT = re.compile(r"(?i)(?<![a-z])(dr|db|d|s)(?![a-z$])").search
_PAYS_OFF_A_CARD = re.compile(
    r"(?i)payment\W*(received\W*)?thank|thank you\W*(for your )?payment|paiement\W*merci"
).search
_AUTOPAY = re.compile(r"(?i)(auto|direct)pay").search
_COMES_IN = re.compile(
    r"(?i)\b(deposit|refund|interest (paid|earned)|received|receipt|customer|sales|takings"
    r"|payout|(payment|transfer|credit) from|gutschrift)\b"
).search

Figures = list[Decimal]


def direction(cell: object) -> int | None:
    return _DIRECTIONS.get(folded(str(cell or "")).strip(". "))


def settle_signs(values: dict[str, list[Any]], printed: Printed, answers: dict[str, str]) -> None:
    if "amount" not in printed:  # It was worked out from debits and credits.
        return
    held = [at for at, amount in enumerate(values["amount"]) if amount]
    column = {name: [cells[at] for at in held] for name, cells in values.items()}
    cells = [str(printed["amount"][at]) for at in held]
    for at, amount in zip(held, _signed(column, cells, answers.get(SIGN.topic)), strict=True):
        values["amount"][at] = amount


def _signed(column: dict[str, list[Any]], cells: Sequence[str], answer: str | None) -> Figures:
    amounts: Figures = column["amount"]
    if directed := _by_direction(amounts, column.get("direction", [])):
        return directed
    unsigned = all(each > 0 for each in amounts)
    if unsigned and any(map(_MARKED_IN, cells)):
        marked = zip(amounts, cells, strict=True)
        return [amount if _MARKED_IN(cell) else -amount for amount, cell in marked]
    if any(map(_MARKED_OUT, cells)):
        return amounts
    texts = [each or "" for each in column.get("description", [""] * len(amounts))]
    if answer not in SIGN.choices:
        if unsigned and (proved := _by_balance(amounts, column.get("balance", []))):
            return proved
        answer = _by_wording(amounts, texts, names_cards="card" in column)
    return amounts if answer == "in" else [-each for each in amounts]


def _by_direction(amounts: Figures, marks: Sequence[str | None]) -> Figures | None:
    ways = [direction(each) for each in marks]
    if not any(ways):
        return None
    unsigned = all(each > 0 for each in amounts)
    # A card's statement may mark only its credits, and a bank's only its debits.
    named = {way for way in ways if way}
    blank = -named.pop() if len(named) == 1 and unsigned else None
    filled = [way if mark else blank for way, mark in zip(ways, marks, strict=True)]
    if not all(filled):
        return None
    turned = [abs(amount) * (way or 0) for amount, way in zip(amounts, filled, strict=True)]
    is_a_card = len(set(filled)) > 1 and turned == [-each for each in amounts]
    return turned if unsigned or is_a_card else amounts


def _by_balance(amounts: Figures, balances: Sequence[Decimal | None]) -> Figures | None:
    """The balance shows each line's sign but the oldest's, so the rest must all agree with it."""
    known = [each for each in balances if each is not None]
    if len(known) < max(len(amounts), 2):
        return None
    steps = [later - earlier for earlier, later in pairwise(known)]
    if steps == amounts[1:] or [-each for each in steps] == amounts[:-1]:
        return None  # A balance that only rises may be what is owed on a card.
    if [-each for each in steps] == amounts[1:] or steps == amounts[:-1]:
        return [-each for each in amounts]
    if [abs(each) for each in steps] in (amounts[1:], amounts[:-1]):
        raise Unsettled(
            "The balance goes both up and down, and nothing says which amounts are money out. "
            "Choose the column that does, or export the statement with signs.",
            topic=SIGN.topic,
        )
    return None


def _by_wording(amounts: Figures, texts: Sequence[str], *, names_cards: bool) -> str:
    negative = [text for amount, text in zip(amounts, texts, strict=True) if amount < 0]
    if not negative:
        if all(map(_COMES_IN, texts)):
            return "in"
        doubt = "No amount has a sign, so they may all be money in or all money out."
    elif 2 * len(negative) > len(amounts):
        return "in"
    elif any(map(_PAYS_OFF_A_CARD, negative)):
        return "out"
    elif 2 * len(negative) < len(amounts) and (names_cards or any(map(_AUTOPAY, negative))):
        doubt = "This looks like a card's statement, on which spending may have no minus."
    else:
        return "in"
    raise Unsettled(f"{doubt} Say which way the amounts go.", topic=SIGN.topic)
