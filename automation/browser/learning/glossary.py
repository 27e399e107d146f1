"""What a label means, by its likeness to the wordings that training saw for each thing."""

import re
import zlib
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from automation.browser.perception.values import Target
from invoices.embeddings import LENGTH, embed

Floats = NDArray[np.float64]
Wordings = Mapping[str, Sequence[str]]
BUCKETS = 2048
PLAINLY = 0.55
RIDGE = 0.2
# What each view of a label counts for: alone, in its setting, its head word, its spelling.
SHARES = (0.375, 0.375, 0.125, 0.125)
# A bookkeeper's short forms and twin words, which a general model does not know to be the same.
SAME = {
    **{"#": "number", "no": "number", "nr": "number", "num": "number", "ref": "reference"},
    **{"qty": "quantity", "desc": "description", "acct": "account", "gl": "general ledger"},
    **{"po": "purchase order", "vat": "tax", "gst": "tax", "vendor": "supplier", "row": "line"},
    **{"bill": "invoice", "billed": "invoiced", "inv": "invoice", "doc": "document", "+": "add"},
    **{"curr": "currency", "ccy": "currency", "disc": "discount", "%": "rate", "fx": "exchange"},
    **dict.fromkeys(("a", "an", "the", "s"), ""),
}
SETTINGS = {
    "field": "{}: field on a supplier invoice form",
    "column": "{}: column of invoice lines",
    "button": "click the {} button",
}


@lru_cache(maxsize=8192)
def standard(label: str) -> str:
    words = (SAME.get(word, word) for word in re.findall(r"\w+|[#%+]", label.casefold()))
    return " ".join(filter(None, words))


@lru_cache(maxsize=4096)
def sense(label: str) -> Floats:
    return np.asarray(embed(standard(label)) / LENGTH, np.float64)


@lru_cache(maxsize=2048)
def spelling(label: str) -> Floats:
    """Its runs of three letters."""
    counts = np.zeros(BUCKETS)
    for word in standard(label).split():
        for start in range(len(word)):
            counts[zlib.crc32(f" {word} "[start : start + 3].encode()) % BUCKETS] += 1
    return counts / max(float(np.linalg.norm(counts)), 1)


class Glossary:
    """A kernel ridge regression from a wording to the things that it may name."""

    def __init__(self, area: str, synonyms: Wordings, controls: Wordings, decoys: Wordings) -> None:
        """A decoy is a loose family of labels, which serves only to be told from the rest."""
        wordings = {**synonyms, **decoys}
        self.area, self.things, self.decoys = area, list(wordings), set(decoys)
        self.controls = [controls.get(thing, ()) for thing in wordings]
        pairs = [(thing, standard(each)) for thing, words in wordings.items() for each in words]
        self.places = {word: at for at, word in enumerate(dict.fromkeys(w for _, w in pairs))}
        known = np.zeros((len(self.places), len(self.things)))
        for thing, word in pairs:
            known[self.places[word], self.things.index(thing)] = 1
        raw = [self._views(word) for word in self.places]
        self.middles = [np.mean(view, axis=0) for view in zip(*raw, strict=True)]
        self.vectors = np.array([self._vector(views) for views in raw])
        inverse = np.linalg.inv(self._kernel(self.vectors) + RIDGE * np.eye(len(known)))
        self.weights = inverse @ known
        self.left_out = known - self.weights / np.diag(inverse)[:, None]
        self.wordings = [list(map(standard, words)) for words in wordings.values()]
        self.weakest_word = lru_cache(maxsize=50_000)(self._weakest_word)
        self._scores = lru_cache(maxsize=4096)(self._scored)

    def meaning(self, label: str, *, as_new: bool = False) -> Floats:
        """A score for each thing. `as_new` answers as if this wording had never been seen."""
        words = standard(label)
        if as_new and words in self.places:
            return np.asarray(self.left_out[self.places[words]])
        return self._scores(words)

    def thing_for(self, target: Target) -> int | None:
        """None unless the target plainly is one, and is more so than the plan's other targets."""
        scores = max((self.meaning(label) for label in target.labels), key=np.max)
        thing = int(scores.argmax())
        least = max([PLAINLY, *(self.meaning(label)[thing] for label in target.unlike)])
        return thing if scores[thing] >= least and self.things[thing] not in self.decoys else None

    def _weakest_word(self, label: str, thing: int, as_new: bool) -> float:
        """How near its strangest word is to any used for the thing: "later" in "Post later"."""
        words = standard(label)
        wordings = [each for each in self.wordings[thing] if not (as_new and each == words)]
        usual = np.array([sense(word) for word in {*" ".join(wordings).split(" ")}])
        return min(float((usual @ sense(word)).max()) for word in words.split(" "))

    def _scored(self, words: str) -> Floats:
        return self._kernel(self._vector(self._views(words))) @ self.weights

    def _views(self, words: str) -> list[Floats]:
        # The word that the others only qualify: a button's verb, or "date" in "date of invoice".
        phrase = re.split(r" (?:of|for|per|on|to|in|as) ", words)[0].split() or [""]
        head = phrase[0 if self.area == "button" else -1]
        return [
            sense(words),
            sense(SETTINGS[self.area].format(words)),
            sense(head),
            spelling(words),
        ]

    def _vector(self, views: list[Floats]) -> Floats:
        centred = [view - middle for view, middle in zip(views, self.middles, strict=True)]
        shares = zip(centred, SHARES, strict=True)
        return np.concatenate([view * share**0.5 / np.linalg.norm(view) for view, share in shares])

    def _kernel(self, vectors: Floats) -> Floats:
        likeness = vectors @ self.vectors.T
        return np.asarray((likeness + likeness**2) / 2 + 0.05)
