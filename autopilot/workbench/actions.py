"""What a reviewer does from the bill's page without leaving it. Each answers in JSON."""

from typing import Any

from django import forms
from django.http import HttpResponse, JsonResponse
from django.views.decorators.http import require_POST

from autopilot import handling, verdicts
from autopilot.workbench.bill import bill_or_404
from autopilot.workbench.forms import AssignForm, DisputeForm, VerdictForm
from invoices import bills
from invoices.models import Bill
from tenants.access import MemberRequest, requires
from tenants.models import Ability, Business
from tenants.refusals import Refusal


@require_POST
@requires(Ability.REVIEW)
def verdict(request: MemberRequest, business: Business, pk: int) -> HttpResponse:
    bill, details = bill_or_404(pk), _cleaned(VerdictForm(request.POST))
    name, seen = details.pop("verdict"), details.pop("seen")
    previewed = details.pop("previewed")
    if name == "approve":
        details |= {"seen": seen.split(), "previewed": previewed}
    bills.await_checks(pk)
    given = verdicts.VERBS[name](bill=bill, reviewer=request.member, **details)
    if name in {"release", "withdraw"}:
        bills.await_checks(pk)
    waits = name == "approve" and Bill.objects.filter(pk=pk).awaiting_verdict().exists()
    sequel = " It waits for a second approver." if waits else ""
    return JsonResponse({"detail": f"You {given.get_kind_display()} {bill}.{sequel}"})


@require_POST
@requires(Ability.REVIEW)
def assign(request: MemberRequest, business: Business, pk: int) -> HttpResponse:
    assignee = _cleaned(AssignForm(request.POST))["assignee"]
    handling.assign(bill=bill_or_404(pk), to=assignee, by=request.member)
    return JsonResponse({"detail": f"Assigned to {assignee or 'no one'}."})


@require_POST
@requires(Ability.REVIEW)
def dispute(request: MemberRequest, business: Business, pk: int) -> HttpResponse:
    details = _cleaned(DisputeForm(request.POST))
    handling.set_dispute(bill=bill_or_404(pk), by=request.member, **details)
    bills.await_checks(pk)
    return JsonResponse(
        {"detail": "Held as disputed." if details["disputed"] else "Dispute ended."}
    )


def _cleaned(form: forms.Form) -> dict[str, Any]:
    if not form.is_valid():
        raise Refusal(" ".join(str(error) for errors in form.errors.values() for error in errors))
    return form.cleaned_data
