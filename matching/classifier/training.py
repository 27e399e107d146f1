"""Rebuilds the classifier: `python -m matching.classifier.training`."""

import gzip

import click
import numpy as np
import xgboost

from invoices.generator.house_style import Dice
from matching.checks.orders import match_orders
from matching.classifier.cases import made_up_case
from matching.classifier.measurements import NAMES, as_row, measure
from matching.classifier.misreading import misread
from matching.classifier.model import PATH
from matching.findings import GRAVEST_FIRST

PARAMETERS = {
    "objective": "multi:softprob",
    "num_class": len(GRAVEST_FIRST),
    "max_depth": 6,
    "eta": 0.3,
    "max_delta_step": 2,
    "gamma": 1,
    # A misreading can hide a case's fault, and such cases must not be learned by heart.
    "lambda": 10,
    "nthread": 1,
}
ROUNDS = 40
HELD_OUT = 0.1


def examples(count: int) -> xgboost.DMatrix:
    """Each label is what the generator set out to make. No finding has any part in it."""
    rows, labels = [], []
    for index in range(count):
        case = made_up_case(f"training {index}")
        bill = misread(case.content, Dice(f"reading {index}"))
        rows.append(as_row(measure(bill, case.books, match_orders(bill, case.books))))
        labels.append(GRAVEST_FIRST.index(case.intent))
    return xgboost.DMatrix(np.array(rows), labels, feature_names=list(NAMES), nthread=1)


@click.command()
@click.option("--cases", default=30_000, show_default=True)
def train(cases: int) -> None:
    everything, cut = examples(cases), int(cases * HELD_OUT)
    held_out = everything.slice(list(range(cut)))
    booster = xgboost.train(PARAMETERS, everything.slice(list(range(cut, cases))), ROUNDS)
    PATH.write_bytes(gzip.compress(booster.save_raw("ubj"), mtime=0))
    right = (booster.predict(held_out).argmax(axis=1) == held_out.get_label()).mean()
    click.echo(
        f"Trained on {cases - cut:,} cases. {right:.1%} of {cut:,} others are named rightly."
    )


if __name__ == "__main__":
    train()
