"""Whether a bill's addressee is the business, and not another company with a name like it."""

import re
from collections.abc import Iterator

from rapidfuzz.distance import Levenshtein

from invoices.names import name_words

# What follows says where to deliver the bill, and not who owes it.
_ROUTING = re.compile(
    r"(?i)(?<=\w)\W+(?:att(?:n|ention)?|f\.?a\.?o|for the attention|c/o|care of|z\.? ?h(?:d|dn)?"
    r"|t\.?a\.?v|[aà] l.att\w*|accounts(?: payable| dept| department)?\W*$|buchhaltung\W*$)(?!\w).*"
)
# A salutation, a department, or the supplier's code for its customer.
_LEAD_IN = re.compile(
    r"(?i)^(?:(?:messrs|m/s|firma|fa|an|to|societe|société|sres|accounts(?: payable)?|buchhaltung"
    r"|[a-z]{0,6}-?\d{3,}\w*)\W+)+"
)
_TRADING_AS = re.compile(r"\b(?:t/a|trading as|d/?b/?a)\b", re.IGNORECASE)
_BREAK = re.compile(rf"[,;:|\n]|\s[-–/]\s|{_TRADING_AS.pattern}", re.IGNORECASE)
_LOOK_ALIKES = str.maketrans("i1c058", "lleosb")
MOST_PARTS, MOST_WORDS = 6, 16
# In a shorter word, one letter makes another name.
SHORTEST_MISSPELT = 6


def names_business(addressee: str, business: str) -> bool:
    """A word more or less, or another legal form, is another company."""
    texts = {addressee[:500], _LEAD_IN.sub("", addressee[:500])}
    readings = [addressee, *(name for x in texts for name in _names_in(_ROUTING.sub("", x)))]
    ours = [business, *_TRADING_AS.split(business)]
    return any(_is_same(each, name) for each in readings for name in ours)


def is_as_accepted(addressee: str, accepted: str) -> bool:
    """Accepting `Acme` says nothing of `Acme GmbH`."""
    (words, form), (known, known_form) = name_words(addressee), name_words(accepted)
    return "".join(words) == "".join(known) and form in ("", known_form)


def _names_in(text: str) -> Iterator[str]:
    """The name may stand among a person's and an address. The first company named is the one."""
    parts = _BREAK.split(text)[:MOST_PARTS]
    for end, part in enumerate(parts):
        words = part.split()[:MOST_WORDS]
        for last in range(len(words), 0, -1):
            # A legal form may have a comma before it.
            if name_words(" ".join([*parts[:end], *words[:last]]))[1]:
                yield from (" ".join([*parts[x:end], *words[:last]]) for x in range(end + 1))
                return
    for end in range(1, len(parts) + 1):
        yield from (" ".join(parts[start:end]) for start in range(end))


def _is_same(one: str, other: str) -> bool:
    (words, form), (ours, our_form) = name_words(one), name_words(other)
    if not words or (form and our_form and form != our_form):
        return False
    # A legal form that is smudged, or joined to the name, was not taken off.
    endings = ("", our_form, "ltd", "limited") if our_form in ("", "ltd") else ("", our_form)
    if any(_shape(words) == _shape([*ours, ending]) for ending in endings):
        return True
    return len(words) == len(ours) and all(map(_is_same_word, words, ours))


def _is_same_word(one: str, other: str) -> bool:
    may_be_misspelt = other.isalpha() and len(other) >= SHORTEST_MISSPELT
    return Levenshtein.distance(_shape([one]), _shape([other])) <= may_be_misspelt


def _shape(words: list[str]) -> str:
    """What a scan leaves of them."""
    return "".join(words).replace("rn", "m").translate(_LOOK_ALIKES)
