"""Measures each candidate: where it stands, and how its value relates to the page's others."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from invoices.reading.fields.candidates import Candidate, Form, find_candidates
from invoices.reading.fields.context import Context, Neighbours, find_neighbours
from invoices.reading.fields.cues import cues
from invoices.reading.fields.layout import Layout
from invoices.reading.fields.terms import squash, wording
from invoices.reading.values import Source

Floats = NDArray[np.float32]

# The texts of a candidate's context, and one more for the page as a whole.
SLOTS = len(Context._fields) + 1
# Sums are looked for among this many of a page's last amounts, which is where totals stand.
MOST_AMOUNTS = 60

_DOMAIN = re.compile(r"(?:@|www\.|//)(?:www\.)?([\w-]{3,})\.", re.IGNORECASE)
_LATER_PAGE = re.compile(r"(?i)\b(?:page|seite|p[aá]gina|blad|blatt)\W{0,3}(?:[2-9]|\d\d)")


@dataclass(frozen=True, slots=True)
class Features:
    candidates: list[Candidate]
    contexts: list[Context]
    # The cues of each distinct text, and for each candidate which of those fills each slot.
    bags: list[list[str]]
    slots: NDArray[np.intp]
    measures: Floats


def describe(layout: Layout, mark: str | None) -> Features | None:
    candidates = find_candidates(layout, mark)
    if not candidates:
        return None
    rects = np.array([each.rect for each in candidates], np.float32)
    neighbours = find_neighbours(layout, candidates, rects)
    numbered: dict[str, int] = defaultdict(lambda: len(numbered))
    slots = np.empty((len(candidates), SLOTS), np.intp)
    slots[:, :-1] = [[numbered[text] for text in context] for context in neighbours.contexts]
    slots[:, -1] = len(numbered)
    page_terms = frozenset().union(*(_label_terms(cell.text) for cell in layout.cells))
    bags = [*map(cues, numbered), ["page", *(f"page {term}" for term in sorted(page_terms))]]
    parts = (
        _geometry(layout, candidates, rects, neighbours),
        _spelling(layout, candidates),
        _chronology(candidates),
        _arithmetic(layout, candidates),
    )
    return Features(
        candidates, neighbours.contexts, bags, slots, np.hstack(parts, dtype=np.float32)
    )


def _label_terms(text: str) -> frozenset[str]:
    return wording(text.partition(":")[0]).exactly


def _geometry(
    layout: Layout, candidates: list[Candidate], rects: Floats, neighbours: Neighbours
) -> Floats:
    cells = np.array([cell.rect for cell in layout.cells], np.float32)
    own = np.array([each.cell.index for each in candidates])
    cell_rows = np.array([cell.row for cell in layout.cells])
    rows, unit = cell_rows[own], layout.text_height
    (left, top), (right, bottom) = cells[:, :2].min(0), cells[:, 2:].max(0)
    width, depth = max(right - left, unit), max(bottom - top, unit)
    heights = cells[:, 3] - cells[:, 1]

    def distance(gap: Floats, exists: NDArray[np.bool_]) -> Floats:
        return np.where(exists, np.log1p(np.clip(gap / unit, 0, 40)) / 2, 2).astype(np.float32)

    columns = [
        (rects[:, 0] - left) / width,
        (rects[:, 2] - left) / width,
        np.abs((rects[:, 0] + rects[:, 2] - left - right) / width),
        (rects[:, 1] - top) / depth,
        np.log1p(rows) / 2,
        np.log1p(rows[-1] - rows) / 2,
        np.clip(np.log(heights[own] / unit), -1, 1.5) * 2,
        heights[own] / heights.max(),
        np.minimum(np.bincount(cell_rows)[rows], 8) / 4,
    ]
    for step, edge, facing in ((-1, 0, 2), (1, 2, 0)):
        beside = np.clip(own + step, 0, len(cells) - 1)
        gap = np.abs(cells[own, edge] - cells[beside, facing])
        columns.append(distance(gap, (cell_rows[beside] == rows) & (beside != own)))
    for other, edge, facing in ((neighbours.above, 1, 3), (neighbours.below, 3, 1)):
        gap = (rects[:, edge] - cells[other, facing]) * (1 if edge == 1 else -1)
        columns.append(distance(gap, other >= 0))
        columns += [distance(np.abs(cells[own, x] - cells[other, x]), other >= 0) for x in (0, 2)]
        columns.append(np.clip(np.log(heights[other] / heights[own]), -1, 1) * (other >= 0))
    is_later = any(
        "page" in wording(cell.text).terms and _LATER_PAGE.search(cell.text)
        for cell in layout.cells
    )
    page = (min(width / unit / 40, 2), is_later, layout.page.source is not Source.TEXT)
    return np.column_stack([*columns, np.tile(page, (len(own), 1))]).astype(np.float32)


def _spelling(layout: Layout, candidates: list[Candidate]) -> Floats:
    texts = [cell.text for cell in layout.cells]
    domains = {squash(domain) for domain in _DOMAIN.findall("\n".join(texts))}
    keys = [squash(each.text) for each in candidates]
    repeats = Counter(key for key, _ in set(zip(keys, (c.cell for c in candidates), strict=True)))
    firsts = {key: place for place, key in reversed(list(enumerate(keys)))}
    openings = Counter(squash(text)[:6] for text in texts)
    in_domain = {
        key for domain in domains for key in firsts if key[:6] in domain or domain[:6] in key
    }
    forms, rows, lengths, counts, first, shared, named, joined, zeroed = np.array(
        [
            (
                *(each.form, each.cell.row, len(key), repeats[key], firsts[key], openings[key[:6]]),
                key in in_domain and len(key) > 2 and "@" not in each.text and "www" not in key,
                each.second_line is not None,
                each.text[0] == "0",
            )
            for each, key in zip(candidates, keys, strict=True)
        ]
    ).T
    cells, everywhere = layout.cells, np.ones(len(keys))
    buyer = next((cell.row for cell in cells if "buyer" in _label_terms(cell.text)), np.nan)
    company = next((cell.row for cell in cells if "legal_form" in wording(cell.text).terms), np.nan)
    columns = [
        *(forms & form > 0 for form in Form),
        *(np.minimum(lengths, 40) / 15, lengths < 3, np.minimum(counts - 1, 3) / 2),
        *(first < np.arange(len(keys)), shared > 1, named, everywhere * bool(domains), joined),
        *(everywhere * (buyer >= 0), rows < buyer, rows < company, rows > company, zeroed),
    ]
    return np.array(columns, np.float32).T


def _chronology(candidates: list[Candidate]) -> Floats:
    dates = {place: each.date for place, each in enumerate(candidates) if each.date}
    days = sorted({date.read(day_first=True) for date in dates.values()})
    result = np.zeros((len(candidates), 4), np.float32)
    for place, date in dates.items():
        day = date.read(day_first=True)
        result[place] = day == days[0], day == days[-1], min(len(days), 5) / 3, date.bare
    return result


def _arithmetic(layout: Layout, candidates: list[Candidate]) -> Floats:
    places = [n for n, each in enumerate(candidates) if each.amount is not None]
    amounts = [candidates[n] for n in places]
    result = np.zeros((len(candidates), 22), np.float32)
    if not amounts:
        return result
    signed = [round(100 * float(each.amount or 0)) for each in amounts]
    cents = [abs(value) for value in signed]
    decimals = [len(text) - max(text.rfind("."), text.rfind(",")) - 1 if not text.isdigit() else 0
                for text in (each.text for each in amounts)]  # fmt: skip
    is_rate = [each.cell.text[each.end : each.end + 2].strip()[:1] == "%" for each in amounts]
    is_money = [size == 2 and not rate for size, rate in zip(decimals, is_rate, strict=True)]
    if not any(is_money):
        is_money = [not rate for rate in is_rate]
    money = [value for value, counts in zip(cents, is_money, strict=True) if counts and value]
    repeats, largest = Counter(money), max(money, default=1)
    rates = {value for value, rate in zip(cents, is_rate, strict=True) if rate and 0 < value < 3000}
    sums, larger, smaller, taxes, bases = _relations(list(repeats)[-MOST_AMOUNTS:], rates)
    in_row = _row_relations(amounts, is_money)
    closes, summed = _column_sums(amounts, signed, is_money, layout.text_height)
    rows, so_far = [], Counter[int]()
    for n, value in enumerate(cents):
        so_far[value] += is_money[n]
        rows.append(
            (
                *(decimals[n] == 2, decimals[n] == 0, decimals[n] > 2, signed[n] < 0, value == 0),
                *(value == largest, min(value / largest, 1.5), value == 100, value < 10),
                min(repeats[value], 5) / 3,
                so_far[value] == repeats[value],
                *(value in sums, value in larger, value in smaller, value in taxes, value in bases),
                *in_row[n],
                *(n in closes, n in summed),
            )
        )
    result[places] = rows
    return result


def _relations(values: list[int], rates: set[int]) -> list[set[int]]:
    """The values that are sums of two, the larger and smaller parts, taxes and their bases."""
    known = set(values)
    ordered = sorted(known)
    found: list[set[int]] = [set() for _ in range(5)]
    for position, small in enumerate(ordered):
        for large in ordered[position + 1 :]:
            if small + large in known:
                for group, value in zip(found, (small + large, large, small), strict=False):
                    group.add(value)
    for rate in sorted(rates)[:6]:
        for base in ordered:
            for tax in (round(base * rate / 10_000), round(base * rate / (10_000 + rate))):
                if tax > 3 and (near := known & {tax - 1, tax, tax + 1}):
                    found[3] |= near
                    found[4].add(base)
    return found


def _row_relations(amounts: list[Candidate], is_money: list[bool]) -> list[tuple[float, ...]]:
    """Whether each is a product, or a factor, in its row, and how much money is beside it."""
    by_row = defaultdict(list)
    for position, each in enumerate(amounts):
        by_row[each.cell.row].append(position)
    result: list[tuple[float, ...]] = []
    for row in by_row.values():
        values = {n: abs(float(amounts[n].amount or 0)) for n in row[-8:]}
        products, factors = set(), set()
        for a in values if len(values) > 2 else ():
            for b in range(a + 1, row[-1]):
                for c in range(b + 1, row[-1] + 1):
                    if values[c] and abs(values[a] * values[b] - values[c]) < 0.011:
                        products.add(c)
                        factors |= {a, b}
        before, count = 0, sum(is_money[n] for n in row)
        for n in row:
            after = count - before - is_money[n]
            result.append((n in products, n in factors, min(before, 3) / 2, min(after, 3) / 2))
            before += is_money[n]
    return result


def _column_sums(
    amounts: list[Candidate], cents: list[int], is_money: list[bool], unit: float
) -> tuple[set[int], set[int]]:
    """The amounts that total a run of those above them, and the amounts in such runs."""
    columns: list[list[int]] = []
    edge = -9.0
    money = [n for n in range(len(amounts)) if is_money[n] and cents[n]]
    for n in sorted(money, key=lambda n: amounts[n].rect[2]):
        if amounts[n].rect[2] - edge > 1.5 * unit:
            columns.append([])
        columns[-1].append(n)
        edge = amounts[n].rect[2]
    closes, summed = set[int](), set[int]()
    for column in map(sorted, columns):
        running = [0, *accumulate(cents[n] for n in column)]
        starts: dict[int, int] = {}
        for position, n in enumerate(column):
            start = starts.get(running[position] - cents[n])
            if start is not None and position - start > 1:
                closes.add(n)
                summed.update(column[start:position])
            starts.setdefault(running[position], position)
    return closes, summed
