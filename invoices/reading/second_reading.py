"""Looks at the page again, as a person sees it. A bill stays sure only if both readings agree."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from difflib import SequenceMatcher
from functools import lru_cache

import numpy as np

from invoices.reading.concealment import hidden_words, overprinted_words
from invoices.reading.ocr.networks import Grey
from invoices.reading.ocr.rereading import reread
from invoices.reading.pictures import upright
from invoices.reading.sheets import Sheets
from invoices.reading.stamps import is_paid, stamps_on
from invoices.reading.values import Box, Evidence, Page, Payee, Reading, Source, Word

KEY_FIELDS = {
    "kind": "title",
    "supplier": "supplier",
    "number": "number",
    "date": "date",
    "currency": "currency",
    "net": "net amount",
    "tax": "tax",
    "total": "total",
    "iban": "IBAN",
    "bank_code": "bank code",
    "bank_account": "account number",
}
AMOUNTS = ("net", "tax", "total")
GLANCE_PIXELS, CLOSE_PIXELS = 1_000_000, 4_000_000
DISPUTED_CONFIDENCE = 0.3
# No eye could tell these apart in many fonts. The text layer settles which is meant, or the sense.
LOOK_ALIKES = str.maketrans("oil|", "0111")
# PDF libraries sign their work in hidden words.
SIGNATURE = re.compile(r"(?i)(powered|generated|created) (by|with) [a-z]*pdf[a-z]*( \([a-z.]+\))?")
MINUS = re.compile(r"(?<![-\w])[-−–] ?(?:[^\w\s]|[A-Z]{3})? ?\d|\d[.,]\d\d ?[-−–](?![-\w])")


def visible_page(sheets: Sheets, page: Page) -> tuple[Page, list[str]]:
    """The page without its hidden words, and the doubts that concealed text raises."""
    if page.source != Source.TEXT:
        return page, []
    hidden = hidden_words(page, upright(sheets, page, pixels=GLANCE_PIXELS, grey=True))
    shown = replace(page, words=tuple(word for word in page.words if word not in hidden))
    unseen = [word for word in page.words if word in hidden]
    is_signature = SIGNATURE.fullmatch(" ".join(word.text for word in unseen))
    concealed = {
        "hidden": [] if is_signature else unseen,
        "overprinted": overprinted_words(shown),
    }
    return shown, [
        f"Page {page.number} has {how} text: “{' '.join(word.text for word in words)[:80]}”."
        for how, words in concealed.items()
        if words
    ]


def confirmed(bill: Reading, sheets: Sheets, pages: Mapping[int, Page]) -> Reading:
    @lru_cache(maxsize=2)
    def picture(number: int) -> Grey:
        return np.asarray(upright(sheets, pages[number], pixels=CLOSE_PIXELS, grey=True))

    evidence, doubts = dict(bill.evidence), []
    keys = {name: name for name in KEY_FIELDS} | {
        Payee.key(name, place): name
        for place in range(len(bill.accounts))
        for name in Payee._fields
    }
    for key, name in keys.items():
        if not (found := evidence.get(key)) or not found.box:
            continue
        page = pages[found.box.page]
        rows = list(_rows_within(found.box, page))
        words = [word for row in rows for word in row]
        source = Source.OCR if any(word.confidence < 1 for word in words) else page.source
        first = " ".join(word.text for word in words)
        second = " ".join(reread(picture(page.number), _around(row)) for row in rows).strip()
        if found.source == Source.TEXT:
            evidence[key] = found = replace(found, source=source)
        if not _agree(name, found, first, second, source):
            label, seen = KEY_FIELDS[name], f"“{second}”" if second else "nothing"
            doubts.append(f"The {label} was read as “{first}”, but a second look sees {seen}.")
            evidence[key] = replace(found, confidence=min(found.confidence, DISPUTED_CONFIDENCE))
    if bill.sure and not doubts:
        doubts += _lost_minus(bill, pages, picture) + _stamped(bill, sheets, pages)
    if bill.sure and not any(evidence[name].box for name in AMOUNTS if name in evidence):
        doubts.append("The total could not be checked against the page.")
    return replace(bill, evidence=evidence).doubted(*doubts)


def _lost_minus(
    bill: Reading, pages: Mapping[int, Page], picture: Callable[[int], Grey]
) -> list[str]:
    """A minus makes a bill a credit, and may stand just outside the total's own box."""
    if not (found := bill.evidence.get("total")) or not (box := found.box):
        return []
    page = pages[box.page]
    reach = 0.6 * (box.bottom - box.top) * page.height / page.width
    wider = box._replace(left=box.left - reach, right=box.right + reach)
    first = " ".join(word.text for row in _rows_within(wider, page) for word in row)
    second = reread(picture(page.number), wider)
    if bool(MINUS.search(first)) == bool(MINUS.search(second)):
        return []
    return [f"The total may have a minus: it was read as “{first}”, and then as “{second}”."]


def _stamped(bill: Reading, sheets: Sheets, pages: Mapping[int, Page]) -> list[str]:
    """A stamp goes on the first page, or beside the total on the last."""
    return [
        f"Page {number} is stamped “{stamp}”."
        for number in sorted({*bill.pages[:1], *bill.pages[-1:]})
        for stamp in stamps_on(sheets, pages[number])
        if not (is_paid(stamp) and bill.paid == bill.total)
    ]


def _around(words: list[Word]) -> Box:
    pages, lefts, tops, rights, bottoms = zip(*(word.box for word in words), strict=True)
    return Box(pages[0], min(lefts), min(tops), max(rights), max(bottoms))


def _rows_within(box: Box, page: Page) -> Iterator[list[Word]]:
    """The whole words that the box touches, row by row."""

    def level(word: Word) -> float:
        return (word.box.top + word.box.bottom) / 2

    def is_touched(word: Word) -> bool:
        shared = min(box.right, word.box.right) - max(box.left, word.box.left)
        least = min(box.right - box.left, word.box.right - word.box.left)
        is_taller = word.box.bottom - word.box.top > 2 * (box.bottom - box.top)
        return box.top < level(word) < box.bottom and shared > 0.3 * least and not is_taller

    words = sorted(filter(is_touched, page.words), key=level)
    while words:
        row = [word for word in words if level(word) <= words[0].box.bottom]
        yield sorted(row, key=lambda word: word.box.left)
        words = words[len(row) :]


def _agree(name: str, found: Evidence, first: str, second: str, source: Source) -> bool:
    first, second, value = (_essence(text, name, source) for text in (first, second, found.printed))
    if name == "kind" and source != Source.TEXT:
        return True  # OCR read what is shown, and a slip does not turn one title into another.
    if name in ("supplier", "kind") and source == Source.TEXT:
        return bool(first) and SequenceMatcher(None, first, second).ratio() >= 0.92
    # A label that is joined to the value may be misread without harm.
    return bool(first and first == second) or bool(
        value and re.search(rf"(?<!\d)(?<!\d\.){re.escape(value)}(?!\.?\d)", second)
    )


def _essence(text: str, name: str, source: Source) -> str:
    """What two readings must share: letters, digits, currency signs, and an amount's marks."""
    text = re.sub(r"[^\w$£€¥₹.,|]", "", unicodedata.normalize("NFKD", text).casefold())
    text = re.sub(r"[.,]+", "." if name in AMOUNTS else "", text).strip(".")
    if name in AMOUNTS:
        text = re.sub(r"[$£€¥₹]", "", text)
    is_settled = source == Source.TEXT or name in ("supplier", "date")
    return text.translate(LOOK_ALIKES) if is_settled else text
