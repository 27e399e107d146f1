"""How often altered bill forms are understood: `python -m benchmarks.browser_policy`.

With --odoo, run it under tests/odoo/with-odoo.sh.
"""

import json
import os
import random
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import click
import django

from automation.browser.learning.episodes import Episode, sft_record
from automation.browser.perception.finding import find
from automation.browser.perception.values import Unsure
from tests.automation.browser.altering.alterations import (
    Alteration,
    alter,
    things_observed,
    without,
)
from tests.automation.browser.altering.forms import open_odoo, open_small, target_for
from tests.browsing import launched

ALL_THREE = Alteration(stripped=True, reworded=True, moved=True)
# Each row's alteration, and whether the wanted element is taken away.
ROWS = {
    "Attributes stripped": (Alteration(stripped=True), False),
    "Fields moved": (Alteration(moved=True), False),
    "Labels reworded": (Alteration(reworded=True), False),
    "All three": (ALL_THREE, False),
    "Labels drawn as pictures": (Alteration(stripped=True, drawn=True), False),
    "Absent, attributes stripped": (Alteration(stripped=True), True),
    "Absent, all three": (ALL_THREE, True),
}


def attempt(page, things, index):
    """The outcome, and the episode as it should have gone."""
    target = target_for(things[index], things)
    try:
        found = find(page, target, patience=0)
        candidates = found.candidates
    except Unsure as unsure:
        found, candidates = None, unsure.candidates
    truth = things_observed(page)
    right = candidates[truth.index(index)] if index in truth else None
    outcome = "abstained" if not found else "right" if found.element == right else "wrong"
    if outcome == "wrong":
        click.echo(f"  took {found.element} for {target}", err=True)
    return outcome, Episode(target, candidates, right)


def attempts(page, things, is_absent):
    for index in (index for index, each in enumerate(things) if each.wanted):
        with without(page, index if is_absent else None):
            yield attempt(page, things, index)


def measure(page, open_form, forms):
    print(f"{'':28} cases   right  abstained   wrong")
    cases = []
    for name, (alteration, is_absent) in ROWS.items():
        tally = Counter()
        # Only wordings differ much from one form to the next.
        for seed in range(forms if alteration.reworded else max(forms // 10, 1)):
            dice = random.Random(f"final {name} {seed}")
            things = open_form(dice)
            alter(page, things, alteration, dice, "final")
            for outcome, episode in attempts(page, things, is_absent):
                tally[outcome] += 1
                cases.append({"row": name, "ranker": outcome, **sft_record(episode)})
        shares = (tally[each] / tally.total() for each in ("right", "abstained", "wrong"))
        print(
            "{:28} {:5} {:7.1%} {:10.1%} {:7.1%}".format(name, tally.total(), *shares), flush=True
        )
    return cases


def fresh_odoo():
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from tests.automation.ledgers.odoo import real_odoo

    return real_odoo()


@click.command()
@click.option("--forms", default=20, show_default=True)
@click.option("--odoo", is_flag=True, help="Alter real Odoo's form, not the test ledger's.")
@click.option("--export", type=Path, help="Write the cases here, for a language model.")
def main(forms, odoo, export):
    with launched() as browser, ExitStack() as stack:
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.set_default_timeout(120_000)
        if odoo:
            ledger = stack.enter_context(fresh_odoo())
            things = open_odoo(page, ledger.address, ledger.database)
        cases = measure(page, lambda dice: things if odoo else open_small(page, dice), forms)
    if export:
        export.mkdir(parents=True, exist_ok=True)
        (export / "cases.jsonl").write_text("".join(json.dumps(each) + "\n" for each in cases))


if __name__ == "__main__":
    main()
