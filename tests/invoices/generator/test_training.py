from collections import defaultdict

import numpy as np

from invoices.generator import training
from invoices.reading.fields.candidates import Role
from invoices.reading.fields.features import describe
from invoices.reading.fields.layout import lay_out
from invoices.reading.fields.ranker import shipped_ranker

UNSEEN = range(1_000_000, 1_000_060)


def share_of_totals_ranked_first(ranker):
    right = []
    for seed in UNSEEN:
        bill, pages = training.wild_document(seed)
        page, answers = pages[-1]
        if any(answer.role is Role.TOTAL for answer in answers):
            features = describe(lay_out(page), None)
            first = features.candidates[ranker.log_odds(features)[:, Role.TOTAL].argmax()]
            right.append(abs(first.amount) == abs(bill.total))
    return np.mean(right)


def test_a_little_training_already_finds_most_totals():
    assert share_of_totals_ranked_first(training.train(documents=150, epochs=14)) > 0.6


def test_the_shipped_ranker_was_built_from_todays_features():
    assert share_of_totals_ranked_first(shipped_ranker()) > 0.9
    cues = defaultdict(int)
    list(training.examples(range(40), cues))
    # A new word needs no rebuilding, as its term is known.
    assert {cue for cue in cues if cue[0] != "'"} <= shipped_ranker().cue_numbers.keys()
