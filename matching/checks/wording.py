"""How surely each line of a bill names the same goods as each line of an order."""

import re
from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process
from rapidfuzz.distance import Prefix
from scipy import sparse

from invoices.names import number_key, unsmudged

Matrix = NDArray[np.float32]
_WORD = re.compile(r"\d+(?:[.,]\d+)?|[^\W\d_]+")
_FILLERS = {"a", "and", "for", "of", "per", "the", "with", "x"}
_MOST_WORDS = 24


class Item(Protocol):
    @property
    def description(self) -> str: ...
    @property
    def sku(self) -> str: ...


def sameness(billed: Sequence[Item], ordered: Sequence[Item]) -> Matrix:
    """From 0 to 1, with a row for each billed line. A shared product code is 1."""
    alike = _alike(*([_words(each.description) for each in side] for side in (billed, ordered)))
    ours, theirs = (np.array([number_key(x.sku) for x in side]) for side in (billed, ordered))
    both_coded = (ours != "")[:, None] & (theirs != "")[None, :]
    same_code = both_coded & (ours[:, None] == theirs[None, :])
    # The two sides may use different catalogues. If they share one, another code is other goods.
    alike[both_coded & ~same_code] *= 0.55 if same_code.any() else 0.9
    alike[same_code] = 1
    alike[_quotes_code(billed, theirs) | _quotes_code(ordered, ours).T] = 1
    return alike


def _words(text: str) -> list[str]:
    words = (word.replace(",", ".") for word in _WORD.findall(unsmudged(text).casefold()))
    return list(dict.fromkeys(word for word in words if word not in _FILLERS))[:_MOST_WORDS] or [""]


def _quotes_code(items: Sequence[Item], codes: NDArray[np.str_]) -> NDArray[np.bool_]:
    """A reader often leaves a product code in the description."""
    columns: dict[str, list[int]] = {}
    for column, code in enumerate(codes.tolist()):
        if len(code) >= 4 and not code.isalpha():
            columns.setdefault(code, []).append(column)
    quoted = np.zeros((len(items), len(codes)), dtype=bool)
    for row, item in enumerate(items if columns else ()):
        for word in item.description.split():
            quoted[row, columns.get(number_key(word), [])] = True
    return quoted


def _alike(ours: list[list[str]], theirs: list[list[str]]) -> Matrix:
    """One side may say more than the other, but sizes that contradict each other count against."""
    our_words, their_words = (sorted({w for line in side for w in line}) for side in (ours, theirs))
    near = _near(our_words, their_words)
    ours_found, our_odd_figure = _found(ours, our_words, theirs, their_words, near)
    theirs_found, their_odd_figure = _found(theirs, their_words, ours, our_words, near.T)
    more, less = np.maximum(ours_found, theirs_found.T), np.minimum(ours_found, theirs_found.T)
    alike: Matrix = (0.6 * more + 0.4 * less).astype(np.float32)
    alike[our_odd_figure & their_odd_figure.T] *= 0.3
    return alike


def _near(ours: list[str], theirs: list[str]) -> Matrix:
    """Words may be misread or cut short. Figures must be equal."""
    ratio = process.cdist(ours, theirs, scorer=fuzz.ratio, dtype=np.float32) / 100
    prefix = process.cdist(ours, theirs, scorer=Prefix.similarity, dtype=np.int16)
    lengths = [np.array([len(word) for word in side], np.int16) for side in (ours, theirs)]
    shorter = np.minimum.outer(*lengths)
    near: Matrix = np.where(ratio >= 0.75, ratio, 0).astype(np.float32)
    near[(prefix == shorter) & (shorter >= 3) & (near < 0.85)] = 0.85
    inexact = np.logical_or.outer(_are_figures(ours), _are_figures(theirs)) & (ratio < 1)
    near[inexact | (shorter == 0)] = 0
    return near


def _are_figures(words: list[str]) -> NDArray[np.bool_]:
    return np.array([word[:1].isdigit() for word in words])


def _found(
    lines: list[list[str]],
    words: list[str],
    others: list[list[str]],
    other_words: list[str],
    near: Matrix,
) -> tuple[Matrix, NDArray[np.bool_]]:
    """The share of each line's words that each other line has, and whether it lacks a figure."""
    holds, others_hold = _incidence(lines, words), _incidence(others, other_words)
    best = np.minimum((others_hold @ sparse.csr_array(near.T)).T.toarray(), 1)
    # A word that is on every line tells them apart least.
    weights = 1 + np.log(len(lines) / holds.sum(axis=0)) / 2
    weighted = holds.multiply(weights).tocsr()
    share = (weighted @ best) / weighted.sum(axis=1)[:, None]
    return share, holds.multiply(_are_figures(words)).tocsr() @ (1 - best) > 0.5


def _incidence(lines: list[list[str]], words: list[str]) -> sparse.csr_array:
    column = {word: index for index, word in enumerate(words)}
    columns = [column[word] for line in lines for word in line]
    starts = np.cumsum([0, *map(len, lines)])
    shape = len(lines), len(words)
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), shape)
