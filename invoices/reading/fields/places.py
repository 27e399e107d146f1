"""Works out the supplier's country, and from it what a bare currency sign means."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from invoices.reading.fields.candidates import Role
from invoices.reading.fields.scores import Pick, ScoredPage, picks
from invoices.reading.fields.terms import fold
from invoices.reading.values import Evidence, Recipient, Source

_CODES = (
    "EUR USD GBP CHF AUD CAD NZD SGD HKD MYR INR ZAR JPY CNY SEK NOK DKK PLN CZK HUF RON MXN BRL"
    " ARS CLP COP AED SAR ILS THB IDR KRW TWD KWD BHD BGN ISK KES NGN MAD"
)
_SIGNS = {
    **{"€": "EUR", "£": "GBP", "₹": "INR", "RM": "MYR", "Rs": "INR", "zł": "PLN", "Kč": "CZK"},
    **{"US$": "USD", "A$": "AUD", "AU$": "AUD", "C$": "CAD", "CA$": "CAD", "NZ$": "NZD"},
    **{"S$": "SGD", "HK$": "HKD", "R$": "BRL", "MX$": "MXN", "Fr.": "CHF", "Euro": "EUR"},
    **{"EURO": "EUR", "euros": "EUR", "US Dollars": "USD", "U.S. Dollars": "USD"},
    **{code: code for code in _CODES.split()},
}
# Signs that several currencies share, with the commonest first.
_SHARED = {
    "$": ("USD", "AUD", "CAD", "NZD", "SGD", "HKD", "MXN", "ARS", "CLP", "COP"),
    "¥": ("JPY", "CNY"),
    "kr": ("SEK", "NOK", "DKK"),
}
_MARK = re.compile(
    r"[€£₹¥]|(?<![^\W\d])(?:[A-Z]{0,2}\$"
    r"|(?:U\.?S\.? Dollars|[A-Z]{2,4}|Rs|zł|Kč|kr|Euro|euros)(?![^\W\d])|Fr\.)|\$"
)
_CALLING = re.compile(r"(?:\+\s?\(?|\b00)(\d{1,3})")
_NORTH_AMERICAN_PHONE = re.compile(r"(?<![\d-])(?:1-)?\(?([2-9]\d\d)[).-] ?\d{3}[.-]\d{4}\b")
_CANADIAN_AREAS = (
    "204 226 236 249 250 289 306 343 365 403 416 418 431 437 438 450 506 514 519 548 579 581 587"
    " 604 613 639 647 705 709 778 780 782 807 819 825 867 873 902 905"
)


class _Atlas:
    def __init__(self) -> None:
        places = tomllib.loads(Path(__file__).with_name("places.toml").read_text(encoding="utf-8"))
        self.currencies: dict[str, str] = {code: each["currency"] for code, each in places.items()}
        self.calling = {each.get("calling_code"): code for code, each in places.items()}
        self.words = {
            word.strip(): code
            for code, each in places.items()
            for word in re.split(r"[|\n]", each["words"])
        }
        self.patterns = [
            (re.compile(pattern), code)
            for code, each in places.items()
            for pattern in each.get("patterns", ())
        ]

    def signs(self, text: str) -> Iterable[tuple[str, float]]:
        words = re.findall(r"[a-z]+", fold(text))
        for phrase in (*words, *map(" ".join, pairwise(words))):
            if code := self.words.get(phrase):
                yield code, 1
        if any(map(str.isdigit, text)):
            yield from ((code, 1.5) for pattern, code in self.patterns if pattern.search(text))
            for digits in _CALLING.findall(text) if "+" in text else ():
                known = (self.calling.get(digits[:size]) for size in (3, 2, 1))
                yield from ((code, 0.7) for code in known if code)
            if phone := _NORTH_AMERICAN_PHONE.search(text):
                is_toll_free = phone[1][0] == "8" and phone[1][1] == phone[1][2]
                yield "CA" if phone[1] in _CANADIAN_AREAS else "US", 0.3 if is_toll_free else 0.7


_atlas = cache(_Atlas)


def _with_postcode(pick: Pick) -> str:
    cell = pick.candidate.cell
    following = pick.page.layout.cells[cell.index + 1 : cell.index + 2]
    return " ".join([cell.text, *(each.text for each in following if each.text.isdigit())])


def issuer_country(pages: Sequence[ScoredPage], name: str, numbers: Iterable[str]) -> str | None:
    """From the supplier's name and letterhead, and the prefixes of its tax number and IBAN."""
    atlas = _atlas()
    texts = {
        _with_postcode(pick): pick.probability for pick in picks(pages[:3], Role.LETTERHEAD, 0.2)
    }
    votes: dict[str, float] = defaultdict(float)
    for text, weight in (texts | {name: 0.6}).items():
        for code, strength in atlas.signs(text):
            votes[code] += weight * strength
    for number, strength in zip(numbers, (1.5, 0.8), strict=False):
        if re.match(r"[A-Z]{2}[UE]?[\d-]{2}", number) and number[:2] in atlas.currencies:
            votes[number[:2]] += strength
    first, second = [*sorted(votes.values(), reverse=True), 0, 0][:2]
    return max(votes, key=votes.__getitem__) if first >= 0.45 and first > 1.5 * second else None


class Currency(NamedTuple):
    code: str | None
    evidence: Evidence | None
    is_settled: bool


def _marks(text: str) -> list[tuple[str, int, int]]:
    found = [(_SIGNS.get(mark[0], mark[0]), *mark.span()) for mark in _MARK.finditer(text)]
    found = [("$" if sign.endswith("$") else sign, start, end) for sign, start, end in found]
    return [each for each in found if each[0] in _SIGNS or each[0] in _SHARED]


def currency_of(
    pages: Sequence[ScoredPage], totals: Sequence[Pick], country: str | None, recipient: Recipient
) -> Currency:
    """The marks beside the total count most, and then those anywhere on the pages."""
    near = {id(cell) for pick in totals[:2] for cell in pick.page.layout.rows[pick.row[1]]}
    own = {id(pick.candidate.cell) for pick in totals[:2]}
    votes: dict[str, float] = defaultdict(float)
    seen: dict[str, tuple[float, Evidence]] = {}
    for layout in (page.layout for page in {id(p): p for p in (*pages[:2], *pages[-2:])}.values()):
        for cell in layout.cells:
            for sign, start, end in _marks(cell.text):
                weight = 30 if id(cell) in own else 12 if id(cell) in near else 1
                votes[sign] += weight
                if weight > seen.get(sign, (0, None))[0]:
                    start = cell.text.rfind(" ", 0, start + 1) + 1
                    end = f"{cell.text} ".index(" ", end)
                    box = layout.box(cell.part(start, end)[0])
                    seen[sign] = (
                        weight,
                        Evidence(layout.page.source, 0.99, box, cell.text[start:end]),
                    )
    home = _atlas().currencies.get(country or "")
    theirs = recipient.currency or _atlas().currencies.get(recipient.country or "")
    source = pages[0].layout.page.source
    if source is not Source.TEXT and home and home not in _SHARED["$"] and votes.get("$", 9) < 3:
        # OCR makes a dollar sign of an S.
        del votes["$"]
    if not votes:
        # Between two countries' currencies, an unmarked amount could be in either.
        is_settled = home is not None and theirs in {home, None}
        return Currency(home or theirs, Evidence(source, 0.95 if is_settled else 0.6), is_settled)
    sign = max(votes, key=votes.__getitem__)
    family = _SHARED.get(sign, ())
    rivals = sum(count for other, count in votes.items() if other != sign and other not in family)
    is_clear = votes[sign] > 2 * (
        rivals - sum(votes.get(s, 0) for s in _SHARED if sign in _SHARED[s])
    )
    if not family:
        return Currency(sign, seen[sign][1], is_clear)
    named = [code for code in family if code in votes]
    if len(named) == 1:
        return Currency(named[0], seen[named[0]][1], is_clear)
    if home in family and not named:
        return Currency(home, seen[sign][1], is_clear)
    evidence = Evidence(source, 0.7, seen[sign][1].box, seen[sign][1].printed)
    return Currency(theirs if theirs in family and not home else family[0], evidence, False)
