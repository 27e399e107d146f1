"""Rebuilds the element ranker from the test ledger: `python -m benchmarks.browser_training`."""

import gzip
import random
from dataclasses import replace
from pathlib import Path

import click

from automation.browser.learning.episodes import Episode, write
from automation.browser.learning.ranker import PATH
from automation.browser.learning.training import train
from automation.browser.perception.observing import observe
from tests.automation.browser.altering.alterations import Alteration, alter, things_observed
from tests.automation.browser.altering.forms import open_small, target_for
from tests.automation.browser.altering.wordings import EXACT, wordings
from tests.browsing import launched


def episodes_on(page, seed):
    """Each thing is wanted twice on a reworded form: as it stands, and with the thing left out."""
    dice = random.Random(f"training {seed}")
    things = open_small(page, dice, extras=[dice.randint(2, most) for most in (8, 5, 7)])
    alter(page, things, Alteration(reworded=True), dice, "training")
    observed = {}
    for index, thing in enumerate(things):
        if thing.name not in EXACT[thing.area]:
            continue
        target = replace(target_for(thing, things), selector="")
        if thing.area not in observed:
            # Other ledgers make their lists and number boxes of plain inputs.
            is_plain = dice.random() < 0.4
            found = [replace(e, kind="text") if is_plain else e for e in observe(page, target)]
            observed[thing.area] = tuple(found), things_observed(page)
        candidates, truth = observed[thing.area]
        chosen = candidates[truth.index(index)]
        yield Episode(target, candidates, chosen)
        yield Episode(target, tuple(each for each in candidates if each != chosen), None)


def decoys():
    return {
        area: {name: words for name, words in things.items() if name not in EXACT[area]}
        for area, things in wordings("training").items()
    }


@click.command()
@click.option("--forms", default=300, show_default=True)
@click.option("--export", type=Path, help="Write the episodes here as SFT and DPO data instead.")
def main(forms, export):
    with launched() as browser:
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        episodes = [each for seed in range(forms) for each in episodes_on(page, seed)]
    if export:
        print("Wrote {:,} examples and {:,} pairs.".format(*write(episodes, export)))
    else:
        PATH.write_bytes(gzip.compress(train(episodes, decoys()).save_raw("ubj"), mtime=0))
        print(f"Trained on {len(episodes):,} episodes from {forms} forms.")


if __name__ == "__main__":
    main()
