"""The browser's runs: listed, watched and replayed."""

from typing import Any

from django.db.models import Count
from django.http import FileResponse, Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.cache import cache_control

from automation.models import Run, Step
from tenants.access import MemberRequest, requires
from tenants.models import Ability, Business

MOST_LISTED = 8


def listing(business: Business, bill_id: int | None) -> dict[str, Any]:
    """A bill's latest runs or the business's, and the one to show until another is chosen."""
    rows = Run.objects.filter(business=business, **({"bill": bill_id} if bill_id else {}))
    runs = list(rows.annotate(step_count=Count("steps")).order_by("-pk")[:MOST_LISTED])
    shown = next((run for run in runs if run.is_running), None)
    if runs and bill_id and not shown:
        went_well = runs[0].state == Run.State.DONE
        shown = max(runs, key=lambda run: run.step_count) if went_well else runs[0]
    return {"business": business, "runs": runs, "shown": shown}


@requires(Ability.SEE_BOOKS)
def latest(request: MemberRequest, business: Business) -> HttpResponse:
    bill = request.GET.get("bill", "")
    context = listing(business, int(bill) if bill.isdecimal() and len(bill) < 19 else None)
    return render(request, "automation/runs/rows.html", context)


@requires(Ability.SEE_BOOKS)
def show(request: MemberRequest, business: Business, pk: int) -> HttpResponse:
    context = {"business": business, "run": get_object_or_404(Run, pk=pk)}
    return render(request, "automation/runs/run.html", context)


@requires(Ability.SEE_BOOKS)
def scenes(request: MemberRequest, business: Business, pk: int) -> HttpResponse:
    """Each step of a finished run, and then how it ended."""

    def picture(row: Run | Step, number: int) -> str:
        return reverse("run-screenshot", args=[business.slug, pk, number]) if row.screenshot else ""

    run = get_object_or_404(Run, pk=pk)
    if run.is_running:
        return JsonResponse({"state": run.state})
    steps = run.steps.defer("candidates")
    shown = [step.scene() | {"picture": picture(step, step.number)} for step in steps]
    last: dict[str, Any] = shown[-1] if shown else {"tabs": [], "progress": [], "picture": ""}
    ending = {
        "title": "Finished" if run.state == Run.State.DONE else run.get_state_display(),
        "reason": "" if run.error else f"It took {run.seconds:.1f} s.",
        "error": run.error,
        # The last step may have led to another address.
        "tabs": [tab | {"address": ""} for tab in last["tabs"]],
        "progress": last["progress"],
        "picture": picture(run, 0) or last["picture"],
    }
    return JsonResponse({"state": run.state, "scenes": [*shown, ending]})


@requires(Ability.SEE_BOOKS)
@cache_control(private=True, max_age=3600)
def screenshot(request: MemberRequest, business: Business, pk: int, number: int) -> FileResponse:
    """Number 0 is the page as the run left it."""
    run = get_object_or_404(Run, pk=pk)
    row = get_object_or_404(run.steps.defer("candidates"), number=number) if number else run
    if not row.screenshot:
        raise Http404
    return FileResponse(row.screenshot.open(), content_type="image/jpeg")
