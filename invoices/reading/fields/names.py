"""Chooses the supplier's name and the addressee's."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from invoices.reading.fields.candidates import Candidate, Role
from invoices.reading.fields.context import PARTY_TERMS
from invoices.reading.fields.kinds import is_till_roll
from invoices.reading.fields.scores import Choice, Pick, ScoredPage, best, choices
from invoices.reading.fields.terms import squash, wording

_TRIMMINGS = re.compile(
    r"^[^:]{1,24}:\s*(?=\w)|^[^\w(]+|^[a-zé] (?=[A-Z]{3})"  # A label, or a speck of the logo.
    r"|[\s,;:*•·|(-]+$|\s*\(?\b[A-Z]{0,2}\d{5,}-?[A-Z]?\)?$"  # A registration number.
)
# What is left of a name's chance to be the supplier when it is the recipient's own. A client does
# now and then upload one of its own sales invoices.
OWN_NAME = 0.002
# Books are kept under the legal name, when it is printed as well as a brand.
COMPANY = 3.0
TWO_NAMES = 0.85


def tidy_name(candidate: Candidate) -> str:
    return _TRIMMINGS.sub("", candidate.text) or candidate.text


@lru_cache(maxsize=2000)
def name_key(name: str) -> str:
    """A name without its legal form, which is printed in some places and not in others."""
    words = re.sub(r"(?i)^the (?=\w)", "", name).split()
    while len(words) > 1 and ("legal_form" in wording(words[-1]).exactly or words[-1] == "&"):
        words.pop()
    if len(words) > 2 and "legal_form" in wording(" ".join(words[-2:])).exactly:
        del words[-2:]
    return squash(" ".join(words))


def _names(pages: Sequence[ScoredPage], role: Role) -> list[Choice[str]]:
    return choices(pages, role, lambda candidate: name_key(tidy_name(candidate)))[:12]


def _is_company(name: Choice[str]) -> bool:
    said = [wording(pick.candidate.text) for pick in name.picks[:3]]
    return any("legal_form" in each.terms and len(each.words) < 9 for each in said)


def _likeness_to_a_name(name: Choice[str], names: list[Choice[str]]) -> float:
    """Monograms, sentences and the tail of a name that runs over two lines are seldom it."""
    candidate = name.picks[0].candidate
    is_tail = any(each.picks[0].candidate.second_line is candidate.cell for each in names)
    if candidate.second_line and wording(candidate.cell.text).exactly & PARTY_TERMS:
        return 0.01
    if is_tail or len(candidate.text.split()) > 8 or len(candidate.text) < 4:
        return 0.25
    return COMPANY if _is_company(name) else 1


def _reweighed(names: list[Choice[str]], factors: dict[str, float]) -> list[Choice[str]]:
    weights = [each.probability * factors.get(each.value, 1) for each in names]
    whole = max(1 - sum(each.probability for each in names) + sum(weights), 1e-12)
    found = [replace(each, probability=w / whole) for each, w in zip(names, weights, strict=True)]
    return sorted(found, key=lambda each: -each.probability)


def _fullest(names: list[Choice[str]], least: float) -> Choice[str] | None:
    """A logo's short name speaks for the company's full name, and not against it."""
    if not names:
        return None
    name = likeliest = names[0]
    for longer in names[1:]:
        is_joined = longer.picks[0].candidate.second_line is not None
        margin = 40 if _is_company(longer) and not is_joined else 2.5
        if (
            longer.value.startswith(name.value)
            and margin * longer.probability > likeliest.probability
        ):
            name = longer
            break
    agreeing = [each for each in names if each.value in name.value or name.value in each.value]
    probability = sum(
        each.probability * (1 if name.value.startswith(each.value) else 0.7) for each in agreeing
    )
    if probability < least:
        return None
    likely = [pick for pick in name.picks if pick.odds > name.picks[0].odds / 40]
    spelled_out = max(likely, key=lambda pick: "legal_form" in wording(pick.candidate.text).terms)
    return Choice(tidy_name(spelled_out.candidate), probability, [spelled_out])


def _has_name_over_it(pick: Pick) -> bool:
    """A shop's name straight over its owner's: either, or both, may be what the books call it."""
    row = pick.candidate.cell.row
    text = pick.page.layout.row_text(row - 1) if row else ""
    is_wording = wording(text).terms & {"greeting", "invoice", "receipt"} or text.islower()
    return len(re.findall(r"[^\W\d]{3,}", text)) > 1 and not is_wording


def _is_only_a_brand(name: Choice[str], companies: list[Choice[str]]) -> bool:
    """The logo may not be the company that bills, when another is named that is not the buyer."""
    key = name_key(name.value)
    rivals = [each for each in companies if not each.value.startswith(key)]
    return not _is_company(name) and any(each.picks[0].odds > 0.005 for each in rivals)


def find_parties(
    pages: Sequence[ScoredPage], recipient_name: str | None
) -> tuple[Choice[str] | None, Choice[str] | None]:
    """The supplier and the addressee, who are not the same."""
    # The back of a till roll carries advertisements.
    at_till = is_till_roll(pages[0])
    pages = pages[:1] if at_till else pages
    suppliers, addressees = _names(pages, Role.SUPPLIER), _names(pages, Role.ADDRESSEE)
    own = name_key(recipient_name) if recipient_name else ""
    factors = {each.value: _likeness_to_a_name(each, suppliers) for each in suppliers}
    for each in addressees:
        factors[each.value] = factors.get(each.value, 1) * max(1 - each.probability, 0.01)
    supplier = _fullest(_reweighed(suppliers, factors | {own: OWN_NAME}), 0.001)
    issuer = name_key(supplier.value) if supplier else ""
    addressees = _reweighed(addressees, {own: 1 / OWN_NAME} | {issuer: 0})
    if supplier and issuer == own:
        # Whoever it is addressed to, this needs a person.
        supplier = replace(supplier, probability=min(supplier.probability, 0.5))
    others = [each for each in suppliers if factors[each.value] > 1 and each.value != own]
    if supplier and (
        _is_only_a_brand(supplier, others) or (at_till and _has_name_over_it(supplier.picks[0]))
    ):
        supplier = replace(supplier, probability=supplier.probability * TWO_NAMES)
    return supplier, _fullest(addressees, 0.5) if best(addressees, 0.2) else None
