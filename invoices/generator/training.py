"""Rebuilds the ranker from generated documents: `python -m invoices.generator.training`."""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from invoices.generator.bills import made_up_bill
from invoices.generator.countries import countries
from invoices.generator.house_style import Dice
from invoices.generator.rendering import typeset
from invoices.generator.words import Answer, Scanner
from invoices.reading.fields.amounts import decimal_mark
from invoices.reading.fields.candidates import Form, Role
from invoices.reading.fields.features import SLOTS, Features, Floats, describe
from invoices.reading.fields.layout import lay_out
from invoices.reading.fields.ranker import MODEL_FILE, ROLE_FORMS, Ranker
from invoices.reading.values import Kind, Page, Reading

DOCUMENTS, EPOCHS, PAGES_A_STEP = 20_000, 5, 12
VECTOR, HIDDEN = 20, (192, 96)
# Real pages differ from ours, so the ranker must learn to do without any one clue.
LOSE_CUE, LOSE_SLOT, LOSE_MEASURE = 0.12, 0.08, 0.15
KINDS = [Kind.INVOICE] * 12 + [Kind.RECEIPT] * 5 + [Kind.CREDIT_NOTE, Kind.OTHER, Kind.OTHER]


@dataclass(frozen=True, slots=True)
class Example:
    """One page's candidates, packed small."""

    cues: NDArray[np.int16]
    bag_sizes: NDArray[np.int16]
    slots: NDArray[np.int16]
    measures: NDArray[np.float16]
    forms: NDArray[np.int8]
    truth: NDArray[np.bool_]


def wild_document(seed: int) -> tuple[Reading, list[tuple[Page, list[Answer]]]]:
    dice = Dice(f"example {seed}")
    bill = made_up_bill(seed, dice.choice(KINDS))
    language = "en" if dice.chance(0.1) else countries()[bill.supplier_country or ""].language
    if dice.chance(0.04):
        bill = replace(bill, number=None)
    scanner = Scanner(dice, scanned=dice.chance(0.92 if bill.kind is Kind.RECEIPT else 0.35))
    return bill, scanner.pages(typeset(bill, seed, language, wild=dice.chance(0.93)))


def _truth(features: Features, answers: list[Answer], kind: Kind) -> NDArray[np.bool_]:
    rects = np.array([each.rect for each in features.candidates])
    forms = np.array([each.form for each in features.candidates])
    sizes = np.prod(rects[:, 2:] - rects[:, :2], axis=1)
    truth = np.zeros((len(rects), len(Role)), bool)
    truth[:, Role.TILL_ROLL] = kind is Kind.RECEIPT
    for role, rect in answers:
        overlap = np.minimum(rects[:, 2:], rect[2:]) - np.maximum(rects[:, :2], rect[:2])
        shared = np.prod(overlap.clip(0), axis=1) * (forms & role.form > 0)
        size = (rect[2] - rect[0]) * (rect[3] - rect[1])
        if role.form is Form.CELL:
            truth[:, role] |= shared > 0.5 * np.minimum(sizes, size)
        else:
            likeness = shared / (sizes + size - shared)
            truth[likeness.argmax(), role] |= likeness.max() > 0.5
    return truth


def examples(seeds: range, cue_numbers: dict[str, int]) -> Iterator[Example]:
    for seed in seeds:
        bill, pages = wild_document(seed)
        for page, answers in pages[:1] + pages[1:][-2:]:
            layout = lay_out(page)
            if features := describe(layout, decimal_mark(cell.text for cell in layout.cells)):
                yield Example(
                    np.array([cue_numbers[cue] for bag in features.bags for cue in bag], np.int16),
                    np.array([len(bag) for bag in features.bags], np.int16),
                    features.slots.astype(np.int16),
                    features.measures.astype(np.float16),
                    np.array([each.form for each in features.candidates], np.int8),
                    _truth(features, answers, bill.kind),
                )


def _score_gradient(scores: Floats, batch: Sequence[Example]) -> Floats:
    """Each candidate is judged alone, and for single-valued roles against its page's others too."""
    truth = np.concatenate([each.truth for each in batch])
    possible = np.concatenate([each.forms for each in batch])[:, None] & ROLE_FORMS > 0
    odds = np.exp(scores.clip(-30, 30)) * possible
    gradient = odds / (1 + odds) - truth * possible
    gradient[:, Role.TITLE :] *= 0.5
    sizes = np.array([len(each.forms) for each in batch])
    starts, single = np.cumsum(sizes) - sizes, slice(Role.TITLE)

    def by_page(values: Floats) -> Floats:
        return np.repeat(np.add.reduceat(values, starts), sizes, axis=0)

    right = odds[:, single] * truth[:, single]
    gradient[:, single] += odds[:, single] / (1 + by_page(odds[:, single]))
    gradient[:, single] -= right / (by_page(right) + 1e-20)
    return np.asarray(gradient / len(batch), np.float32)


def _gradients(
    ranker: Ranker, batch: Sequence[Example], random: np.random.Generator
) -> list[Floats]:
    sizes = np.concatenate([each.bag_sizes for each in batch]).astype(np.int32)
    cues = np.concatenate([each.cues for each in batch]).astype(np.int32)
    kept = (random.random(len(cues)) > LOSE_CUE) / (1 - LOSE_CUE) / np.sqrt(np.repeat(sizes, sizes))
    shape = (len(sizes), len(ranker.vectors))
    bags = csr_array((kept.astype(np.float32), cues, np.r_[0, sizes.cumsum()]), shape)
    offsets = np.cumsum([0, *(len(each.bag_sizes) for each in batch)])
    slots = np.concatenate(
        [each.slots + at for each, at in zip(batch, offsets, strict=False)]
    ).ravel()
    shown = ((random.random(len(slots)) > LOSE_SLOT) / (1 - LOSE_SLOT)).astype(np.float32)
    lookup = csr_array((shown, slots, np.arange(len(slots) + 1)), (len(slots), len(sizes)))
    measures = np.concatenate([each.measures for each in batch], dtype=np.float32)
    is_lost = random.random(measures.shape, np.float32) < LOSE_MEASURE
    # A lost measure takes another page's value, since zero means something too.
    measures = np.where(is_lost, np.roll(measures, len(measures) // 2, axis=0), measures)
    around = (lookup @ (bags @ ranker.vectors)).reshape(len(measures), -1)

    *layers, scores = ranker.activations(np.hstack([around, measures]))
    error, weights, biases = _score_gradient(scores, batch), [], []
    for depth in reversed(range(len(layers))):
        weights.append(layers[depth].T @ error)
        biases.append(error.sum(0))
        error = error @ ranker.weights[depth].T
        if depth:
            error *= layers[depth] > 0
    vectors = bags.T @ (lookup.T @ error[:, : around.shape[1]].reshape(-1, VECTOR))
    return [vectors, *reversed(weights), *reversed(biases)]


def fit(pages: Sequence[Example], cue_numbers: dict[str, int], epochs: int) -> Ranker:
    """Adam, with weight decay and a rate that falls to nothing."""
    random = np.random.default_rng(0)
    sizes = [SLOTS * VECTOR + pages[0].measures.shape[1], *HIDDEN, len(Role)]
    ranker = Ranker(
        cue_numbers,
        random.standard_normal((len(cue_numbers), VECTOR), np.float32) / np.float32(20),
        [random.standard_normal((a, b), np.float32) / a**0.5 for a, b in pairwise(sizes)],
        [np.full(size, -4 if size == len(Role) else 0, np.float32) for size in sizes[1:]],
    )
    ranker.vectors[0] = 0
    parameters = [ranker.vectors, *ranker.weights, *ranker.biases]
    means, squares = ([np.zeros_like(each) for each in parameters] for _ in range(2))
    order = np.concatenate([random.permutation(len(pages)) for _ in range(epochs)])
    batches = np.array_split(order, len(order) // PAGES_A_STEP)
    for step, batch in enumerate(batches, 1):
        rate = 0.004 * min(step / 100, 1 - step / len(batches))
        gradients = _gradients(ranker, [pages[n] for n in batch], random)
        for value, gradient, mean, square in zip(
            parameters, gradients, means, squares, strict=True
        ):
            # The small constant keeps idle averages out of the slow, subnormal range.
            mean += 0.1 * (gradient - mean) + 1e-20
            square += 0.005 * (gradient * gradient - square) + 1e-20
            value -= rate * (mean / (np.sqrt(square / (1 - 0.995**step)) + 1e-5) + 0.05 * value)
    return ranker


def train(documents: int = DOCUMENTS, epochs: int = EPOCHS) -> Ranker:
    cue_numbers: dict[str, int] = defaultdict(lambda: len(cue_numbers), {"": 0})
    pages = list(examples(range(documents), cue_numbers))
    return fit(pages, dict(cue_numbers), epochs)


if __name__ == "__main__":
    train(*map(int, sys.argv[1:])).save(MODEL_FILE)
