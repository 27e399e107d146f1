from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from autopilot.backtest import runs
from autopilot.backtest.chart import Chart
from autopilot.coding import books, standing
from autopilot.coding.gate import spot_check_share
from autopilot.coding.grounds import Mode
from autopilot.coding.jobs import run_backtest
from autopilot.models import Backtest, CodingRule, Switch, Trial
from autopilot.policy.versions import policy_for
from invoices.models import Supplier
from tenants.access import MemberRequest, requires
from tenants.models import Ability, Business
from tenants.refusals import Refusal

MODES = {
    Mode.OFF: "It suggests coding, and publishes nothing.",
    Mode.SHADOW: "It says which bills it would have published. A person still sees each one.",
    Mode.ON: "It publishes the bills that meet every condition, and sends the rest to review.",
}
MONTHS_SHOWN = 12


class ModeForm(forms.Form):
    mode = forms.ChoiceField(choices=[(each.value, each.value) for each in Mode], required=False)


@requires(Ability.SEE_BOOKS)
def overview(request: MemberRequest, business: Business) -> HttpResponse:
    policy, backtest = policy_for(business).policy, Backtest.objects.first()
    checks, mode = standing.spot_check_errors([business]), standing.mode_for(business)
    context = {
        "business": business,
        "mode": mode,
        "modes": list(Mode),
        "meaning": MODES[mode],
        "budget": policy.error_budget,
        "checks": checks,
        "check_share": spot_check_share(checks.checked, policy),
        "unseen": Trial.objects.exclude(unseen_on=None).count(),
        "backtest": backtest,
        "has_history": backtest or books.teaching(business).exists(),
        "rules": CodingRule.objects.select_related("supplier", "account", "tax_code"),
        "exceptions": Switch.objects.exclude(supplier=None).select_related("supplier"),
    }
    if backtest and backtest.state == Backtest.State.DONE:
        summary, strict = backtest.summary, backtest.strict
        months = zip(summary.months, strict.months, strict=True)
        context |= {
            "chart": Chart.of(summary, strict, backtest.error_budget or 0),
            "months": [(*month, tally) for month, (_, tally) in months][-MONTHS_SHOWN:],
        }
    return render(request, "autopilot/coding/overview.html", context)


@require_POST
@requires(Ability.REVIEW)
@transaction.atomic
def start_backtest(request: MemberRequest, business: Business) -> HttpResponse:
    if runs.begin(business, by=request.member):
        run_backtest.enqueue(business)
    return redirect("autopilot", business.slug)


@require_POST
@requires(Ability.MANAGE)
def switch(request: MemberRequest, business: Business, pk: int | None = None) -> HttpResponse:
    supplier = None if pk is None else get_object_or_404(Supplier, pk=pk)
    form = ModeForm(request.POST)
    if not form.is_valid() or not (supplier or form.cleaned_data["mode"]):
        raise Refusal("Choose off, shadow or on.")
    mode = Mode(chosen) if (chosen := form.cleaned_data["mode"]) else None
    standing.set_mode(business=business, supplier=supplier, mode=mode, by=request.member)
    now = standing.mode_for(business, books.family_of(pk))
    messages.success(request, f"The mode for {supplier or business} is {now}. {MODES[now]}")
    back = request.headers.get("Referer", "")
    if url_has_allowed_host_and_scheme(back, request.get_host()):
        return redirect(back)
    return redirect("autopilot", business.slug)
