"""Finds a bill's currency from its signs and codes, and from the supplier's country."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from invoices.reading.fields.places import currency_in
from invoices.reading.fields.scores import Pick, ScoredPage
from invoices.reading.fields.terms import wording
from invoices.reading.values import Evidence, Recipient, Source

_CODES = "EUR USD GBP CHF AUD CAD NZD SGD HKD MYR INR ZAR JPY CNY SEK NOK DKK PLN CZK HUF MXN"
# These are also words or initials, so they count only beside an amount.
_WORDLIKE_CODES = "RON BRL ARS CLP COP AED SAR ILS THB IDR KRW TWD KWD BHD BGN ISK KES NGN MAD TRY"
_SIGNS = {
    **{"€": "EUR", "£": "GBP", "₹": "INR", "RM": "MYR", "Rs": "INR", "zł": "PLN", "Kč": "CZK"},
    **{"US$": "USD", "A$": "AUD", "AU$": "AUD", "C$": "CAD", "CA$": "CAD", "NZ$": "NZD"},
    **{"S$": "SGD", "HK$": "HKD", "R$": "BRL", "MX$": "MXN", "Fr.": "CHF", "Euro": "EUR"},
    **{"EURO": "EUR", "euros": "EUR", "US Dollars": "USD", "U.S. Dollars": "USD", "Rupees": "INR"},
    **{code: code for code in f"{_CODES} {_WORDLIKE_CODES}".split()},
}
# Signs that several currencies share, with the commonest first.
_SHARED = {
    "$": ("USD", "AUD", "CAD", "NZD", "SGD", "HKD", "MXN", "ARS", "CLP", "COP"),
    "¥": ("JPY", "CNY"),
    "kr": ("SEK", "NOK", "DKK"),
}
_MARK = re.compile(
    r"[€£₹¥$]|(?<![^\W\d])(?:[A-Z]{1,2}\$|Fr\.(?= ?\d)"
    r"|(?:U\.?S\.? Dollars|[A-Z]{3}|RM|Rs|Rupees|zł|Kč|kr|EURO|Euro|euros)(?![^\W\d]))"
)
# A mark's weight in the total's own cell, elsewhere in its row, and as a label or a heading.
# Any other counts once, since it may only be the total converted for the tax office.
BESIDE_TOTAL, IN_ITS_ROW, STATED = 30, 12, 3


class Currency(NamedTuple):
    code: str | None
    evidence: Evidence
    is_settled: bool
    # Whether a code or an unshared sign says so outright.
    is_named: bool = False


def _marks(text: str) -> Iterator[tuple[str, int, int]]:
    for mark in _MARK.finditer(text):
        start, end = mark.span()
        sign = _SIGNS.get(mark[0], "$" if mark[0].endswith("$") else mark[0])
        if mark[0] in _WORDLIKE_CODES.split() and not re.search(r"\d[.,]\d\d", text):
            continue
        if sign in _SIGNS or sign in _SHARED:
            yield sign, text.rfind(" ", 0, start + 1) + 1, f"{text} ".index(" ", end)


def _weight_alone(text: str) -> int:
    is_stated = "currency" in wording(text).terms or not re.search(r"\d", text)
    return STATED if is_stated else 1


def _votes(
    pages: Sequence[ScoredPage], totals: Sequence[Pick]
) -> tuple[Counter[str], dict[str, Evidence]]:
    weights = {
        cell: BESIDE_TOTAL if cell is pick.candidate.cell else IN_ITS_ROW
        for pick in totals[:2]
        for cell in pick.page.layout.rows[pick.row[1]]
    }
    layouts = dict.fromkeys(page.layout for page in (*pages[:2], *pages[-2:]))
    votes, weightiest, evidence = Counter[str](), Counter[str](), {}
    for layout in layouts:
        for cell in layout.cells:
            for sign, start, end in _marks(cell.text):
                votes[sign] += (weight := weights.get(cell) or _weight_alone(cell.text))
                if weight > weightiest[sign]:
                    weightiest[sign], box = weight, layout.box(cell.part(start, end)[0])
                    evidence[sign] = Evidence(layout.page.source, 0.99, box, cell.text[start:end])
    return votes, evidence


def currency_of(
    pages: Sequence[ScoredPage], totals: Sequence[Pick], country: str | None, recipient: Recipient
) -> Currency:
    """The marks beside the total count most, and then those anywhere on the pages."""
    votes, evidence = _votes(pages, totals)
    home, theirs = currency_in(country), recipient.currency or currency_in(recipient.country)
    source = pages[0].layout.page.source
    if source is not Source.TEXT and home and home not in _SHARED["$"] and votes["$"] < 3:
        # OCR makes a dollar sign of an S.
        del votes["$"]
    if not votes:
        # Between two countries' currencies, an unmarked amount could be in either.
        is_settled = home is not None and theirs in {home, None}
        return Currency(home or theirs, Evidence(source, 0.95 if is_settled else 0.6), is_settled)

    ((sign, count),) = votes.most_common(1)
    family = _SHARED.get(sign, ())
    rivals = [each for each in votes if each not in (sign, *family)]
    is_clear = count > 2 * sum(votes[each] for each in rivals if sign not in _SHARED.get(each, ()))
    named = [code for code in family or (sign,) if code in votes]
    if len(named) == 1:
        (code,) = named
        is_stated = code == home or votes[code] >= (STATED if home else 2)
        return Currency(code, evidence[code], is_clear and is_stated, is_named=True)
    if home in family and not named:
        return Currency(home, evidence[sign], is_clear)
    guess = theirs if theirs in family and not home else family[0]
    return Currency(guess, replace(evidence[sign], confidence=0.7), is_settled=False)


def could_be_in(code: str, pages: Sequence[ScoredPage]) -> bool:
    """False when the pages have marks, and none of them can stand for this currency."""
    signs, _ = _votes(pages, ())
    return not signs or any(code in _SHARED.get(sign, (sign,)) for sign in signs)
