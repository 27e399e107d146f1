"""What the ranker knows of each candidate. A redesign moves things, so place plays no part."""

from collections.abc import Callable, Collection, Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from automation.browser.learning.glossary import Floats, Glossary, sense, spelling
from automation.browser.perception.values import Element, Role, Target

# Each with the one way in which it may move a score, so that the trees cannot learn noise.
SIGNS = {
    "sense": 1,
    "sense_over_candidates": 1,
    "sense_over_unlike": 1,
    "spelling": 1,
    "weakest_word": 1,
    "control": 1,
    "meaning": 1,
    "meaning_over_candidates": 1,
    "meaning_over_things": 1,
    "meaning_in_assignment": 1,
    "meaning_by_elimination": 1,
    "share_expected": 0,
}
# What it adds to a reading of a label that the plan expects such a thing on the page.
EXPECTED = 0.3
TELLING = ("choice", "number", "tab")


def area_of(target: Target) -> str:
    """The same word means one thing on a button and another over a column."""
    if target.role == Role.BUTTON:
        return "button"
    return "field" if target.row is None else "column"


def features(
    target: Target,
    candidates: Sequence[Element],
    glossary: Glossary,
    thing: int,
    *,
    as_new: bool = False,
) -> Floats:
    """A row for each candidate. `thing` is the target's place in the glossary."""

    def likeness(vector: Callable[[str], Floats], labels: Sequence[str]) -> Floats:
        theirs = np.array([vector(each.label) for each in candidates])
        scores = [theirs @ vector(label) for label in labels]
        return np.asarray(np.max(scores, axis=0)) if scores else np.zeros(len(theirs))

    alike = likeness(sense, target.labels)
    meanings = np.array([glossary.meaning(each.label, as_new=as_new) for each in candidates])
    means = meanings[:, thing]
    expected = np.zeros(len(glossary.things))
    expected[[thing, *(int(glossary.meaning(label).argmax()) for label in target.unlike)]] = 1
    columns = (
        alike,
        _lead(alike),
        alike - likeness(sense, target.unlike),
        likeness(spelling, target.labels),
        np.array([glossary.weakest_word(each.label, thing, as_new) for each in candidates]),
        np.array([_fit(each.kind, glossary.controls[thing]) for each in candidates]),
        means,
        _lead(means),
        means - np.delete(meanings, thing, axis=1).max(axis=1),
        _lead_in_assignment(meanings, thing),
        _lead_in_assignment(meanings + EXPECTED * expected, thing),
        np.full(len(candidates), expected.sum() / len(candidates)),
    )
    return np.column_stack(columns)


def _fit(kind: str, usual: Collection[str]) -> int:
    """A list, a number box or a tab is a sign. A plain box is none, since any field can be one."""
    return 0 if kind not in TELLING else 1 if kind in usual else -1


def _lead(scores: Floats) -> Floats:
    """How far each is ahead of the best of the others."""
    second, first = np.sort(np.append(scores, 0))[-2:]
    return np.asarray(scores - np.where(scores == first, second, first))


def _lead_in_assignment(meanings: Floats, thing: int) -> Floats:
    """A form has each thing once. What is the whole reading worth if this one is the target?"""

    def worth(scores: Floats) -> float:
        return float(scores[linear_sum_assignment(scores, maximize=True)].sum())

    rest = np.delete(meanings, thing, axis=1).clip(0)
    taken = [own + worth(np.delete(rest, at, axis=0)) for at, own in enumerate(meanings[:, thing])]
    return _lead(np.array(taken) - worth(rest))
