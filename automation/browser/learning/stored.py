"""The episodes in one business's recorded runs."""

from collections.abc import Iterator

from django.db.models import Exists, OuterRef

from automation.browser.learning.episodes import Episode
from automation.browser.perception.values import Element, Target
from automation.models import OutboxEntry, Run, Step
from automation.watching import ACTIONS
from tenants.models import AuditEvent, Business


def episodes_of(business: Business) -> Iterator[Episode]:
    """A choice is known to be right only if its whole run succeeded, with nobody to mend it."""
    takeovers = AuditEvent.objects.filter(
        business=business,
        action=ACTIONS["take_over"],
        created_at__range=(OuterRef("started_at"), OuterRef("ended_at")),
    )
    differing = OutboxEntry.objects.filter(bill__isnull=False).exclude(differences=[])
    runs = (
        Run.objects.filter(~Exists(takeovers), business=business, state=Run.State.DONE)
        .exclude(steps__action="ask")
        .exclude(bill__in=differing.values("bill"))
    )
    for step in Step.objects.filter(run__in=runs, outcome=Step.Outcome.WORKED).iterator():
        if step.target and step.choice:
            offered = tuple(map(Element.restored, step.candidates))
            yield Episode(Target.restored(step.target), offered, Element.restored(step.choice))
