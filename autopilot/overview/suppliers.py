from django.db.models import Count, Max, Q
from django.db.models.functions import Coalesce
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from autopilot.workbench.context import supplier_record
from invoices.models import Bill, Supplier
from tenants.access import MemberRequest, requires
from tenants.models import Ability, Business
from tenants.pages import page_of


@requires(Ability.SEE_BOOKS)
def suppliers(request: MemberRequest, business: Business) -> HttpResponse:
    wanted = request.GET.get("q", "").replace("\0", "")
    page = page_of(request, Supplier.objects.current().filter(name__icontains=wanted))
    shown = [each.pk for each in page]
    bills = Bill.objects.standing().filter(
        Q(supplier__in=shown) | Q(supplier__merged_into__in=shown)
    )
    totals = bills.values(whose=Coalesce("supplier__merged_into", "supplier"))
    billed = {row["whose"]: row for row in totals.annotate(bills=Count("pk"), last=Max("date"))}
    rows = [(each, billed.get(each.pk)) for each in page]
    context = {"business": business, "page": page, "rows": rows}
    return render(request, "autopilot/suppliers.html", context)


@requires(Ability.SEE_BOOKS)
def supplier(request: MemberRequest, business: Business, pk: int) -> HttpResponse:
    found = get_object_or_404(Supplier, pk=pk)
    if found.merged_into_id:
        return redirect("supplier", business.slug, found.merged_into_id)
    bills = Bill.objects.filter(Q(supplier=found) | Q(supplier__merged_into=found)).defer("as_read")
    page = page_of(request, bills.order_by("-date", "-pk"), size=25)
    currency = page[0].currency if page else business.currency
    context = {
        "business": business,
        "supplier": found,
        "page": page,
        "record": supplier_record(found, currency),
        "currency": currency,
    }
    return render(request, "autopilot/supplier.html", context)
