"""Tells what kind of document a group of pages is."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from invoices.reading.fields.candidates import Role
from invoices.reading.fields.scores import Pick, ScoredPage, picks
from invoices.reading.fields.terms import wording
from invoices.reading.values import Kind

# By the vocabulary's term for its title. Of two terms in one title, the earlier decides.
OTHER_KINDS = {
    "pro_forma": "pro forma",
    "reminder": "reminder",
    "statement": "statement",
    "quote": "quote",
    "order": "order",
    "delivery_note": "delivery note",
}
# In heights of its text.
WIDEST_ROLL = 38
_SELF_BILLED = re.compile(
    r"(?i)self.?bill|recipient.created|gutschrifts?verfahren|selbst ?ausgestellt|auto.?factur"
    r"|provisionsabrechnung"
)
_TITLE_TERMS = (*OTHER_KINDS, "credit_note", "invoice", "receipt")


class Title(NamedTuple):
    term: str
    pick: Pick

    @property
    def kind(self) -> Kind:
        return Kind.OTHER if self.term in OTHER_KINDS else Kind(self.term)


def _title_term(text: str) -> str | None:
    """The longest titles win, so that "Invoice / Statement" is not a statement."""
    words, start = wording(text).words[:8], 0
    terms: list[set[str]] = []
    while start < len(words):
        for end in range(min(start + 4, len(words)), start, -1):
            if found := wording(" ".join(words[start:end])).exactly.intersection(_TITLE_TERMS):
                terms.append(set(found))
                start = end - 1
                break
        start += 1
    # An invoice's title often goes on to name the order or delivery that it is for.
    later = set().union(*terms[1:]) & {"pro_forma", "reminder", "credit_note"}
    # On a form headed "Invoice / Credit note", the total's sign decides.
    later -= {"credit_note"} if re.search(r"[a-zA-Z] ?/", text) else set()
    return next((term for term in _TITLE_TERMS if terms and term in terms[0] | later), None)


def titles(page: ScoredPage) -> list[Title]:
    """The page's possible titles, likeliest first."""
    found = [
        Title(term, pick)
        for pick in picks([page], Role.TITLE, 0.003)
        if (term := _title_term(pick.candidate.text))
    ]
    return sorted(found, key=lambda title: -title.pick.odds)


def title_of(page: ScoredPage) -> Title | None:
    """Words that are nothing but a title, and stand apart, need less support from the ranker."""
    found = titles(page)
    is_contested = any(title.kind is not Kind.OTHER for title in found)
    for title in found[:2]:
        pick = title.pick
        context = pick.page.contexts[pick.place]
        stands_apart = not (context.left or context.right) and not re.search(
            r"[:\d]", context.own + context.below[:1]
        )
        is_plain = stands_apart and title.term in wording(context.own).exactly
        if pick.probability > 0.1 or (is_plain and not (is_contested and title.kind is Kind.OTHER)):
            return title
    return None


def is_till_roll(page: ScoredPage) -> bool:
    odds, cells = page.odds[:, Role.TILL_ROLL], page.layout.cells
    if 2 * int((odds > 1).sum()) <= int((odds > 0).sum()):
        return False
    lefts, rights = (sorted(cell.rect[edge] for cell in cells) for edge in (0, 2))
    stray = len(cells) // 20
    return rights[-1 - stray] - lefts[stray] < WIDEST_ROLL * page.layout.text_height


def has_term(pages: Sequence[ScoredPage], term: str) -> bool:
    return any(term in wording(cell.text).terms for page in pages for cell in page.layout.cells)


class Verdict(NamedTuple):
    kind: Kind
    other_kind: str = ""
    title: Title | None = None
    is_clear: bool = True


def kind_of(pages: Sequence[ScoredPage], number_label: str) -> Verdict:
    """`number_label` is the wording beside the document's number, which may stand for a title."""
    first, title = next(
        ((page, title) for page in pages[:2] if (title := title_of(page))), (pages[0], None)
    )
    if is_till_roll(pages[0]) and (not title or title.term not in {"pro_forma", "quote"}):
        is_credit = title and title.kind is Kind.CREDIT_NOTE
        # A till heads a sale with its order, but a van's printer also gives delivery notes.
        is_clear = not title or title.kind is not Kind.OTHER or title.term == "order"
        return Verdict(Kind.CREDIT_NOTE if is_credit else Kind.RECEIPT, "", title, is_clear)
    term = title.term if title else _title_term(number_label)
    if term in OTHER_KINDS and (title or term != "order"):
        return Verdict(Kind.OTHER, OTHER_KINDS[term], title)
    if has_term(pages[:1], "not_a_bill"):
        return Verdict(Kind.OTHER, "notice", title)
    kind = Kind(term) if term and term not in OTHER_KINDS else Kind.INVOICE
    rivals = [
        each
        for each in titles(first)
        if each.kind not in {kind, Kind.INVOICE, Kind.RECEIPT} and each.pick.probability > 0.3
    ]
    # On a self-billed invoice the letterhead is the buyer's, and in German its title is a credit's.
    is_self_billed = any(_SELF_BILLED.search(cell.text) for cell in first.layout.cells)
    return Verdict(kind, "", title, term in set(Kind) and not rivals and not is_self_billed)
