from typing import Any

from django import template

from automation.views.runs import listing
from invoices.models import Bill

register = template.Library()


@register.inclusion_tag("automation/runs/list.html", takes_context=True)
def browser_runs(context: template.RequestContext, bill: Bill | None = None) -> dict[str, Any]:
    """Unseen until there is a run. The page's head needs <c-run_assets />."""
    about = {"request": context["request"], "bill": bill}
    return listing(context["business"], bill.pk if bill else None) | about
