from django.http import HttpResponse
from django.shortcuts import render

from tenants.access import MemberRequest, requires
from tenants.models import Ability, AuditEvent, Business
from tenants.pages import page_of


@requires(Ability.SEE_BOOKS)
def trail(request: MemberRequest, business: Business | None = None) -> HttpResponse:
    events = AuditEvent.objects.visible_to(request.member).select_related("actor__user", "business")
    page = page_of(request, events.filter(business=business) if business else events)
    return render(request, "tenants/trail.html", {"page": page, "business": business})
