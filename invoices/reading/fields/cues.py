"""Describes a piece of text by the terms, known words and shapes in it."""

import re
from functools import lru_cache

from invoices.reading.fields.terms import UNKNOWN, wording

_ZEROES = str.maketrans("123456789", "000000000")
_SHAPES = {
    name: re.compile(pattern)
    for name, pattern in {
        "colon": r":\s*$",
        "inner colon": r"[^\d\s]\s*:\s*\S",
        "full stop": r"[a-z][.!]$",
        "comma": r"\w, ",
        "bracket": r"^\(|\)$",
        "opening bracket": r"\(\s*$",
        "percent": r"%",
        "percent first": r"^\s?%",
        "currency": r"[$€£¥₹]|\b(?:RM|Rs|EUR|USD|GBP|CHF|AUD|CAD|MYR|INR|NZD|SGD|MXN|ZAR)(?![a-z])",
        "times": r"(?:^|[\s0])[xX×*@](?:$|[\s0])",
        "address": r"\w@\w|www\.|https?:|\.com\b",
        "bullet": r"[•·●|▪]| [-–] ",
        "dash": r"^\s?[-–]|[-–]\s?$",
        "small word": r"[a-z] [a-z]{4}",
        "ampersand": r"&",
        "stars": r"\*\*|[xX]{3}|--|==",
    }.items()
}
_DIGIT_SHAPES = {
    name: re.compile(pattern)
    for name, pattern in {
        "digits": r"0",
        "digit first": r"^0",
        "digit last": r"0$",
        "cents": r"0[.,]00(?![0./-])",
        "date": r"0[-/.]00?[-/.]00|[A-Za-z]{3} 00?, 0000|0 [A-Za-z]{3,9} 0000",
        "time": r"0:00",
        "postcode": r"(?:^| )0{4,5} (?:[A-Z]{2} )?[A-Z][A-Za-zü]|[A-Z]{2},? 0{5}"
        r"|[A-Z]00? 0[A-Z]{2}",
        "telephone": r"\+00|\(0{3,5}\)|00[ -]0{3,4}[ -]0{3,4}|00-0{7}",
        "long number": r"0{7}",
        "mixed": r"[A-Za-z][-/]?0|0[-/]?[A-Za-z]",
        "parted": r"0[-/]0",
        "slash": r"/0",
    }.items()
}


def cues(text: str) -> tuple[str, ...]:
    # Ones stay, since OCR puts them for letters.
    return _cues(text.translate(_ZEROES) if "1" not in text or not text[0].isalpha() else text)


@lru_cache(maxsize=50_000)
def _cues(text: str) -> tuple[str, ...]:
    if not text:
        return ("nothing",)
    said = wording(text)
    text = text.translate(_ZEROES)
    size = len(said.words)
    found = [f"words {size if size < 5 else 5 if size < 8 else 8}"]
    found += [name for name, shape in _SHAPES.items() if shape.search(text)]
    if "0" in text:
        found += [name for name, shape in _DIGIT_SHAPES.items() if shape.search(text)]
    if size:
        case = "upper" if text.isupper() else "capital" if text[0].isupper() else "lower"
        found += [case, f"unknown {min(said.words.count(UNKNOWN), 4)}"]
        found += ["title"] * text.istitle() + ["short"] * (len(text) < 4)
        found += [f"'{word}" for word in dict.fromkeys(said.words) if word != UNKNOWN]
        found += [f"~{term}" for term in said.terms]
        found += [f"={term}" for term in said.exactly]
        found += [f"^{term}" for term in said.phrases[0]] if said.starts_known else []
        found += [f"${term}" for term in said.phrases[-1]] if said.ends_known else []
    # In a set order, so that the same page always adds up to the same scores.
    return tuple(sorted(found))
