"""Chooses the supplier's name and the addressee's."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from invoices.reading.fields.candidates import Candidate, Role
from invoices.reading.fields.scores import Choice, ScoredPage, best, choices
from invoices.reading.fields.terms import squash, wording

_TRIMMINGS = re.compile(r"^[^\w(]+|[\s,;:*•·|(-]+$|\s*\(?\b[A-Z]{0,2}\d{5,}-?[A-Z]?\)?$")
# What is left of a name's chance to be the supplier when it is the recipient's own. A client does
# now and then upload one of its own sales invoices.
OWN_NAME = 0.002


def tidy_name(candidate: Candidate) -> str:
    return _TRIMMINGS.sub("", candidate.text) or candidate.text


@lru_cache(maxsize=2000)
def name_key(name: str) -> str:
    """A name without its legal form, which is printed in some places and not in others."""
    words = name.split()
    while len(words) > 1 and ("legal_form" in wording(words[-1]).exactly or words[-1] == "&"):
        words.pop()
    if len(words) > 2 and "legal_form" in wording(" ".join(words[-2:])).exactly:
        del words[-2:]
    return squash(" ".join(words))


def _names(pages: Sequence[ScoredPage], role: Role) -> list[Choice[str]]:
    return choices(pages, role, lambda candidate: name_key(tidy_name(candidate)))[:12]


def _reweighed(names: list[Choice[str]], factors: dict[str, float]) -> list[Choice[str]]:
    weights = [each.probability * factors.get(each.value, 1) for each in names]
    whole = max(1 - sum(each.probability for each in names) + sum(weights), 1e-12)
    found = [replace(each, probability=w / whole) for each, w in zip(names, weights, strict=True)]
    return sorted(found, key=lambda each: -each.probability)


def _fullest(names: list[Choice[str]], least: float) -> Choice[str] | None:
    """A logo's short name, or one line of two, speaks for the whole name and not against it."""

    def support(name: Choice[str], share: float) -> float:
        parts = [each for each in names if each is not name and each.value in name.value]
        return name.probability + min(
            share * sum(each.probability for each in parts), 9 * name.probability
        )

    name = max(names, key=lambda each: support(each, 0.5), default=None)
    if not name or support(name, 1) < least:
        return None
    likely = [pick for pick in name.picks if pick.odds > name.picks[0].odds / 30]
    spelled_out = max(likely, key=lambda pick: "legal_form" in wording(pick.candidate.text).terms)
    # One that runs on for a word or two names the same business.
    longer = [each for each in names if each.value.startswith(name.value) and each is not name]
    probability = support(name, 1) + 0.7 * sum(each.probability for each in longer)
    return Choice(tidy_name(spelled_out.candidate), min(probability, 1), [spelled_out])


def find_parties(
    pages: Sequence[ScoredPage], recipient_name: str | None
) -> tuple[Choice[str] | None, Choice[str] | None]:
    """The supplier and the addressee, who are not the same."""
    suppliers, addressees = _names(pages, Role.SUPPLIER), _names(pages, Role.ADDRESSEE)
    own = name_key(recipient_name) if recipient_name else ""
    elsewhere = {each.value: max(1 - each.probability, 0.01) for each in addressees}
    supplier = _fullest(_reweighed(suppliers, elsewhere | {own: OWN_NAME}), 0.001)
    issuer = name_key(supplier.value) if supplier else ""
    addressees = _reweighed(addressees, {own: 1 / OWN_NAME} | {issuer: 0})
    if supplier and issuer == own:
        # Whoever it is addressed to, this needs a person.
        supplier = replace(supplier, probability=min(supplier.probability, 0.5))
    return supplier, _fullest(addressees, 0.5) if best(addressees, 0.2) else None
