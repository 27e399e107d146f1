from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from investigations import patterns
from investigations.models import Rule
from tenants.access import MemberRequest, requires
from tenants.models import Ability, Business
from tenants.pages import page_of


@requires(Ability.SEE_BOOKS)
def rules(request: MemberRequest, business: Business) -> HttpResponse:
    rows = Rule.objects.select_related("supplier").annotate(closed=Count("lines")).order_by("-pk")
    context = {"business": business, "page": page_of(request, rows), "repeats": patterns.REPEATS}
    return render(request, "investigations/rules.html", context)


@require_POST
@requires(Ability.REVIEW)
def accept(request: MemberRequest, business: Business, pk: int) -> HttpResponse:
    return _decide(request, business, pk, Rule.State.ACCEPTED)


@require_POST
@requires(Ability.REVIEW)
def retire(request: MemberRequest, business: Business, pk: int) -> HttpResponse:
    return _decide(request, business, pk, Rule.State.RETIRED)


def _decide(request: MemberRequest, business: Business, pk: int, state: Rule.State) -> HttpResponse:
    patterns.decide(rule_id=get_object_or_404(Rule, pk=pk).pk, state=state, by=request.member)
    return redirect("payment-rules", business.slug)
