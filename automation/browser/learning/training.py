"""Trains the ranker on the preference pairs of episodes."""

import json
import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import xgboost

from automation.browser.learning.episodes import Episode
from automation.browser.learning.features import SIGNS, area_of, features
from automation.browser.learning.glossary import Floats, Glossary, Wordings
from automation.browser.learning.ranker import ABSTAINING
from automation.browser.perception.labels import eligible

PARAMETERS = {
    "objective": "rank:pairwise",
    # Left as they are, a pair's scores differ by its log odds, which makes chances of them.
    "lambdarank_normalization": False,
    "lambdarank_score_normalization": False,
    "monotone_constraints": tuple(SIGNS.values()),
    "max_depth": 3,
    "eta": 0.4,
    "min_child_weight": 10,
    "nthread": 1,
}
ROUNDS = 120
# The share of episodes that are read as if their wordings had never been seen, as most will be.
AS_NEW = 0.85


def train(episodes: Sequence[Episode], decoys: Mapping[str, Wordings]) -> xgboost.Booster:
    """`decoys` has, for each area, families of labels that no plan wants."""
    wordings = {area: _learned(episodes, area) | {"decoys": decoys[area]} for area in decoys}
    glossaries = {area: Glossary(area, **known) for area, known in wordings.items()}
    dice = random.Random(0)
    rows = [
        row
        for each in episodes
        for row in _pairs(each, glossaries[area_of(each.target)], as_new=dice.random() < AS_NEW)
    ]
    pair, is_rejected = np.divmod(np.arange(len(rows)), 2)
    matrix = xgboost.DMatrix(np.array(rows), 1 - is_rejected, qid=pair, nthread=1)
    booster = xgboost.train(PARAMETERS, matrix, ROUNDS)
    booster.set_attr(wordings=json.dumps(wordings))
    return booster


def _learned(episodes: Sequence[Episode], area: str) -> dict[str, Wordings]:
    """The labels and the kinds of control that each target turned out to have."""
    chosen = defaultdict(list)
    for episode in episodes:
        if episode.chosen and area_of(episode.target) == area:
            chosen[episode.target.labels[0]].append(episode.chosen)
    return {
        "synonyms": {
            name: sorted({name, *(e.label for e in found)}) for name, found in chosen.items()
        },
        "controls": {name: sorted({e.kind for e in found}) for name, found in chosen.items()},
    }


def _pairs(episode: Episode, glossary: Glossary, *, as_new: bool) -> Iterator[Floats]:
    """Each pair's preferred row, then its rejected one."""
    offered = eligible(episode.target, episode.candidates)
    thing = glossary.things.index(episode.target.labels[0])
    rows = features(episode.target, offered, glossary, thing, as_new=as_new)
    row_of = dict(zip([*offered, None], np.vstack([rows, ABSTAINING]), strict=True))
    for preferred, rejected in episode.preferences():
        if preferred in row_of and rejected in row_of:
            yield from (row_of[preferred], row_of[rejected])
