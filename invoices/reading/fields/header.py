"""Reads who a bill is from and to, its references, its dates and its currency."""

import datetime as dt
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from invoices.reading.fields.bank import Printed, find_account, find_ibans
from invoices.reading.fields.candidates import Candidate, Role
from invoices.reading.fields.day_order import day_first
from invoices.reading.fields.lessons import Lesson
from invoices.reading.fields.names import find_parties
from invoices.reading.fields.places import currency_of, issuer_country
from invoices.reading.fields.scores import Choice, Pick, ScoredPage, best, choices
from invoices.reading.fields.terms import squash
from invoices.reading.values import Evidence, Recipient


@dataclass(slots=True)
class Header:
    """Values and their evidence, by the name of the reading's field."""

    texts: dict[str, str] = field(default_factory=dict)
    dates: dict[str, dt.date] = field(default_factory=dict)
    evidence: dict[str, Evidence] = field(default_factory=dict)
    doubts: list[str] = field(default_factory=list)
    number_label: str = ""

    def take(self, name: str, value: str, evidence: Evidence | None) -> None:
        self.texts[name] = value
        if evidence:
            self.evidence[name] = evidence


def read_header(
    pages: Sequence[ScoredPage],
    totals: Sequence[Pick],
    recipient: Recipient,
    lessons: Sequence[Lesson],
) -> Header:
    header = Header()
    constants = {lesson.field: lesson for lesson in lessons if lesson.value}
    for name, party in zip(
        ("supplier", "addressee"), find_parties(pages, recipient.name), strict=True
    ):
        if party:
            header.take(name, party.value, party.evidence)
    _references(header, pages, recipient)
    _bank_details(header, pages, constants.get("iban"))
    numbers = (header.texts.get(name, "") for name in ("supplier_tax_number", "iban"))
    if country := issuer_country(pages, header.texts.get("supplier", ""), numbers):
        header.take("supplier_country", country, None)
    worked_out = Evidence(pages[0].layout.page.source, 0.99)
    for name in constants.keys() & {"supplier", "supplier_tax_number", "supplier_country"}:
        header.take(name, constants[name].value, worked_out)

    currency = currency_of(pages, totals, header.texts.get("supplier_country"), recipient)
    lesson = constants.get("currency")
    is_named = (
        currency.is_settled
        and currency.evidence
        and "$" not in currency.evidence.printed
        and currency.evidence.box
    )
    if lesson and not is_named and (not currency.is_settled or currency.code == lesson.instead_of):
        header.take("currency", lesson.value, worked_out)
    elif currency.code:
        header.take("currency", currency.code, currency.evidence)
        if not currency.is_settled:
            header.doubts.append(f"Nothing on the document confirms that it is in {currency.code}.")
    orders = [lesson.day_first for lesson in lessons if lesson.day_first is not None]
    is_printed = currency.is_settled and currency.evidence and currency.evidence.box
    _dates(
        header,
        pages,
        recipient,
        orders[-1] if orders else None,
        currency.code if is_printed else None,
    )
    return header


def _references(header: Header, pages: Sequence[ScoredPage], recipient: Recipient) -> None:
    def codes(role: Role, excluded: str | None) -> list[Choice[str]]:
        found = choices(pages, role, lambda candidate: squash(candidate.text))
        return [each for each in found if each.value != squash(excluded or "")]

    if number := best(codes(Role.NUMBER, None), 0.05):
        pick = number.picks[0]
        context = pick.page.contexts[pick.place]
        header.take("number", pick.candidate.text, number.evidence)
        header.number_label = context.label or context.above
    if order := best(codes(Role.PO_NUMBER, header.texts.get("number")), 0.4):
        header.take("po_number", order.picks[0].candidate.text, order.evidence)
    if tax_number := best(codes(Role.TAX_NUMBER, recipient.tax_number), 0.5):
        compact = re.sub(r"[\s.]", "", tax_number.picks[0].candidate.text)
        header.take("supplier_tax_number", compact, tax_number.evidence)


def _bank_details(header: Header, pages: Sequence[ScoredPage], lesson: Lesson | None) -> None:
    layouts = [page.layout for page in (pages if len(pages) < 7 else (*pages[:3], *pages[-3:]))]
    found: dict[str, Printed] = find_account(layouts)
    if ibans := find_ibans(layouts):
        found["iban"] = next(
            (each for each in ibans if lesson and each.value == lesson.value), ibans[0]
        )
        if not found["iban"].is_legible:
            header.doubts.append("The IBAN fails its check digits, so it may be misread.")
    for name, printed in found.items():
        header.take(name, printed.value, printed.evidence)


def _dates(
    header: Header,
    pages: Sequence[ScoredPage],
    recipient: Recipient,
    order: bool | None,
    printed_currency: str | None,
) -> None:
    def either_way(candidate: Candidate) -> frozenset[int]:
        day = candidate.date.read(day_first=True) if candidate.date else dt.date.min
        return frozenset((day.year * 100, day.month, day.day))

    date, due = (
        best(choices(pages, Role.DATE, either_way), 0.001),
        best(choices(pages, Role.DUE_DATE, either_way), 0.4),
    )
    country = header.texts.get("supplier_country")
    for name, choice in (("date", date), ("due_date", due)):
        if not choice:
            continue
        # The same day spelled out elsewhere settles a printing in figures.
        clear = [
            pick
            for pick in choice.picks
            if pick.candidate.date and not pick.candidate.date.is_ambiguous
        ]
        pick = next((each for each in clear if each.odds > 0.3), choice.picks[0])
        printed = pick.candidate.date
        if printed and printed.is_ambiguous and order is None:
            first = (date or choice).picks[0].candidate
            order = day_first(
                pages, first, due.picks[0].candidate if due else None, country, printed_currency
            )
        is_open = bool(printed and printed.is_ambiguous and order is None)
        likelier = (
            country or recipient.country or ("US" if header.texts.get("currency") == "USD" else "")
        ) != "US"
        if printed:
            header.dates[name] = printed.read(day_first=likelier if order is None else order)
            header.evidence[name] = pick.evidence(choice.probability * (0.7 if is_open else 1))
        if printed and is_open and name == "date":
            header.dates["other_date"] = printed.read(day_first=not likelier)
        if is_open:
            header.doubts.append(
                f"Nothing settles whether {pick.candidate.text} has the day or the month first."
            )
