from typing import Any

from django import template

from automation.models import OutboxEntry
from automation.remedies import adjustment_instead
from invoices.models import Bill

register = template.Library()


@register.inclusion_tag("automation/publishing.html", takes_context=True)
def publishing(context: template.RequestContext, bill: Bill) -> dict[str, Any]:
    """Where a bill and its corrections went, what came back, and what can be done about it."""
    entries = bill.outbox_entries.exclude(state=OutboxEntry.State.WITHDRAWN)
    return {
        "request": context["request"],
        "csrf_token": context.get("csrf_token"),
        "business": bill.business,
        "bill": bill,
        "entries": entries.select_related("connection", "batch").order_by("pk"),
    }


@register.filter
def adjustment_steps(amendment: OutboxEntry) -> list[str]:
    plan = adjustment_instead(amendment)
    return plan.steps if plan else []
