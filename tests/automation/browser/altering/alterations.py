"""Alters the open form, and knows afterwards which element is which."""

from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from automation.browser.perception.observing import NODES
from tests.automation.browser.altering.wordings import wordings

SCRIPT = Path(__file__).with_name("altering.js").read_text()


@dataclass(frozen=True)
class Alteration:
    """Each of them breaks the plan's selectors: ids and names that are kept are changed."""

    stripped: bool = False
    reworded: bool = False
    moved: bool = False
    # Labels become pictures, which only sight can read.
    drawn: bool = False


def alter(page, things, alteration, dice, which):
    """`which` names the set of wordings. Returns each thing's new label."""
    words = [
        dice.choice(wordings(which)[each.area][each.name]) if alteration.reworded else each.label
        for each in things
    ]
    order = dice.sample(range(len(things)), len(things)) if alteration.moved else None
    details = {"things": [vars(each) for each in things], "words": words, "order": order}
    page.evaluate(SCRIPT, vars(alteration) | details | {"renamed": not alteration.stripped})
    return words


def things_observed(page):
    """For each element of the last observation, the index of the thing that it is, or None."""
    return page.evaluate(f"{NODES}.map(node => node.thing ?? null)")


@contextmanager
def without(page, index):
    """Hides that thing with its label, if there is an index."""
    page.evaluate("index => hide(index, true)", index)
    yield
    page.evaluate("index => hide(index, false)", index)
