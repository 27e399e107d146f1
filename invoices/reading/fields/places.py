"""Works out the supplier's country."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from invoices.reading.fields.candidates import Role
from invoices.reading.fields.kinds import is_till_roll
from invoices.reading.fields.scores import Pick, ScoredPage, picks
from invoices.reading.fields.terms import fold

_CALLING = re.compile(r"(?:\+\s?\(?|\b00)(\d{1,3})")
_NORTH_AMERICAN_PHONE = re.compile(r"(?<![\d-])(?:1-)?\(?([2-9]\d\d)[).-] ?\d{3}[.-]\d{4}\b")
_CANADIAN_AREAS = (
    "204 226 236 249 250 289 306 343 365 403 416 418 431 437 438 450 506 514 519 548 579 581 587"
    " 604 613 639 647 705 709 778 780 782 807 819 825 867 873 902 905"
)


class Country(NamedTuple):
    code: str
    # False when there is only a hint of it, such as a telephone number.
    is_plain: bool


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


def issuer_country(
    pages: Sequence[ScoredPage], name: str, numbers: Iterable[str]
) -> Country | None:
    """From the supplier's name and letterhead, and the prefixes of its tax number and IBAN."""
    atlas = _atlas()
    texts = {
        _with_postcode(pick): pick.probability for pick in picks(pages[:3], Role.LETTERHEAD, 0.2)
    }
    if is_till_roll(pages[0]):
        texts = {
            pages[0].layout.row_text(row): 0.7 for row in range(len(pages[0].layout.rows))[:6]
        } | texts
    votes: dict[str, float] = defaultdict(float)
    for text, weight in (texts | {name: 0.6}).items():
        for code, strength in atlas.signs(text):
            votes[code] += weight * strength
    for number, strength in zip(numbers, (1.5, 0.8), strict=False):
        if re.match(r"[A-Z]{2}[UE]?[\d-]{2}", number) and number[:2] in atlas.currencies:
            votes[number[:2]] += strength
    first, second = [*sorted(votes.values(), reverse=True), 0, 0][:2]
    if first < 0.45 or first <= 1.5 * second:
        return None
    return Country(max(votes, key=votes.__getitem__), is_plain=first - second > 0.75)


def currency_in(country: str | None) -> str | None:
    return _atlas().currencies.get(country or "")
