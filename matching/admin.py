from typing import Any

from django.contrib import admin
from django.db import transaction
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from invoices.bills import check_again
from invoices.models import Bill
from invoices.suppliers import family
from matching.models import Tolerance
from tenants.admin import AuditedAdmin
from tenants.businesses import take_turn
from tenants.models import AuditEvent, Business
from tenants.pages import page_of


@admin.register(Tolerance)
class ToleranceAdmin(AuditedAdmin):
    list_display = ["level", "price_percent", "price_amount", "quantity_percent", "needs_receipts"]
    list_filter = ["business"]
    list_select_related = ["business", "supplier"]
    fieldsets = [
        ("Applies to", {"fields": ["business", "supplier"]}),
        ("Prices", {"fields": ["price_percent", "price_amount", "charges_amount"]}),
        ("Quantities", {"fields": ["quantity_percent", "quantity_amount", "needs_receipts"]}),
        ("Bills with no order", {"fields": ["unusual_multiple"]}),
    ]

    @admin.display(description="Applies to")
    def level(self, row: Tolerance) -> str:
        return ", ".join(str(each) for each in (row.business, row.supplier) if each) or "The firm"

    def get_readonly_fields(self, request: HttpRequest, obj: Model | None = None) -> list[str]:
        return ["business", "supplier"] if obj else []

    def save_related(self, request: Any, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        _check_bills_again(form.instance)

    @transaction.atomic
    def delete_model(self, request: Any, obj: Any) -> None:
        super().delete_model(request, obj)
        _check_bills_again(obj)

    def history_view(self, request: HttpRequest, object_id: str, **kwargs: Any) -> HttpResponse:
        """The audit trail has the values before and after, which the admin's own log lacks."""
        row = self.get_object(request, object_id)
        events = AuditEvent.objects.filter(
            subject_type=Tolerance._meta.label_lower, subject_id=row and row.pk
        )
        context = {"tolerance": row, "page": page_of(request, events.order_by("-pk"))}
        return render(request, "matching/tolerance_history.html", context)


def _check_bills_again(row: Tolerance) -> None:
    businesses = [row.business] if row.business else list(Business.objects.order_by("pk"))
    for business in businesses:
        take_turn(business)  # Or a bill being decided now would keep the old tolerance.
    bills = Bill.objects.filter(business__in=businesses)
    check_again(bills.filter(supplier__in=family(row.supplier_id)) if row.supplier else bills)
