"""Chooses an element when the plan's locator fails, or abstains. It loads XGBoost."""

import gzip
import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from xgboost import Booster

from automation.browser.learning.features import SIGNS, area_of, features
from automation.browser.learning.glossary import Glossary, standard
from automation.browser.perception.labels import eligible, is_another
from automation.browser.perception.values import Element, Target

PATH = Path(__file__).with_name("ranker.ubj.gz")
# Below this chance it abstains. Asking a person costs far less than a wrong click.
SURE = 0.9
# Abstaining is ranked like a candidate, of which nothing is known.
ABSTAINING = np.full((1, len(SIGNS)), np.nan)
MOST_CANDIDATES = 150


class Ranker:
    def __init__(self, booster: Booster) -> None:
        self.booster = booster
        self.wordings = json.loads(booster.attr("wordings") or "")
        # Each takes seconds to make, and a broken locator needs only one.
        self.glossary = cache(lambda area: Glossary(area, **self.wordings[area]))

    def chances(self, target: Target, candidates: Sequence[Element]) -> dict[Element, float]:
        """What they leave of 1 is the chance that it is absent. Empty for an unfamiliar target."""
        offered = eligible(target, candidates)
        if not 0 < len(offered) <= MOST_CANDIDATES:
            return {}
        glossary = self.glossary(area_of(target))
        if (thing := glossary.thing_for(target)) is None:
            return {}
        rows = np.vstack([features(target, offered, glossary, thing), ABSTAINING])
        odds = np.exp(self.booster.inplace_predict(rows))
        return {
            each: 0 if is_another(each, target) or _fits_another(each, target) else float(chance)
            for each, chance in zip(offered, odds / odds.sum(), strict=False)
        }

    def choose(self, target: Target, candidates: Sequence[Element]) -> tuple[Element, float] | None:
        chances = self.chances(target, candidates).items()
        return next(((each, chance) for each, chance in chances if chance >= SURE), None)


def _fits_another(element: Element, target: Target) -> bool:
    """A bare "Date" is as much the bill's date as the due date."""
    words = set(standard(element.label).split())
    return any(words < set(standard(label).split()) for label in target.unlike) and any(
        words < set(standard(label).split()) for label in target.labels
    )


@cache
def shipped() -> Ranker:
    return Ranker(Booster({"nthread": 1}, model_file=bytearray(gzip.decompress(PATH.read_bytes()))))
