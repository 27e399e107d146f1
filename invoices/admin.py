from typing import Any

from django.contrib import admin
from django.db import transaction
from django.http import HttpRequest

from invoices.bills import check_again
from invoices.models import Account, Bill, ExchangeRate, LockDate, TaxCode, TrackingOption
from tenants.admin import AuditedAdmin
from tenants.businesses import take_turn


class ArchivedAdmin(AuditedAdmin):
    """Past bills name these, so they are archived and never deleted."""

    list_filter = ["business", "archived"]
    list_select_related = ["business"]

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(Account)
class AccountAdmin(ArchivedAdmin):
    list_display = ["name", "code", "kind", "business", "archived"]
    search_fields = ["code", "name"]


@admin.register(TaxCode)
class TaxCodeAdmin(ArchivedAdmin):
    list_display = ["name", "code", "rate", "reverse_charge", "business", "archived"]
    search_fields = ["code", "name"]


@admin.register(TrackingOption)
class TrackingOptionAdmin(ArchivedAdmin):
    list_display = ["name", "category", "business", "archived"]
    search_fields = ["category", "name"]


@admin.register(LockDate)
class LockDateAdmin(AuditedAdmin):
    list_display = ["business", "date"]
    list_select_related = ["business"]

    def save_model(self, request: Any, obj: Any, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        check_again(Bill.objects.filter(business=obj.business))

    @transaction.atomic
    def delete_model(self, request: Any, obj: Any) -> None:
        super().delete_model(request, obj)
        check_again(Bill.objects.filter(business=obj.business))


@admin.register(ExchangeRate)
class ExchangeRateAdmin(AuditedAdmin):
    list_display = ["currency", "date", "rate", "source", "business"]
    list_filter = ["business"]
    list_select_related = ["business"]

    def save_model(self, request: Any, obj: Any, form: Any, change: bool) -> None:
        take_turn(obj.business)
        super().save_model(request, obj, form, change)
        check_again(Bill.objects.filter(business=obj.business, currency=obj.currency))
