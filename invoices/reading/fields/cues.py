"""Describes a piece of text by the terms, known words and shapes in it."""

import re
from functools import lru_cache

from invoices.reading.fields.terms import UNKNOWN, Wording, wording

_ZEROES = str.maketrans("123456789", "000000000")
# Each shape, the characters that it cannot do without, and its pattern. Digits are all zeroes.
_SHAPES = [
    (name, frozenset(needed), re.compile(pattern))
    for name, needed, pattern in (
        ("colon", ":", r":\s*$"),
        ("inner colon", ":", r"[^\d\s]\s*:\s*\S"),
        ("full stop", ".!", r"[a-z][.!]$"),
        ("comma", ",", r"\w, "),
        ("bracket", "()", r"^\(|\)$"),
        ("opening bracket", "(", r"\(\s*$"),
        ("percent", "%", r"%"),
        ("percent first", "%", r"^\s?%"),
        (
            "currency",
            "$€£¥₹RDPFN",
            r"[$€£¥₹]|\b(?:RM|Rs|EUR|USD|GBP|CHF|AUD|CAD|MYR|INR|NZD|SGD|MXN|ZAR)(?![a-z])",
        ),
        ("times", "xX×*@", r"(?:^|[\s0])[xX×*@](?:$|[\s0])"),
        ("address", "@.:", r"\w@\w|www\.|https?:|\.com\b"),
        ("bullet", "•·●|▪-–", r"[•·●|▪]| [-–] "),
        ("dash", "-–", r"^\s?[-–]|[-–]\s?$"),
        ("small word", " ", r"[a-z] [a-z]{4}"),
        ("ampersand", "&", r"&"),
        ("stars", "*xX-=", r"\*\*|[xX]{3}|--|=="),
        ("digits", "0", r"0"),
        ("digit first", "0", r"^0"),
        ("digit last", "0", r"0$"),
        ("cents", "0", r"0[.,]00(?![0./-])"),
        ("date", "0", r"0[-/.]00?[-/.]00|[A-Za-z]{3} 00?, 0000|0 [A-Za-z]{3,9} 0000"),
        ("time", ":", r"0:00"),
        (
            "postcode",
            "0",
            r"(?:^| )0{4,5} (?:[A-Z]{2} )?[A-Z][A-Za-zü]|[A-Z]{2},? 0{5}|[A-Z]00? 0[A-Z]{2}",
        ),
        ("telephone", "0", r"\+00|\(0{3,5}\)|00[ -]0{3,4}[ -]0{3,4}|00-0{7}"),
        ("long number", "0", r"0{7}"),
        ("mixed", "0", r"[A-Za-z][-/]?0|0[-/]?[A-Za-z]"),
        ("parted", "-/", r"0[-/]0"),
        ("slash", "/", r"/0"),
    )
]
_TRIGGERS = frozenset().union(*(needed for _, needed, _ in _SHAPES))


@lru_cache(maxsize=2000)
def _possible_shapes(triggers: frozenset[str]) -> list[tuple[str, re.Pattern[str]]]:
    return [(name, shape) for name, needed, shape in _SHAPES if not needed.isdisjoint(triggers)]


@lru_cache(maxsize=20_000)
def _shapes(zeroed: str) -> list[str]:
    possible = _possible_shapes(_TRIGGERS.intersection(zeroed))
    return [name for name, shape in possible if shape.search(zeroed)]


@lru_cache(maxsize=20_000)
def _words(said: Wording) -> list[str]:
    size = len(said.words)
    found = [f"words {size if size < 5 else 5 if size < 8 else 8}"]
    if size:
        found.append(f"unknown {min(said.words.count(UNKNOWN), 4)}")
        found += [f"'{word}" for word in set(said.words) if word != UNKNOWN]
        found += [f"~{term}" for term in said.terms]
        found += [f"={term}" for term in said.exactly]
        found += [f"^{term}" for term in said.phrases[0]] if said.starts_known else []
        found += [f"${term}" for term in said.phrases[-1]] if said.ends_known else []
    # In a set order, so that the same page always adds up to the same scores.
    return sorted(found)


def cues(text: str) -> list[str]:
    if not text:
        return ["nothing"]
    said = wording(text)
    found = _shapes(text.translate(_ZEROES)) + _words(said)
    if said.words:
        found.append("upper" if text.isupper() else "capital" if text[0].isupper() else "lower")
        found += ["title"] * text.istitle() + ["short"] * (len(text) < 4)
    return found
