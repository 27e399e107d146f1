"""Settles whether a document's dates put the day or the month first."""

import re
from collections.abc import Sequence

from invoices.reading.fields.candidates import Candidate
from invoices.reading.fields.scores import ScoredPage
from invoices.reading.fields.terms import LANGUAGES, language_words, wording

# Canada writes dates both ways, so it settles nothing.
_DAY_FIRST_IN = {"US": False, "CA": None}
_PADS_DATES = {"GB", "IE", "DE", "FR"}
_DAY_FIRST_MONEY = {"EUR", "GBP", "CHF", "MYR", "INR", "AUD", "NZD", "SGD", "ZAR"}
_TERMS = re.compile(r"(?i)\bnet\s?(\d{1,3})\b|\b(\d{1,3})\s?(?:days|tage|jours|dagen|d[ií]as)")
_AMERICAN_CLOCK = re.compile(r"(?i)\s*\d\d?:\d\d(?::\d\d)?\s?[AP]M")


def _shape(candidate: Candidate) -> str:
    return re.sub(r"[\d\s]", "", candidate.text)


def _by_other_dates(pages: Sequence[ScoredPage], date: Candidate) -> bool | None:
    orders = {
        each.date.day_first is not None
        for page in pages
        for each in page.candidates
        if each.date and not each.date.bare and _shape(each) == _shape(date)
        if None in (each.date.day_first, each.date.month_first)
    }
    return orders.pop() if len(orders) == 1 else None


def _by_terms(pages: Sequence[ScoredPage], date: Candidate, due: Candidate) -> bool | None:
    if not (date.date and due.date) or due is date:
        return None
    gaps = {
        order: (due.date.read(day_first=order) - date.date.read(day_first=order)).days
        for order in (True, False)
    }
    text = "\n".join(cell.text for page in pages for cell in page.layout.cells)
    stated = {int(net or days) for net, days in _TERMS.findall(text)}
    for fits in (stated.__contains__, range(367).__contains__):
        if len(orders := [order for order, gap in gaps.items() if fits(gap)]) == 1:
            return orders[0]
    return None


def _is_english(page: ScoredPage) -> bool:
    words = {
        word for cell in page.layout.cells for word in wording(cell.text).words if len(word) > 3
    }
    counts = {language: len(words & language_words(language)) for language in LANGUAGES}
    return max(counts.values()) < counts["en"] + 3


def day_first(
    pages: Sequence[ScoredPage], dates: list[Candidate], country: str | None, currency: str | None
) -> bool | None:
    """`dates` are the bill's date and its due date. None when nothing settles the order."""
    date = next(each for each in dates if each.date and each.date.is_ambiguous)
    for order in (_by_other_dates(pages, date), _by_terms(pages, dates[0], dates[-1])):
        if order is not None:
            return order
    # Software abroad is often left on American settings, which print 3/4/2025 1:05 PM.
    is_unpadded = re.match(r"\d/|\d\d/\d/", date.text)
    looks_american = country in _PADS_DATES or _AMERICAN_CLOCK.match(date.cell.text, date.end)
    if country != "US" and is_unpadded and looks_american:
        return None
    if country and (order := _DAY_FIRST_IN.get(country, True)) is not None:
        return order
    if _shape(date) == ".." or currency in _DAY_FIRST_MONEY or not _is_english(pages[0]):
        return True
    return None
