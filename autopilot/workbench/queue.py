"""The lists of bills and of businesses."""

from django.db.models import Count, F, QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render

from invoices.models import Bill
from tenants.access import MemberRequest, requires
from tenants.models import Ability, Business
from tenants.pages import page_of


def waiting() -> QuerySet[Bill]:
    rows = Bill.objects.awaiting_verdict().select_related("business", "review__decision")
    return rows.order_by(F("due_date").asc(nulls_last=True), "pk")


@requires(Ability.SEE_DOCUMENTS)
def home(request: MemberRequest) -> HttpResponse:
    """The queue across clients. A client goes to their own business instead."""
    if not request.member.may(Ability.SEE_BOOKS):
        return redirect(request.member.businesses.first() or "account")
    context = {
        "page": page_of(request, waiting()),
        "has_businesses": request.member.businesses.exists(),
    }
    return render(request, "autopilot/queue.html", context)


@requires(Ability.SEE_BOOKS)
def bills(request: MemberRequest, business: Business) -> HttpResponse:
    rows = Bill.objects.select_related("business", "review__decision").order_by("-pk")
    context = {"business": business, "page": page_of(request, rows)}
    return render(request, "autopilot/bills.html", context)


@requires(Ability.SEE_BOOKS)
def businesses(request: MemberRequest) -> HttpResponse:
    counts = dict(Bill.objects.awaiting_verdict().values_list("business").annotate(Count("pk")))
    rows = [(each, counts.get(each.pk, 0)) for each in request.member.businesses]
    context = {"rows": rows, "has_samples": any(each.is_sample for each, _ in rows)}
    return render(request, "autopilot/businesses.html", context)
