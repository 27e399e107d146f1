"""Who may open which page, and which businesses their queries can see."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django_htmx.http import HttpResponseClientRefresh
from django_scopes import scope

from tenants.firms.current import in_public
from tenants.models import Ability, Business, Member
from tenants.refusals import Refusal

Responder = Callable[[HttpRequest], HttpResponseBase]
View = Callable[..., HttpResponseBase]


class MemberRequest(HttpRequest):
    """A request that has passed `requires`."""

    member: Member


def scope_to_member(get_response: Responder) -> Responder:
    """Middleware. Whatever a view does, it cannot query a business that its user may not see."""

    def middleware(request: Any) -> HttpResponseBase:
        if in_public() or not request.user.is_authenticated:
            return get_response(request)
        request.member = request.user.member
        # Setting it up, and signing out, are under /accounts/.
        if not request.path.startswith("/accounts/") and request.member.lacks_two_factor:
            return redirect("mfa_activate_totp")
        with scope(business=business_ids(request.member)):
            return get_response(request)

    return middleware


def business_ids(member: Member) -> list[int]:
    return list(member.businesses.order_by().values_list("pk", flat=True))


def authorise(member: Member, ability: Ability, slug: str | None) -> Business | None:
    """A business that the member may not see is a 404, as one that does not exist would be."""
    business = get_object_or_404(member.businesses, slug=slug) if slug else None
    if not member.may(ability):
        raise PermissionDenied(f"Your role, {member.role}, does not allow this.")
    return business


def requires(ability: Ability) -> Callable[[View], View]:
    """Guards a view. A `business` slug in its URL reaches it as the Business, alone in scope.

    A `Refusal` that the view does not catch is shown on the page that the user came from.
    """

    def decorate(view: View) -> View:
        @login_required
        @wraps(view)
        def guarded(request: Any, **kwargs: Any) -> HttpResponseBase:
            business = authorise(request.member, ability, kwargs.get("business"))
            narrowed = {"business": business} if business else {}
            try:
                with scope(**narrowed):
                    return view(request, **kwargs | narrowed)
            except Refusal as refusal:
                return _refused(request, refusal)

        guarded.ability = ability  # type: ignore[attr-defined]
        return guarded

    return decorate


def _refused(request: Any, refusal: Refusal) -> HttpResponseBase:
    if not request.accepts("text/html"):
        return JsonResponse({"detail": str(refusal)}, status=refusal.status)
    messages.error(request, str(refusal))
    if request.htmx:
        return HttpResponseClientRefresh()
    came_from = request.headers.get("Referer", "")
    ours = came_from.startswith(request.build_absolute_uri("/"))
    return redirect(came_from if ours and request.method == "POST" else "home")
