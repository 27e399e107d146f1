"""Finds a bill's currency from its signs and codes, and from the supplier's country."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from invoices.reading.fields.kinds import is_till_roll
from invoices.reading.fields.places import Country, currency_in
from invoices.reading.fields.scores import Pick, ScoredPage
from invoices.reading.fields.terms import squash, wording
from invoices.reading.values import Evidence, Recipient, Source

_CODES = "EUR USD GBP CHF AUD CAD NZD SGD HKD MYR INR ZAR JPY CNY SEK NOK DKK PLN CZK HUF MXN"
# The rest of ISO 4217. These may be initials, so they count only beside an amount or a label.
_RARE_CODES = """
    AED AFN ANG AOA ARS AWG AZN BBD BDT BGN BHD BIF BMD BND BRL BSD BTN BWP BYN BZD CLP COP
    CVE DJF DOP DZD EGP ERN ETB FJD FKP GHS GIP GMD GNF GTQ GYD HNL HTG IDR ILS IQD IRR ISK
    JMD JOD KES KHR KMF KPW KRW KWD KYD KZT LAK LBP LKR LRD LSL LYD MAD MDL MGA MKD MMK MNT
    MRU MUR MVR MWK MZN NAD NGN NIO NPR OMR PAB PGK PHP PKR PYG QAR RON RSD RWF SAR SBD SDG
    SLE SRD SSP SYP SZL THB TJS TMT TND TRY TTD TWD TZS UAH UGX UYU UZS VES VND VUV WST XAF
    XCD XCG XOF XPF YER ZMW ZWG
"""
# These are also common on a bill's lines, so they count only beside a label.
_WORDLIKE_CODES = "ALL AMD BAM BOB CDF CRC CUP GEL KGS MOP PEN RUB SCR SHP SOS STN TOP"
_DOUBTFUL_CODES = frozenset(f"{_RARE_CODES} {_WORDLIKE_CODES}".split())
_SIGNS = {
    **{"€": "EUR", "£": "GBP", "₹": "INR", "RM": "MYR", "Rs": "INR", "zł": "PLN", "Kč": "CZK"},
    **{"US$": "USD", "A$": "AUD", "AU$": "AUD", "C$": "CAD", "CA$": "CAD", "NZ$": "NZD"},
    **{"S$": "SGD", "HK$": "HKD", "R$": "BRL", "MX$": "MXN", "Fr.": "CHF", "Euro": "EUR"},
    **{"EURO": "EUR", "euros": "EUR", "US Dollars": "USD", "U.S. Dollars": "USD", "Rupees": "INR"},
    **{code: code for code in (*_CODES.split(), *_DOUBTFUL_CODES)},
    **{"₩": "KRW", "₪": "ILS", "₫": "VND", "₦": "NGN", "₱": "PHP", "₴": "UAH", "₺": "TRY"},
    **{"₽": "RUB", "฿": "THB", "NT$": "TWD"},
}
# Signs that several currencies share, with the commonest first.
_SHARED = {
    "$": ("USD", "AUD", "CAD", "NZD", "SGD", "HKD", "MXN", "ARS", "CLP", "COP"),
    "¥": ("JPY", "CNY"),
    "kr": ("SEK", "NOK", "DKK"),
}
_DOLLARS = {
    **{"us": "USD", "unitedstates": "USD", "american": "USD", "canadian": "CAD"},
    **{"australian": "AUD", "newzealand": "NZD", "singapore": "SGD", "hongkong": "HKD"},
}
# Only where they end a statement, as in "Payable in US funds", and not in passing.
_IN_WORDS = re.compile(
    r"(?:^|\bin |[:(] ?)(U\.?S\.?|(?i:united states|american|canadian|australian|new zealand"
    r"|singapore|hong kong)) (?i:dollars?|funds)(?=$| ?[.;:()]| only| unless)"
)
_IN_PASSING = re.compile(r"(?i)\d|\b(?:accept\w*|also|may|can)\b")
_MARK = re.compile(
    r"[€£₹¥$₩₪₫₦₱₴₺₽฿]|(?<![^\W\d])(?:[A-Z]{1,2}\$|Fr\.(?= ?\d)"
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


def _marks(text: str, *, is_totals_row: bool) -> Iterator[tuple[str, int, int]]:
    for words in _IN_WORDS.finditer(text):
        start, end = text.rfind(" ", 0, words.start(1)) + 1, f"{text} ".index(" ", words.end())
        yield _DOLLARS[squash(words[1])], start, end
    for mark in _MARK.finditer(text):
        start, end = mark.span()
        sign = _SIGNS.get(mark[0], "$" if mark[0].endswith("$") else mark[0])
        if mark[0] in _DOUBTFUL_CODES and "currency" not in wording(text).terms:
            is_priced = is_totals_row or re.search(r"\d[.,]\d\d", text)
            if not is_priced or mark[0] in _WORDLIKE_CODES:
                continue
        if sign in _SIGNS or sign in _SHARED:
            yield sign, text.rfind(" ", 0, start + 1) + 1, f"{text} ".index(" ", end)


def _weight_alone(text: str) -> int:
    is_stated = "currency" in wording(text).terms or not _IN_PASSING.search(text)
    return STATED if is_stated else 1


def _votes(
    pages: Sequence[ScoredPage], totals: Sequence[Pick]
) -> tuple[Counter[str], Counter[str], dict[str, Evidence]]:
    """For each mark, its weights in all, its greatest weight, and where that one stands."""
    weights = {
        cell: BESIDE_TOTAL if cell is pick.candidate.cell else IN_ITS_ROW
        for pick in totals[:2]
        for cell in pick.page.layout.rows[pick.row[1]]
    }
    layouts = dict.fromkeys(page.layout for page in (*pages[:2], *pages[-2:]))
    votes, weightiest, evidence = Counter[str](), Counter[str](), {}
    for layout in layouts:
        for cell in layout.cells:
            for sign, start, end in _marks(cell.text, is_totals_row=cell in weights):
                votes[sign] += (weight := weights.get(cell) or _weight_alone(cell.text))
                if weight > weightiest[sign]:
                    weightiest[sign], box = weight, layout.box(cell.part(start, end)[0])
                    evidence[sign] = Evidence(layout.page.source, 0.99, box, cell.text[start:end])
    return votes, weightiest, evidence


def currency_of(
    pages: Sequence[ScoredPage],
    totals: Sequence[Pick],
    country: Country | None,
    recipient: Recipient,
) -> Currency:
    """The marks beside the total count most, and then those anywhere on the pages."""
    votes, weightiest, evidence = _votes(pages, totals)
    home = currency_in(country.code) if country else None
    theirs = recipient.currency or currency_in(recipient.country)
    # A hint of the supplier's country is enough only when the business is in it too.
    is_home_plain = bool(country and home and (country.is_plain or theirs == home))
    source = pages[0].layout.page.source
    if source is not Source.TEXT and home and home not in _SHARED["$"] and votes["$"] < 3:
        # OCR makes a dollar sign of an S.
        del votes["$"]
    if not votes:
        # Between two countries' currencies, an unmarked amount could be in either.
        is_local = theirs is None and is_till_roll(pages[0])
        is_settled = home is not None and (theirs == home or is_local)
        return Currency(home or theirs, Evidence(source, 0.95 if is_settled else 0.6), is_settled)

    ((sign, count),) = votes.most_common(1)
    family = _SHARED.get(sign, ())
    kin = (sign, *family, *(each for each in _SHARED if sign in _SHARED[each]))
    against = sum(votes[each] for each in votes if each not in kin)
    # With two currencies about, only a mark at the total says which the total is in.
    is_at_total = any(weightiest[each] >= IN_ITS_ROW for each in kin)
    is_clear = count > 2 * against and (is_at_total or not against)
    named = [code for code in family or (sign,) if code in votes]
    if len(named) == 1:
        (code,) = named
        # A lone mark of its own currency may only be the supplier's share capital.
        is_usual = code == home and (count > 1 or theirs in {home, None})
        is_stated = is_usual or votes[code] >= (STATED if home else 2)
        return Currency(code, evidence[code], is_clear and is_stated, is_named=True)
    if home in family and not named:
        return Currency(home, evidence[sign], is_clear and is_home_plain)
    guess = theirs if theirs in family and not home else family[0]
    return Currency(guess, replace(evidence[sign], confidence=0.7), is_settled=False)


def could_be_in(code: str, pages: Sequence[ScoredPage]) -> bool:
    """False when the pages have marks, and none of them can stand for this currency."""
    signs, *_ = _votes(pages, ())
    return not signs or any(code in _SHARED.get(sign, (sign,)) for sign in signs)
