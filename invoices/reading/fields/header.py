"""Reads who a bill is from and to, its references, its dates and its currency."""

import datetime as dt
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from invoices.reading.fields.candidates import Candidate, Role
from invoices.reading.fields.currencies import could_be_in, currency_of
from invoices.reading.fields.day_order import day_first
from invoices.reading.fields.kinds import is_till_roll
from invoices.reading.fields.lessons import ACCOUNTS, Lesson
from invoices.reading.fields.names import find_parties
from invoices.reading.fields.payees import read_payees
from invoices.reading.fields.places import Country, issuer_country
from invoices.reading.fields.scores import Choice, Pick, ScoredPage, best, choices
from invoices.reading.fields.terms import squash, wording
from invoices.reading.values import Evidence, Payee, Recipient

_NUMBER_TERMS = {"number", "credit_number", "receipt_number", "bare_number"}


@dataclass(slots=True)
class Header:
    """Values and their evidence, by the name of the reading's field."""

    texts: dict[str, str] = field(default_factory=dict)
    dates: dict[str, dt.date] = field(default_factory=dict)
    evidence: dict[str, Evidence] = field(default_factory=dict)
    doubts: list[str] = field(default_factory=list)
    number_label: str = ""
    payees: list[Payee] = field(default_factory=list)

    def take(self, name: str, value: str, evidence: Evidence) -> None:
        self.texts[name], self.evidence[name] = value, evidence


def read_header(
    pages: Sequence[ScoredPage],
    totals: Sequence[Pick],
    recipient: Recipient,
    lessons: Sequence[Lesson],
) -> Header:
    header = Header()
    constants = {lesson.field: lesson for lesson in lessons if lesson.value}
    parties = find_parties(pages, recipient.name)
    for name, party in zip(("supplier", "addressee"), parties, strict=True):
        if party:
            header.take(name, party.value, party.evidence)
    _references(header, pages, recipient)
    _bank_details(header, pages, [constants[x].value for x in ACCOUNTS if x in constants])
    numbers = header.texts.get("supplier_tax_number", ""), header.payees[0].iban or ""
    if country := issuer_country(pages, header.texts.get("supplier", ""), numbers):
        header.texts["supplier_country"] = country.code
    as_taught = Evidence(pages[0].layout.page.source, 0.99)
    for name in constants.keys() & {"supplier", "supplier_tax_number", "supplier_country"}:
        header.take(name, constants[name].value, as_taught)
    if "supplier_country" in constants:
        country = Country(constants["supplier_country"].value, is_plain=True)

    currency = currency_of(pages, totals, country, recipient)
    if "currency" in constants and not (currency.is_named and currency.is_settled):
        header.take("currency", code := constants["currency"].value, as_taught)
        if not could_be_in(code, pages):
            header.doubts.append(
                f"This supplier has billed in {code}, but the page does not say so."
            )
    elif currency.code:
        header.take("currency", currency.code, currency.evidence)
        if not currency.is_settled:
            header.doubts.append(f"Nothing on the document confirms that it is in {currency.code}.")
    order = next((each.day_first for each in lessons[::-1] if each.day_first is not None), None)
    _dates(header, pages, recipient, order, currency.code if currency.is_named else None)
    return header


def _favouring_labelled_numbers(page: ScoredPage) -> ScoredPage:
    """A till prints many numbers, and seldom leaves the receipt's own without its name."""
    terms = _NUMBER_TERMS - {"bare_number"}
    factors = [3 if wording(context.label).exactly & terms else 0.1 for context in page.contexts]
    return page.with_odds(Role.NUMBER, page.odds[:, Role.NUMBER] * factors)


def _whole_reference(candidate: Candidate) -> str:
    """A reference that ends in a date keeps the letters before it."""
    prefix = re.search(r"[A-Z]{1,4}$", candidate.cell.text[: candidate.start])
    return (prefix[0] if prefix and candidate.date else "") + candidate.text


def _is_part(part: Pick, whole: Pick) -> bool:
    inner, outer = part.candidate, whole.candidate
    return inner.cell is outer.cell and outer.start <= inner.start and inner.end <= outer.end


def _references(header: Header, pages: Sequence[ScoredPage], recipient: Recipient) -> None:
    def codes(role: Role, excluded: str | None) -> list[Choice[str]]:
        found = choices(pages, role, lambda candidate: squash(candidate.text))
        found = [each for each in found if each.value != squash(excluded or "")]
        # A part of the likeliest reference, from the same place, is no rival to it.
        parts = [each for each in found[1:] if _is_part(each.picks[0], found[0].picks[0])]
        share = sum(each.probability for each in (*found[:1], *parts))
        return [replace(each, probability=share) for each in found[:1]]

    if is_till_roll(pages[0]):
        pages = [_favouring_labelled_numbers(pages[0])]
    if number := best(codes(Role.NUMBER, None), 0.005):
        pick = number.picks[0]
        context = pick.page.contexts[pick.place]
        header.take("number", _whole_reference(pick.candidate), number.evidence)
        labels = (context.label, context.above)
        header.number_label = max(
            labels, key=lambda text: bool(wording(text).terms & _NUMBER_TERMS)
        )
    if order := best(codes(Role.PO_NUMBER, header.texts.get("number")), 0.4):
        header.take("po_number", order.picks[0].candidate.text, order.evidence)
    if tax_number := best(codes(Role.TAX_NUMBER, recipient.tax_number), 0.5):
        compact = re.sub(r"[\s.]", "", tax_number.picks[0].candidate.text)
        header.take("supplier_tax_number", compact, tax_number.evidence)


def _bank_details(header: Header, pages: Sequence[ScoredPage], taught: list[str]) -> None:
    layouts = [page.layout for page in pages]
    header.payees, evidence, doubts = read_payees(layouts, taught)
    header.evidence |= evidence
    header.doubts += doubts


def _either_way(candidate: Candidate) -> tuple[int, ...]:
    return candidate.date.parts if candidate.date else ()


def _clearest(choice: Choice[tuple[int, ...]]) -> Pick:
    """The same day spelled out elsewhere settles a printing in figures."""
    clear = (
        pick
        for pick in choice.picks
        if pick.odds > 0.3 and pick.candidate.date and not pick.candidate.date.is_ambiguous
    )
    return next(clear, choice.picks[0])


def _dates(
    header: Header,
    pages: Sequence[ScoredPage],
    recipient: Recipient,
    order: bool | None,
    named_currency: str | None,
) -> None:
    found = {
        name: choice
        for name, role, least in (("date", Role.DATE, 0), ("due_date", Role.DUE_DATE, 0.3))
        if (choice := best(choices(pages, role, _either_way), least))
    }
    printings = [_clearest(choice).candidate for choice in found.values()]
    country = header.texts.get("supplier_country")
    if order is None and any(each.date and each.date.is_ambiguous for each in printings):
        order = day_first(pages, printings, country, named_currency)
    home = country or recipient.country
    likelier = home != "US" if home else header.texts.get("currency") != "USD"
    for (name, choice), candidate in zip(found.items(), printings, strict=True):
        if printed := candidate.date:
            is_open = printed.is_ambiguous and order is None
            header.dates[name] = printed.read(day_first=likelier if order is None else order)
            confidence = choice.probability * (0.7 if is_open else 1)
            header.evidence[name] = _clearest(choice).evidence(confidence)
            if is_open:
                header.doubts.append(f"{candidate.text} could have the day or the month first.")
            if is_open and name == "date":
                header.dates["other_date"] = printed.read(day_first=not likelier)
