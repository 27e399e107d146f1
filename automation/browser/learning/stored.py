"""The episodes in one business's recorded runs."""

from collections.abc import Iterator

from automation.browser.learning.episodes import Episode
from automation.browser.perception.values import Element, Target
from automation.models import Run, Step
from tenants.models import Business


def episodes_of(business: Business) -> Iterator[Episode]:
    """A choice is known to be right only if its whole run went on to succeed."""
    steps = Step.objects.filter(
        business=business,
        run__state=Run.State.DONE,
        outcome=Step.Outcome.WORKED,
    )
    for step in steps.iterator():
        if step.target and step.choice:
            offered = tuple(map(Element.restored, step.candidates))
            yield Episode(Target.restored(step.target), offered, Element.restored(step.choice))
