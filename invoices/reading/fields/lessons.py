"""What a reviewer's correction teaches about reading one supplier's documents."""

import datetime as dt
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from difflib import SequenceMatcher

import numpy as np

from invoices.reading.fields.candidates import Candidate, Role
from invoices.reading.fields.doubts import CONFIDENT
from invoices.reading.fields.names import find_parties, name_key, tidy_name
from invoices.reading.fields.scores import Pick, ScoredPage, best, choices, picks, score_pages
from invoices.reading.fields.terms import squash
from invoices.reading.values import Page, Reading, Source

ROLES = {
    "supplier": Role.SUPPLIER,
    "addressee": Role.ADDRESSEE,
    "number": Role.NUMBER,
    "po_number": Role.PO_NUMBER,
    "supplier_tax_number": Role.TAX_NUMBER,
    "date": Role.DATE,
    "due_date": Role.DUE_DATE,
    "total": Role.TOTAL,
    "net": Role.NET,
    "tax": Role.TAX,
    "paid": Role.PAID,
}
ACCOUNTS = ("iban", "bank_account")
# The same on each of a supplier's documents. A bank account is only chosen from those printed.
CONSTANTS = ("supplier", "supplier_tax_number", "supplier_country", "currency", *ACCOUNTS)
TAUGHT_ODDS = 1000.0


@dataclass(frozen=True, slots=True)
class Lesson:
    """`Lesson(**json)` rebuilds one from `dataclasses.asdict`. Of two, the later one wins."""

    field: str
    # Whose documents it is for: the name as read untaught, and lines of the letterhead.
    read_as: str
    marks: Sequence[str]
    # For a field that is the same on each document, its value.
    value: str = ""
    # For any other, the words beside and over the value, and where it stood.
    label: str = ""
    above: str = ""
    place: Sequence[float] = ()
    # True when what stands there is not the field's value.
    is_decoy: bool = False
    day_first: bool | None = None


def _letters(text: str) -> str:
    return re.sub(r"\d", "", squash(text)) if re.search(r"[^\W\d]|#", text) else ""


def _alike(first: str, second: str) -> bool:
    return first == second or SequenceMatcher(None, first, second).ratio() >= 0.85


def _read_as(pages: Sequence[ScoredPage]) -> tuple[str, bool]:
    """The supplier's name as read untaught, and whether it is plain."""
    supplier, _ = find_parties(pages, None)
    if not supplier:
        return "", False
    return name_key(supplier.value), supplier.evidence.confidence >= CONFIDENT


def _marks(pages: Sequence[ScoredPage]) -> tuple[str, ...]:
    """Addresses and labels. Two suppliers misread as the same name will not share most of them."""
    texts = [pick.candidate.text for pick in picks(pages[:1], Role.LETTERHEAD, 0.5)][:8]
    if tax_number := best(choices(pages, Role.TAX_NUMBER, lambda each: each.text), 0.5):
        texts.append(tax_number.value)
    if len(texts) < 2:
        texts += [
            cell.text for cell in pages[0].layout.cells[:12] if not re.search(r"\d", cell.text)
        ]
    return tuple(dict.fromkeys(filter(None, map(squash, texts))))


def lessons_for(pages: Sequence[ScoredPage], lessons: Sequence[Lesson]) -> list[Lesson]:
    """Those of a business's lessons that were learned from this supplier."""
    if not lessons:
        return []
    read_as, is_plain = _read_as(pages)
    is_typed = pages[0].layout.page.source is Source.TEXT
    text = squash(
        " ".join(cell.text for page in (pages[0], pages[-1]) for cell in page.layout.cells)
    )

    def applies(lesson: Lesson) -> bool:
        share = sum(mark in text for mark in lesson.marks) / max(len(lesson.marks), 1)
        # Sister companies and neighbours share an address, and may differ by a word of their name.
        is_named = (
            lesson.read_as == read_as if is_plain and is_typed else _alike(lesson.read_as, read_as)
        )
        if lesson.field != "supplier":
            return is_named and share >= 0.3
        has_whole_letterhead = share == 1 and len(lesson.marks) > 1
        return share > 0.6 if is_named else has_whole_letterhead and not is_plain

    return [lesson for lesson in lessons if applies(lesson)]


def _candidates(pages: Sequence[ScoredPage], role: Role) -> Iterator[Pick]:
    form = int(role.form)
    for page in pages:
        for place, candidate in enumerate(page.candidates):
            if candidate.form & form:
                yield Pick(page, place, float(page.odds[place, role]))


def _anchored(lesson: Lesson, pick: Pick) -> Lesson:
    context, box = pick.page.contexts[pick.place], pick.page.layout.box(pick.candidate.rect)
    place = (round(box.left, 3), round(box.top, 3), round(box.right, 3))
    return replace(
        lesson, label=_letters(context.label), above=_letters(context.above), place=place
    )


def _found_again(pages: Sequence[ScoredPage], lesson: Lesson) -> Pick | None:
    ranked = []
    for pick in _candidates(pages, ROLES[lesson.field]):
        here = _anchored(lesson, pick)
        (left, top, right), (x0, y0, x1) = here.place, lesson.place
        distance = math.hypot(min(abs(left - x0), abs(right - x1)), (top - y0) / 4)
        same_label, same_above = _alike(here.label, lesson.label), _alike(here.above, lesson.above)
        by_words = (same_label and lesson.label) or (same_above and lesson.above and distance < 0.1)
        if by_words or (same_label and distance < 0.02):
            width = abs(right - left - x1 + x0)
            ranked.append(
                ((not same_label, round(distance + 0.03 * (not same_above), 2), width), pick)
            )
    return min(ranked, key=lambda pair: pair[0])[1] if ranked else None


def taught(pages: Sequence[ScoredPage], lessons: Sequence[Lesson]) -> list[ScoredPage]:
    """The pages, with the odds that the lessons give them."""
    result = list(pages)
    for lesson in lessons:
        if lesson.place and (pick := _found_again(result, lesson)):
            role = ROLES[lesson.field]
            for number, page in enumerate(result):
                odds = (
                    page.odds[:, role].copy()
                    if lesson.is_decoy
                    else np.zeros_like(page.odds[:, role])
                )
                if page is pick.page:
                    odds[pick.place] = TAUGHT_ODDS
                if lesson.is_decoy:
                    odds[[each.text == pick.candidate.text for each in page.candidates]] = 0
                result[number] = page.with_odds(role, odds)
    return result


def _prints(candidate: Candidate, value: object) -> bool:
    if isinstance(value, dt.date):
        return bool(
            candidate.date and value in (candidate.date.day_first, candidate.date.month_first)
        )
    if isinstance(value, Decimal):
        return candidate.amount is not None and abs(candidate.amount) == abs(value)
    return squash(str(value)) in (squash(candidate.text), squash(tidy_name(candidate)))


def learn(
    pages: Sequence[Page], reading: Reading, field: str, correct_value: object
) -> Lesson | None:
    """None when the value teaches nothing, as when it is not on the page.

    Confirming an ambiguous date as it was read teaches the supplier's order of day and month.
    """
    scored = score_pages([page for page in pages if page.number in reading.pages])
    if not scored or not (field in ROLES or field in CONSTANTS):
        return None
    lesson, as_read = Lesson(field, _read_as(scored)[0], _marks(scored)), getattr(reading, field)
    if not lesson.marks:
        return None
    if field in CONSTANTS:
        return replace(lesson, value=str(correct_value)) if correct_value else None
    is_decoy = correct_value in (None, "")
    if is_decoy and field == "addressee":
        return None  # Passing over its place would let in bills that are to another company.
    value = as_read if is_decoy else correct_value
    printings = [
        pick for pick in _candidates(scored, ROLES[field]) if _prints(pick.candidate, value)
    ]
    if not printings:
        return None
    pick = max(printings, key=lambda each: each.odds)
    date = pick.candidate.date
    if date and date.is_ambiguous and isinstance(correct_value, dt.date):
        lesson = replace(lesson, day_first=date.day_first == correct_value)
    return replace(_anchored(lesson, pick), is_decoy=is_decoy)
