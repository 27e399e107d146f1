"""One bill: the page beside the fields."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from automation.postings import NotPostable
from automation.preview import preview
from autopilot.verdicts import VERBS
from autopilot.workbench.forms import BillForm, VerdictForm
from autopilot.workbench.queue import waiting
from invoices import bills
from invoices.chart import Chart
from invoices.models import Bill, Supplier
from tenants.access import MemberRequest, requires
from tenants.models import Ability, AuditEvent, Business
from tenants.refusals import Refusal


@requires(Ability.SEE_BOOKS)
def show(request: MemberRequest, business: Business, pk: int) -> HttpResponse:
    bill, chart = _bill(pk), Chart.of(business)
    form = BillForm(None, was=bill.content(), revision=bill.revision, chart=chart)
    return _page(request, bill, form, chart)


@require_POST
@requires(Ability.REVIEW)
def save(request: MemberRequest, business: Business, pk: int) -> HttpResponse:
    bill, chart = _bill(pk), Chart.of(business)
    form = BillForm(request.POST, was=bill.content(), revision=bill.revision, chart=chart)
    if form.is_valid():
        try:
            bills.edit(
                bill_id=pk, revision=form.revision, content=form.content(), by=request.member
            )
            return redirect(bill)
        except Refusal as refusal:
            form.header.add_error(None, str(refusal))
    return _page(request, bill, form, chart)


@require_POST
@requires(Ability.REVIEW)
def verdict(request: MemberRequest, business: Business, pk: int) -> HttpResponse:
    form = VerdictForm(request.POST)
    if not form.is_valid():
        raise BadRequest
    bill, details = _bill(pk), form.cleaned_data
    given = VERBS[details.pop("verdict")](bill=bill, reviewer=request.member, **details)
    messages.success(request, f"You {given.get_kind_display()} {bill}.")
    following = bill if given.kind == given.Kind.WITHDRAW else waiting().first()
    return redirect(following or "home")


def _bill(pk: int) -> Bill:
    related = Bill.objects.select_related("business", "document", "supplier", "review__decision")
    return get_object_or_404(related.prefetch_related("lines"), pk=pk)


def _page(request: MemberRequest, bill: Bill, form: BillForm, chart: Chart) -> HttpResponse:
    editable = request.member.may(Ability.REVIEW) and bill.state in Bill.UNSETTLED
    pages = bill.document.pages.defer("words") if bill.document else None
    if pages is not None and bill.reading and bill.reading.pages:
        pages = pages.filter(number__in=bill.reading.pages)
    context = {
        "bill": bill,
        "business": bill.business,
        "form": form,
        "chart": chart,
        "pages": pages,
        "editable": editable,
        "suppliers": Supplier.objects.current().values_list("name", flat=True) if editable else (),
        "boxes": _boxes(bill),
        "events": AuditEvent.objects.about(bill).select_related("actor__user"),
        **_outcome(bill),
    }
    return render(request, "autopilot/bill.html", context)


def _boxes(bill: Bill) -> dict[str, Any]:
    """Where each of the form's values is on the page."""
    evidence = bill.reading.evidence if bill.reading else {}
    boxes = {
        {"supplier": "supplier_name"}.get(name, name): each.box for name, each in evidence.items()
    }
    return boxes | {f"lines-{at}": line.box for at, line in enumerate(bill.lines.all())}


def _outcome(bill: Bill) -> dict[str, Any]:
    if bill.state not in Bill.UNSETTLED:
        entry = bill.outbox_entries.exclude(state="withdrawn").order_by("pk").last()
        return {"posting": entry and entry.posting}
    try:
        return {"posting": preview(bill)}
    except NotPostable as refusal:
        return {"problems": refusal.problems}
