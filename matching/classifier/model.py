"""The trained classifier. Only workers call this, because it loads XGBoost."""

import gzip
import hashlib
import math
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from matching.classifier.measurements import NAMES, Measurements, as_row, in_words
from matching.findings import GRAVEST_FIRST, Code, Scenario

if TYPE_CHECKING:
    from xgboost import Booster

PATH = Path(__file__).with_name("scenarios.ubj.gz")
MOST_REASONS = 3
# One is a kind of the other, so being torn between them is not being unsure.
NO_ORDER = [GRAVEST_FIRST.index(each) for each in (Code.NON_PO_BILL, Code.RECURRING_BILL)]


@cache
def loaded() -> "tuple[Booster, str]":
    from xgboost import Booster

    packed = PATH.read_bytes()
    booster = Booster({"nthread": 1}, model_file=bytearray(gzip.decompress(packed)))
    return booster, hashlib.sha256(packed).hexdigest()[:12]


def classify(measurements: Measurements) -> Scenario:
    from xgboost import DMatrix

    booster, version = loaded()
    row = as_row(measurements)
    matrix = DMatrix(np.array([row]), feature_names=list(NAMES), nthread=1)
    # What each measurement adds to each scenario's score, and last the score's starting point.
    parts = booster.predict(matrix, pred_contribs=True, approx_contribs=True)[0]
    scores = parts.sum(axis=1)
    best = int(scores.argmax())
    chances = np.exp(scores - scores[best])
    alike = NO_ORDER if best in NO_ORDER else [best]
    strongest = [
        index
        for index in np.argsort(-parts[best, :-1])
        if parts[best, index] > 0.1 and not math.isnan(row[index])
    ]
    return Scenario(
        code=GRAVEST_FIRST[best],
        probability=round(float(chances[alike].sum() / chances.sum()), 4),
        reasons=tuple(in_words(NAMES[index], row[index]) for index in strongest[:MOST_REASONS]),
        model_version=version,
    )
