"""Has the firm's model word a decision's explanation."""

from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.core.cache import cache

from autopilot import reasoner
from autopilot.models import Review, Wording
from invoices.models import Bill
from tenants import language_model, live
from tenants.jobs import Later

BUSY = "wording"


def word(decision_id: int) -> None:
    """Does nothing if the bill has moved on, or if the model gives no answer."""
    waiting = Review.objects.filter(decision=decision_id, bill__state__in=Bill.UNSETTLED)
    review = waiting.filter(decision__wording=None).select_related("decision").first()
    if review is None:
        return
    # One at a time for a firm, so that a slow model holds a single worker thread.
    if not cache.add(BUSY, True, timeout=settings.MODEL_TIMEOUT):
        raise Later(timedelta(seconds=5))
    draft = reasoner.compose(review.decision.inputs)
    try:
        with suppress(language_model.NoAnswer):
            worded = language_model.ask(
                reasoner.Explanation,
                purpose="explanation",
                instructions=reasoner.INSTRUCTIONS,
                evidence=draft.model_dump_json(),
            )
            Wording.objects.create(
                business_id=review.business_id,
                decision=review.decision,
                explanation=reasoner.grounded(worded, draft).model_dump(mode="json"),
            )
            live.announce("bills", review.business_id)
    finally:
        cache.delete(BUSY)
