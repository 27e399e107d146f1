"""Finding suppliers in bank text, where names are cut short, run together or lose their vowels."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from rapidfuzz.distance import Indel

from investigations.reconciling.bank_text import NOISE, words
from investigations.reconciling.values import Party
from invoices.names import name_key

SHORTEST_PREFIX = 6
# A prefix that fits this many spellings tells nothing.
_MOST_SPELLINGS = 40
_MOST_WORDS = 60
_SHORTEST_MISSPELT, _HALF = 10, 5


class _Spelling(NamedTuple):
    letters: str
    party: str
    word_ends: frozenset[int]


class Directory:
    def __init__(self, parties: Iterable[Party]) -> None:
        self._spellings = sorted(
            {
                spelling
                for party in parties
                for name in (party.name, *party.other_names)
                for spelling in _spellings(name, party.key)
            },
            key=lambda each: each[:2],
        )
        self._letters = [each.letters for each in self._spellings]
        self._by_middle: dict[str, list[_Spelling]] = defaultdict(list)
        for each in self._spellings:
            self._by_middle[each.letters[_HALF + 1 : 2 * _HALF + 1]].append(each)

    def named_in(self, text: str) -> tuple[str, ...]:
        """The suppliers that fit the longest stretch of the text. A cut name may fit several."""
        said = words(text)[:_MOST_WORDS]
        fits = [fit for start in range(len(said)) for fit in self._fits(said[start:])]
        fits += self._with_a_letter_lost(said, longer_than=max((n for n, _ in fits), default=0))
        longest = max((length for length, _ in fits), default=0)
        return tuple(sorted({party for length, party in fits if length == longest}))

    def _fits(self, said: Sequence[str]) -> Iterator[tuple[int, str]]:
        run = ""
        for count, word in enumerate(said, 1):
            run += word
            if not (found := self._starting(run)):
                return
            if run.isdigit() or NOISE.issuperset(said[:count]):
                continue
            after = "".join(said[count : count + 1])
            # NORTHERN GAS is not Northern Power cut short.
            goes_on = after.isalpha() and after not in NOISE
            for each in found:
                is_cut = len(run) >= SHORTEST_PREFIX and len(found) < _MOST_SPELLINGS
                if each.letters == run or (is_cut and not (goes_on and len(run) in each.word_ends)):
                    yield len(run), each.party

    def _with_a_letter_lost(self, said: Sequence[str], longer_than: int) -> list[tuple[int, str]]:
        run = "".join(each for each in said if each.isalpha() and each not in NOISE)
        if len(run) < max(_SHORTEST_MISSPELT, longer_than + 2):
            return []
        # The lost letter is in one half of the text, so the other half is spelt right.
        alike = [*self._starting(run[:_HALF]), *self._by_middle.get(run[_HALF : 2 * _HALF], ())]
        return [
            (len(run), each.party)
            for each in alike
            if Indel.distance(run, each.letters[: len(run) + 1], score_cutoff=1) == 1
        ]

    def _starting(self, run: str) -> list[_Spelling]:
        first = bisect_left(self._letters, run)
        last = bisect_left(self._letters, run + "\U0010ffff", first)
        return self._spellings[first : min(last, first + _MOST_SPELLINGS)]


def _spellings(name: str, party: str) -> Iterator[_Spelling]:
    whole = words(name)
    forms = [whole, words(name.replace("&", " and ")), [each for each in whole if each != "and"]]
    if whole[:1] == ["the"]:
        forms.append(whole[1:])
    # The key has lost the legal form, so its words are the first of the name's.
    key = "".join(words(name_key(name)))
    forms += [form[:n] for form in forms for n in range(1, len(form)) if "".join(form[:n]) == key]
    bare = [[each[0] + re.sub("[aeiou]", "", each[1:]) for each in form] for form in forms]
    for form in (*forms, *(each for each in bare if len("".join(each)) >= SHORTEST_PREFIX)):
        if len(letters := "".join(form)) > 1:
            yield _Spelling(letters, party, frozenset(accumulate(map(len, form))))
