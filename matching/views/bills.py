"""What a reviewer does about a bill's matching, from the bill's page. Each answers in JSON."""

import re

from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from invoices.bills import await_checks
from invoices.models import Bill, Supplier
from matching import bank_details, identity
from matching.orders import pairings
from tenants.access import MemberRequest, requires
from tenants.models import Ability, Business
from tenants.refusals import Refusal

NO_LINE = "none"


def posted_id(request: MemberRequest, name: str) -> int:
    if not re.fullmatch(r"[0-9]{1,15}", value := request.POST.get(name, "")):
        raise Refusal("The form was incomplete. Reload the page and try again.")
    return int(value)


def _done(bill: Bill, detail: str) -> HttpResponse:
    await_checks(bill.pk)
    return JsonResponse({"detail": detail})


@require_POST
@requires(Ability.REVIEW)
def link_supplier(request: MemberRequest, business: Business, pk: int) -> HttpResponse:
    bill = get_object_or_404(Bill, pk=pk)
    supplier = get_object_or_404(Supplier, pk=posted_id(request, "supplier"))
    revision = posted_id(request, "revision")
    identity.link(bill=bill, revision=revision, supplier=supplier, by=request.member)
    return _done(bill, f"Linked to {supplier}. Approving the bill teaches this name.")


@require_POST
@requires(Ability.REVIEW)
def confirm_bank_details(request: MemberRequest, business: Business, pk: int) -> HttpResponse:
    bill, revision = get_object_or_404(Bill, pk=pk), posted_id(request, "revision")
    note = request.POST.get("note", "").replace("\0", "")[:2000]
    if bank_details.confirm(bill=bill, revision=revision, by=request.member, note=note):
        return _done(bill, "The bank details are confirmed.")
    return _done(bill, "Your check is recorded. A second person has to confirm it.")


@require_POST
@requires(Ability.REVIEW)
def pair_lines(request: MemberRequest, business: Business, pk: int) -> HttpResponse:
    """A line that the form does not have keeps its pairing, and an empty one loses it."""
    bill, revision = get_object_or_404(Bill, pk=pk), posted_id(request, "revision")
    content = bill.content()
    choices = pairings.pairings_of(bill, content)
    for position in range(1, len(content.lines) + 1):
        chosen = request.POST.get(name := f"line-{position}")
        if chosen:
            choices[position] = None if chosen == NO_LINE else posted_id(request, name)
        elif chosen is not None:
            choices.pop(position, None)
    pairings.pair_lines(bill=bill, revision=revision, choices=choices, by=request.member)
    return _done(bill, "The lines are paired.")
