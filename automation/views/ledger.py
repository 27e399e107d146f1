"""The Ledger tab."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.db.models import Q
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from automation import connections, mapping, remedies
from automation.health import DIFFERING, health
from automation.ledgers.kinds import KINDS
from automation.models import Connection, Link, OutboxEntry, Purpose, Remedy
from automation.views.forms import SettingsForm
from invoices.models import Bill, Payment
from matching.models import Order
from tenants.access import MemberRequest, requires
from tenants.content_policy import also_allowing
from tenants.models import Ability, Business
from tenants.pages import page_of
from tenants.refusals import Refusal

TITLES = {
    Link.Kind.ACCOUNT: "Accounts",
    Link.Kind.TAX_CODE: "Tax codes",
    Link.Kind.TRACKING: "Tracking",
    Link.Kind.SUPPLIER: "Suppliers",
}


def _connection() -> Connection:
    return get_object_or_404(Connection.objects.current())


# A browser checks each redirect after a form, and a vendor's sign-in goes through several hosts.
@also_allowing({"form-action": "https:"})
@requires(Ability.SEE_BOOKS)
def ledger(request: MemberRequest, business: Business) -> HttpResponse:
    connection = Connection.objects.current().first()
    context: dict[str, Any] = {"business": business, "connection": connection}
    if connection is None:
        apps = settings.LEDGER_APPS.items()
        context["offers"] = [
            (kind, KINDS[kind].title, bool(app["client_id"])) for kind, app in apps
        ]
        context["by_browser"] = {kind: each.title for kind, each in KINDS.items() if each.plan}
        context["choosing"] = Connection.objects.filter(state=Connection.State.CHOOSING).first()
        return render(request, "automation/connect.html", context)
    troubled = connection.entries.filter(Q(state=OutboxEntry.State.FAILED) | DIFFERING)
    context |= {
        "health": health([business])[business.pk],
        "form": SettingsForm(None, connection),
        "counts": _counts(connection),
        "troubled": page_of(
            request, troubled.select_related("bill", "connection").order_by("pk"), size=10
        ),
        "unmapped": [
            (kind, TITLES[kind], mapping.unmapped(connection, kind).count())
            for kind in mapping.KINDS
        ],
        "in_register": OutboxEntry.objects.in_register().count(),
    }
    return render(request, "automation/ledger.html", context)


def _counts(connection: Connection) -> dict[str, int]:
    ours = Q(ledger_id__startswith=connection.ledger_id(""))
    return {TITLES[kind]: mapping.in_ledger(connection, kind).count() for kind in mapping.KINDS} | {
        "Past bills": Bill.objects.filter(
            source=Bill.Source.LEDGER, state=Bill.State.PUBLISHED
        ).count(),
        "Orders": Order.objects.filter(ours).count(),
        "Payments": Payment.objects.filter(ours).count(),
        "Published": connection.entries.filter(
            kind=OutboxEntry.Kind.BILL, state=OutboxEntry.State.SENT
        ).count(),
    }


@require_POST
@requires(Ability.REVIEW)
def sync(request: MemberRequest, business: Business) -> HttpResponse:
    connections.sync_now(_connection())
    return redirect("ledger", business.slug)


@require_POST
@requires(Ability.REVIEW)
def retry_all(request: MemberRequest, business: Business) -> HttpResponse:
    remedies.retry_all(_connection())
    return redirect("ledger", business.slug)


@require_POST
@requires(Ability.MANAGE)
def configure(request: MemberRequest, business: Business) -> HttpResponse:
    form = SettingsForm(request.POST, connection := _connection())
    if not form.is_valid():
        if "order_sheet" in form.errors:
            raise Refusal("The spreadsheet's address is not a web address. Nothing was saved.")
        raise Refusal("One of those accounts can no longer be chosen. Look at them again.")
    accounts = {each.value: form.cleaned_data[each.value] for each in Purpose}
    drafts = form.cleaned_data.get("as_drafts", False)
    sheet = form.cleaned_data.get("order_sheet", "")
    connections.configure(
        connection, as_drafts=drafts, accounts=accounts, order_sheet=sheet, by=request.member
    )
    messages.success(request, "Saved.")
    return redirect("ledger", business.slug)


@requires(Ability.REVIEW)
def map_records(request: MemberRequest, business: Business, kind: str) -> HttpResponse:
    if kind not in mapping.KINDS:
        raise Http404
    connection, which = _connection(), Link.Kind(kind)
    if request.method == "POST":
        choices = {
            int(k): int(str(v))
            for k, v in request.POST.items()
            if k.isdecimal() and str(v).isdecimal()
        }
        mapping.map_onto(connection, which, choices, by=request.member)
        return redirect("ledger", business.slug)
    context = {
        "business": business,
        "connection": connection,
        "kind": kind,
        "title": TITLES[which],
        "page": page_of(request, mapping.unmapped(connection, which), size=20),
        "options": list(mapping.in_ledger(connection, which)),
    }
    return render(request, "automation/map.html", context)


@requires(Ability.REVIEW)
def send_register(request: MemberRequest, business: Business) -> HttpResponse:
    connection = _connection()
    if request.method == "POST":
        chosen = [int(each) for each in request.POST.getlist("entry") if each.isdecimal()]
        count = connections.send_from_register(connection, chosen, by=request.member)
        messages.success(request, f"{count:,} on the way to {connection}.")
        return redirect("ledger", business.slug)
    entries = OutboxEntry.objects.in_register().select_related("batch").order_by("pk")
    context = {
        "business": business,
        "connection": connection,
        "page": page_of(request, entries, size=200),
    }
    return render(request, "automation/send_register.html", context)


@require_POST
@requires(Ability.REVIEW)
def remedy(request: MemberRequest, business: Business, pk: int) -> HttpResponse:
    entry = get_object_or_404(OutboxEntry, pk=pk)
    if request.POST.get("remedy") not in Remedy.values:
        raise Http404
    remedies.apply(entry, Remedy(request.POST["remedy"]), by=request.member)
    if entry.bill and "from_bill" in request.POST:
        return redirect(entry.bill)
    return redirect("ledger", business.slug)
