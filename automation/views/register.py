from django.contrib import messages
from django.db.models import Count
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from automation.exports import batches
from automation.models import ExportBatch, OutboxEntry
from tenants.access import MemberRequest, requires
from tenants.models import Ability, Business
from tenants.pages import page_of


@requires(Ability.SEE_BOOKS)
def register(request: MemberRequest, business: Business) -> HttpResponse:
    entries = OutboxEntry.objects.in_register().select_related("batch").order_by("-pk")
    exports = ExportBatch.objects.select_related("exported_by__user").annotate(
        bills=Count("entries")
    )
    context = {
        "business": business,
        "page": page_of(request, entries.for_bills()),
        "payments": page_of(request, entries.for_payments(), parameter="payments", size=10),
        "unexported": OutboxEntry.objects.unexported().count(),
        "batches": page_of(request, exports.order_by("-number"), parameter="exports", size=5),
    }
    return render(request, "automation/register.html", context)


@require_POST
@requires(Ability.REVIEW)
def export(request: MemberRequest, business: Business) -> HttpResponse:
    batch = batches.export(business=business, by=request.member)
    messages.success(request, f"Batch {batch.number} is ready. Download it in the form you need.")
    return redirect("register", business.slug)


@requires(Ability.SEE_BOOKS)
def download(request: MemberRequest, business: Business, number: int, form: str) -> FileResponse:
    return batches.download(get_object_or_404(ExportBatch, number=number), batches.Format(form))
