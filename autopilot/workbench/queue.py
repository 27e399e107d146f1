"""The lists of bills and of businesses, and what can be done to several bills at once."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.db.models import Count, Min
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from django_scopes import scope

from autopilot import handling, verdicts
from autopilot.workbench.filters import WAITING, BillFilter
from autopilot.workbench.forms import SelectionForm
from invoices.models import Bill
from tenants.access import MemberRequest, requires
from tenants.models import Ability, Business, Member, Role
from tenants.pages import page_of
from tenants.refusals import Refusal


@requires(Ability.SEE_DOCUMENTS)
def home(request: MemberRequest) -> HttpResponse:
    """The queue across clients. A client goes to their own portal instead."""
    if not request.member.may(Ability.SEE_BOOKS):
        business = request.member.businesses.first()
        return redirect("portal", business.slug) if business else redirect("account")
    context = _listing(request, request.GET) | {"clients": request.member.businesses}
    return render(request, "autopilot/queue.html", context)


@requires(Ability.SEE_BOOKS)
def bills(request: MemberRequest, business: Business) -> HttpResponse:
    query = request.GET.copy()
    query.setdefault("state", "all")
    query["client"] = business.slug
    return render(
        request, "autopilot/queue.html", _listing(request, query) | {"business": business}
    )


def _listing(request: MemberRequest, query: QueryDict) -> dict[str, Any]:
    chosen = BillFilter(query, request.member)
    # The page's ids come first, so that only fifty rows are joined and loaded.
    found = chosen.bills().values_list("pk", flat=True)
    # Asked for only the newest few matches, PostgreSQL would pass over the search index.
    page = page_of(request, list(found) if chosen.is_queue or "q" in chosen.chosen else found)
    ids = list(page)
    related = Bill.objects.select_related("business", "review__assignee__user").defer("as_read")
    rows = related.in_bulk(ids)
    colleagues = Member.objects.filter(role__in=[Role.OWNER, Role.REVIEWER], user__is_active=True)
    return {
        "filter": chosen,
        "page": page,
        "bills": [rows[pk] for pk in ids if pk in rows],
        "colleagues": colleagues.select_related("user"),
    }


@require_POST
@requires(Ability.REVIEW)
def act_on_selection(request: MemberRequest) -> HttpResponse:
    """Each bill is dealt with alone, so one that is refused does not stop the rest."""
    form = SelectionForm(request.POST)
    if not form.is_valid():
        raise Refusal("Select some bills first.")
    revisions, action = form.cleaned_data["bills"], form.cleaned_data["action"]
    acts: dict[str, Callable[[Bill], object]] = {
        "assign": lambda bill: handling.assign(
            bill=bill, to=form.cleaned_data["assignee"], by=request.member
        ),
        "approve": lambda bill: verdicts.approve(
            bill=bill, revision=revisions[bill.pk], reviewer=request.member, unopened=True
        ),
        "reject": lambda bill: verdicts.reject(
            bill=bill, revision=revisions[bill.pk], reviewer=request.member
        ),
        "withdraw": lambda bill: verdicts.withdraw(
            bill=bill, revision=None, reviewer=request.member
        ),
    }
    done = []
    for bill in Bill.objects.filter(pk__in=revisions).select_related("business").order_by("pk"):
        try:
            with scope(business=bill.business):
                acts[action](bill)
            done.append(bill)
        except Refusal as refusal:
            messages.error(request, f"{bill}: {refusal}")
    return render(request, "autopilot/acted.html", {"action": action, "done": done})


@requires(Ability.SEE_BOOKS)
def businesses(request: MemberRequest) -> HttpResponse:
    waiting = Bill.objects.filter(state__in=WAITING).values("business")
    queues = {
        x["business"]: x for x in waiting.annotate(bills=Count("pk"), oldest=Min("created_at"))
    }
    rows = [(each, queues.get(each.pk)) for each in request.member.businesses]
    context = {"rows": rows, "has_samples": any(each.is_sample for each, _ in rows)}
    return render(request, "autopilot/businesses.html", context)
