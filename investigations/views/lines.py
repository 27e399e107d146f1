from collections import defaultdict
from decimal import Decimal

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from investigations import jobs, payments
from investigations.books import start_date, unpaid_bills
from investigations.models import BankLine, PaymentSettings
from investigations.reconciliation import change_settings
from investigations.statements.bank import BANK
from investigations.statements.supplier import UNPAID
from investigations.views.forms import SettingsForm
from invoices.imports.storing import counted
from invoices.models import Import
from tenants import audit
from tenants.access import MemberRequest, requires
from tenants.models import Ability, Business
from tenants.pages import page_of
from tenants.refusals import Refusal

TO_POST = "to_post"


@requires(Ability.SEE_BOOKS)
def lines(request: MemberRequest, business: Business) -> HttpResponse:
    counts = dict(BankLine.objects.values_list("state").annotate(Count("pk")))
    state, to_post = request.GET.get("state", ""), payments.to_post(business)
    rows = to_post if state == TO_POST else BankLine.objects.all()
    if state in BankLine.State.values:
        rows = rows.filter(state=state)
    if words := request.GET.get("q", "").replace("\0", "").strip():
        rows = rows.filter(description__icontains=words)
    rows = rows.select_related("business").prefetch_related("payment__allocations__bill")
    waiting = to_post.count()
    ready = waiting and payments.ready_to_post(business).count()
    context = {
        "business": business,
        "kind": BANK,
        "state": state,
        "states": [(each, counts[each]) for each in BankLine.State if each in counts],
        "to_post": waiting,
        "ready": ready,
        "held_up": waiting - ready,
        "words": words,
        "page": page_of(request, rows.order_by("-date", "-pk")),
        "flagged": Import.objects.filter(kind=BANK.name).exclude(warning="").order_by("-pk")[:3],
    }
    return render(request, "investigations/lines.html", context)


@require_POST
@requires(Ability.REVIEW)
def post_matched(request: MemberRequest, business: Business) -> HttpResponse:
    line_ids = list(payments.ready_to_post(business).order_by("date").values_list("pk", flat=True))
    jobs.post_matched.enqueue(business, business.pk, line_ids)
    sent = counted(len(line_ids), "payment")
    audit.record("confirmed the matched payments of", business, by=request.member, note=sent)
    messages.success(request, f"Posting {sent}.")
    return redirect("payments", business.slug)


@requires(Ability.SEE_BOOKS)
def unpaid(request: MemberRequest, business: Business) -> HttpResponse:
    bills = unpaid_bills(business)
    totals: dict[str, Decimal] = defaultdict(Decimal)
    for each in bills:
        totals[each.currency] += each.outstanding
    context = {
        "business": business,
        "kind": UNPAID,
        "page": Paginator(bills, 50).get_page(request.GET.get("page")),
        "totals": dict(totals),
        "start": start_date(business),
        "form": SettingsForm(instance=PaymentSettings.of(business)),
    }
    return render(request, "investigations/unpaid.html", context)


@require_POST
@requires(Ability.MANAGE)
def save_settings(request: MemberRequest, business: Business) -> HttpResponse:
    form = SettingsForm(request.POST, instance=PaymentSettings.of(business))
    if not form.is_valid():
        raise Refusal(" ".join(f"{form[name].label}: {e[0]}" for name, e in form.errors.items()))
    change_settings(form.instance, by=request.member)
    messages.success(request, "Saved.")
    return redirect("unpaid", business.slug)
