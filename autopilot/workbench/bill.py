"""One bill: showing it, and saving a reviewer's changes."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from automation import outbox
from automation.preview import fingerprint
from autopilot import corrections
from autopilot.workbench.bill_form import BillForm
from autopilot.workbench.context import page_context, version_of
from autopilot.workbench.filters import BillFilter
from autopilot.workbench.forms import AreaForm, RevisionForm
from invoices import bills
from invoices.chart import Chart
from invoices.models import Bill, DocumentPage
from invoices.picking import pick
from invoices.reading.values import Box
from tenants.access import MemberRequest, requires
from tenants.models import Ability, Business
from tenants.refusals import Conflict, Refusal


def bill_or_404(pk: int) -> Bill:
    related = ["business", "document", "supplier", "review__decision__wording"]
    return get_object_or_404(Bill.objects.select_related(*related).prefetch_related("lines"), pk=pk)


@requires(Ability.SEE_BOOKS)
def show(request: MemberRequest, business: Business, pk: int) -> HttpResponse:
    bill = bill_or_404(pk)
    correcting = "correct" in request.GET and bill.state == Bill.State.PUBLISHED
    editing = request.member.may(Ability.REVIEW) and (correcting or bill.state in Bill.UNSETTLED)
    form = BillForm(None, was=bill.content(), chart=Chart.of(business))
    return _page(request, bill, form, editing=editing, base=bill.revision, revision=bill.revision)


@requires(Ability.SEE_BOOKS)
def version(request: MemberRequest, business: Business, pk: int) -> HttpResponse:
    return JsonResponse({"version": version_of(bill_or_404(pk))})


@require_POST
@requires(Ability.REVIEW)
def save(request: MemberRequest, business: Business, pk: int) -> HttpResponse:
    """Whatever goes wrong, the page comes back with all that the reviewer typed."""
    seen = RevisionForm(request.POST)
    if not seen.is_valid():
        raise BadRequest
    bill, base, revision = bill_or_404(pk), seen.cleaned_data["base"], seen.cleaned_data["revision"]
    was = get_object_or_404(bill.revisions, number=base).content()
    form = BillForm(request.POST, was=was, chart=Chart.of(business))
    extra: dict[str, Any] = {"base": base, "revision": revision}
    try:
        if form.is_valid() and not seen.cleaned_data["correcting"]:
            bills.edit(bill_id=pk, revision=revision, content=form.content(), by=request.member)
            bills.await_checks(pk)
            return _back_to(request, bill)
        if form.is_valid():
            _, posting = corrections.corrected(bill, form.content(), by=request.member)
            correction = outbox.plan_correction(bill, posting)
            previewed = fingerprint(posting, correction)
            if seen.cleaned_data["confirmed"] == previewed:
                corrections.correct(
                    bill=bill, revision=revision, content=form.content(), by=request.member
                )
                messages.success(request, f"Corrected {bill}.")
                return _back_to(request, bill)
            extra |= {"correction": correction, "posting": posting, "previewed": previewed}
    except Conflict as conflict:
        # Having been told, the reviewer may save over the other change.
        extra["revision"] = bill.revision
        form.header.add_error(None, f"{conflict} Your entries are kept below, and are not saved.")
    except Refusal as refusal:
        form.header.add_error(None, str(refusal))
    return _page(request, bill, form, editing=True, **extra)


@requires(Ability.REVIEW)
def words(request: MemberRequest, business: Business, pk: int) -> HttpResponse:
    """What a field could take from a place on the page."""
    form = AreaForm(request.GET)
    if not form.is_valid():
        raise BadRequest
    kind = form.cleaned_data.pop("kind")
    area = Box(**form.cleaned_data)
    page = get_object_or_404(DocumentPage, document__bills=pk, number=area.page)
    values, box = pick(page.as_read().words, area, kind=kind)
    return JsonResponse({"values": values, "box": box})


def _back_to(request: MemberRequest, bill: Bill) -> HttpResponse:
    return redirect(bill.get_absolute_url() + BillFilter(request.GET, request.member).query)


def _page(
    request: MemberRequest, bill: Bill, form: BillForm, *, editing: bool, **extra: Any
) -> HttpResponse:
    context = page_context(request, bill, form, editing=editing) | extra
    return render(request, "autopilot/bill.html", context)
