"""Splits a file's pages into its documents."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import partial

from invoices.reading.fields.candidates import Candidate, Role
from invoices.reading.fields.kinds import is_till_roll, title_of
from invoices.reading.fields.scores import ScoredPage, best, choices
from invoices.reading.fields.terms import squash
from invoices.reading.values import Kind

_PAGE_NUMBER = re.compile(
    r"(?i)\b(?:page|seite|p[aá]gina|p[aá]g|blad|blatt|sheet)\W{0,3}(?:no\W{0,3})?(\d{1,3})"
    r"(?:\s*(?:/|of|von|sur|van|de)\s*(\d{1,3}))?\s*(?:$|[-|)])"
)
_MARKED = (Role.NUMBER, Role.SUPPLIER, Role.DATE, Role.TOTAL)


@dataclass(frozen=True, slots=True)
class _Signs:
    """What a page says of the document that it belongs to."""

    values: dict[Role, str]
    kind: Kind | None
    page_number: int | None
    is_till_roll: bool


def _key(role: Role, candidate: Candidate) -> str:
    if candidate.date and role is Role.DATE:
        return str(candidate.date.parts)
    return f"{abs(candidate.amount or 0):.2f}" if role is Role.TOTAL else squash(candidate.text)


def _signs(page: ScoredPage) -> _Signs:
    values = {
        role: choice.value
        for role in _MARKED
        if (choice := best(choices([page], role, partial(_key, role)), 0.8))
    }
    rows = range(len(page.layout.rows))
    texts = [page.layout.row_text(row) for row in (*rows[-8:], *rows[:25])]
    texts += [cell.text for cell in page.layout.cells]
    number = next((int(found[1]) for text in texts if (found := _PAGE_NUMBER.search(text))), None)
    title = title_of(page)
    kind = title.kind if title and title.pick.probability > 0.15 else None
    return _Signs(values, kind, number, is_till_roll(page))


def _differ(role: Role, first: dict[Role, str], second: dict[Role, str]) -> bool | None:
    if role not in first or role not in second:
        return None
    one, other = first[role], second[role]
    if role is Role.SUPPLIER:
        return one[:6] != other[:6] and SequenceMatcher(None, one, other).ratio() < 0.7
    return one != other


def _opens_another(so_far: dict[Role, str], kind: Kind | None, page: _Signs) -> bool:
    if page.page_number and page.page_number > 1:
        return False
    number, supplier, date, total = (_differ(role, so_far, page.values) for role in _MARKED)
    if kind and page.kind and kind is not page.kind:
        # A receipt for the same amount, behind its invoice, is the same bill.
        return {kind, page.kind} != {Kind.INVOICE, Kind.RECEIPT} or bool(total or supplier)
    is_closed = Role.TOTAL in so_far
    if number is False:
        return bool(is_closed and total and (supplier or date))
    has_head = page.kind is not None or page.page_number == 1 or page.is_till_roll
    if number:
        return has_head or (is_closed and Role.DATE in page.values and Role.TOTAL in page.values)
    if page.page_number == 1 and len(so_far) > 2 and len(page.values) > 2:
        return True
    stands_alone = Role.TOTAL in page.values and (has_head or len(page.values) > 2)
    return is_closed and stands_alone and bool(supplier or date or (total and page.is_till_roll))


def split(pages: Sequence[ScoredPage]) -> list[list[ScoredPage]]:
    if len(pages) == 1:
        return [list(pages)]
    groups: list[list[ScoredPage]] = []
    values: dict[Role, str] = {}
    kind: Kind | None = None
    for page in pages:
        signs = _signs(page)
        if not groups or _opens_another(values, kind, signs):
            groups.append([])
            values, kind = {}, None
        groups[-1].append(page)
        values, kind = signs.values | values, kind or signs.kind
    return groups
