"""Recognises the vocabulary's wordings in text, through glued words and misread letters."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

LANGUAGES = ("en", "de", "fr", "nl", "es")
UNKNOWN = "?"

_TOKEN = re.compile(r"[a-z]+|#")
_SPACED_OUT = re.compile(r"\b(?:[a-z] {1,2}){3,}[a-z]\b")
_DIGIT_FOR_LETTER = re.compile(r"(?<=[a-z])[01](?=[a-z]{2})|(?<=[a-z]{3})1\b")
_NOT_ALPHANUMERIC = re.compile(r"[^a-z0-9]")


class Wording(NamedTuple):
    """The words of a text, and the terms of each known phrase in it, from left to right."""

    words: tuple[str, ...]
    phrases: tuple[frozenset[str], ...]
    starts_known: bool
    ends_known: bool
    terms: frozenset[str]

    @property
    def exactly(self) -> frozenset[str]:
        """The terms that the text stands for as a whole."""
        is_whole = len(self.phrases) == 1 and self.starts_known and self.ends_known
        return self.terms if is_whole else frozenset()


def phrase_lists(path: Path) -> dict[str, tuple[str, ...]]:
    """A TOML file whose values are phrases, parted by bars and line ends."""
    return {
        name: tuple(each.strip() for each in re.split(r"[|\n]", text))
        for name, text in tomllib.loads(path.read_text(encoding="utf-8")).items()
    }


@cache
def vocabulary(language: str) -> dict[str, tuple[str, ...]]:
    return phrase_lists(Path(__file__).with_name("vocabulary") / f"{language}.toml")


def fold(text: str) -> str:
    """Lower case, without accents."""
    if text.isascii():
        return text.lower()
    plain = unicodedata.normalize("NFKD", text.replace("°", "o").replace("’", "'")).casefold()
    return plain.encode("ascii", "ignore").decode()


@lru_cache(maxsize=20_000)
def squash(text: str) -> str:
    """Only the letters and digits, for comparing two printings of one thing."""
    return _NOT_ALPHANUMERIC.sub("", fold(text)) or "".join(text.casefold().split())


class _Index:
    def __init__(self) -> None:
        terms, self.words, self.openings = defaultdict(set), set[str](), set[str]()
        for language in LANGUAGES:
            for term, phrases in vocabulary(language).items():
                for phrase in phrases:
                    words, key = _TOKEN.findall(fold(phrase)), ""
                    self.words.update(words)
                    for word in words:
                        key += word
                        self.openings.add(key)
                    terms[key].add(term)
        self.terms = {key: frozenset(each) for key, each in terms.items()}
        long_words = sorted(word for word in self.words if len(word) >= 5)
        # A word with one wrong letter still has its first or its last half right.
        self.by_half: dict[tuple[str, int], list[str]] = defaultdict(list)
        for word in long_words:
            self.by_half[word[:2], len(word)].append(word)
            self.by_half[word[-2:], -len(word)].append(word)


_index = cache(_Index)


def _one_letter_off(token: str) -> str | None:
    by_half, size = _index().by_half, len(token)
    for key in ((token[:2], size), (token[-2:], -size)):
        for word in by_half.get(key, ()):
            if sum(map(str.__ne__, word, token)) == 1:
                return word
    return None


def _unglued(token: str) -> tuple[str, ...] | None:
    words = _index().words
    for cut in range(len(token) - 2, 2, -1):
        if token[:cut] in words:
            rest = token[cut:]
            if parts := (rest,) if rest in words else _unglued(rest):
                return token[:cut], *parts
    return None


@lru_cache(maxsize=20_000)
def _respelled(token: str) -> tuple[str, ...]:
    index = _index()
    if token in index.words or token in index.openings:
        return (token,)
    if not 5 <= len(token) <= 40:
        return (UNKNOWN,)
    if word := _one_letter_off(token):
        return (word,)
    if parts := _unglued(token):
        return parts
    # German and Dutch put the meaning of a compound at its end.
    for cut in range(2, len(token) - 4):
        if token[cut:] in index.words:
            return *_respelled(token[:cut].removesuffix("s")), token[cut:]
    for cut in range(len(token) - 2, 4, -1):
        if token[:cut] in index.words:
            return token[:cut], UNKNOWN
    return (UNKNOWN,)


@lru_cache(maxsize=20_000)
def wording(text: str) -> Wording:
    plain = _SPACED_OUT.sub(lambda run: run[0].replace(" ", ""), fold(text))
    if "0" in plain or "1" in plain:
        plain = _DIGIT_FOR_LETTER.sub(lambda digit: "ol"[int(digit[0])], plain)
    return _wording(tuple(chain.from_iterable(map(_respelled, _TOKEN.findall(plain)))))


@lru_cache(maxsize=20_000)
def _wording(words: tuple[str, ...]) -> Wording:
    index = _index()
    phrases, spans, start = [], [], 0
    while start < len(words):
        key, end, found = "", start + 1, None
        for position in range(start, len(words)):
            key += words[position]
            if key not in index.openings:
                break
            if key in index.terms:
                end, found = position + 1, index.terms[key]
        if found:
            phrases.append(found)
            spans += [start, end]
        start = end
    starts, ends = (spans[0] == 0, spans[-1] == len(words)) if spans else (False, False)
    return Wording(words, tuple(phrases), starts, ends, frozenset().union(*phrases))


@cache
def language_words(language: str) -> frozenset[str]:
    text = " ".join(phrase for phrases in vocabulary(language).values() for phrase in phrases)
    return frozenset(_TOKEN.findall(fold(text)))
