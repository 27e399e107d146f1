"""Connecting a ledger."""

import secrets
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST
from django_scopes import scope

from automation import connections
from automation.ledgers.kinds import KINDS, ways_into
from automation.ledgers.oauth import App
from automation.models import Connection
from automation.views.forms import OdooForm, PasswordForm
from tenants.access import MemberRequest, requires
from tenants.models import Ability, Business
from tenants.refusals import Refusal

PENDING = "ledger_consent"


@sensitive_post_parameters("secret")
@requires(Ability.MANAGE)
def by_key(request: MemberRequest, business: Business) -> HttpResponse:
    form = OdooForm(request.POST or None, initial=_earlier("odoo"))
    if _connects(
        connections.connect_by_key, form, business=business, kind="odoo", by=request.member
    ):
        return redirect("ledger", business.slug)
    return render(request, "automation/connect_odoo.html", {"business": business, "form": form})


@sensitive_post_parameters("secret")
@requires(Ability.MANAGE)
def by_password(request: MemberRequest, business: Business, kind: str) -> HttpResponse:
    if kind not in KINDS or not (plan := KINDS[kind].plan):
        raise Http404
    form = PasswordForm(request.POST or None, plan, initial=_earlier(kind))
    if _connects(
        connections.connect_by_password, form, business=business, kind=kind, by=request.member
    ):
        return redirect("ledger-signing-in", business.slug)
    context = {"business": business, "form": form, "ledger": KINDS[kind].title}
    return render(request, "automation/connect_by_password.html", context)


@requires(Ability.MANAGE)
def signing_in(request: MemberRequest, business: Business) -> HttpResponse:
    trying = Connection.objects.filter(state=Connection.State.CHOOSING).first()
    if trying and trying.is_signing_in:
        context = {"business": business, "connection": trying}
        return render(request, "automation/signing_in.html", context)
    onward = reverse("ledger", args=[business.slug])
    is_refresh = "HX-Request" in request.headers
    return HttpResponse(headers={"HX-Redirect": onward}) if is_refresh else redirect(onward)


def _earlier(kind: str) -> dict[str, Any]:
    earlier = Connection.objects.filter(kind__in=ways_into(kind)).order_by("pk")
    return dict(earlier.values("address", "database", "login").last() or {})


def _connects(verb: Callable[..., Connection], form: OdooForm, **whose: object) -> bool:
    if form.is_valid():
        try:
            verb(**whose, **form.cleaned_data)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    return form.is_valid()


@require_POST
@requires(Ability.MANAGE)
def ask_consent(request: MemberRequest, business: Business, kind: str) -> HttpResponse:
    if not settings.LEDGER_APPS.get(kind, {}).get("client_id"):
        raise Http404
    state = secrets.token_urlsafe()
    request.session[PENDING] = {"state": state, "kind": kind, "business": business.slug}
    return redirect(App.of(kind).consent_url(back_to=_back_to(request), state=state))


@requires(Ability.MANAGE)
def consented(request: MemberRequest) -> HttpResponse:
    """One address for the whole firm, since each has to be registered with the vendor."""
    pending = request.session.pop(PENDING, None)
    if not pending or pending["state"] != request.GET.get("state"):
        raise Refusal("That sign-in was not started here, or is over. Connect the ledger again.")
    business = get_object_or_404(request.member.businesses, slug=pending["business"])
    try:
        if "code" not in request.GET:
            raise Refusal("Access was not given, so nothing has been connected.")
        with scope(business=business):
            connections.connect_by_consent(
                business=business,
                kind=pending["kind"],
                answer=request.GET,
                back_to=_back_to(request),
                by=request.member,
            )
    except Refusal as refusal:
        messages.error(request, str(refusal))
    return redirect("ledger", business.slug)


@require_POST
@requires(Ability.MANAGE)
def choose_company(request: MemberRequest, business: Business) -> HttpResponse:
    chosen = get_object_or_404(Connection, state=Connection.State.CHOOSING)
    connections.choose_company(chosen, request.POST.get("company", ""), by=request.member)
    return redirect("ledger", business.slug)


@require_POST
@requires(Ability.MANAGE)
def disconnect(request: MemberRequest, business: Business) -> HttpResponse:
    connection = get_object_or_404(Connection.objects.current())
    connections.disconnect(connection, by=request.member)
    messages.success(request, f"{connection} is disconnected. Bills now go to the register.")
    return redirect("ledger", business.slug)


def _back_to(request: MemberRequest) -> str:
    return request.build_absolute_uri(reverse("ledger-consented"))
