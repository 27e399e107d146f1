from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from invoices.models import Account, ExchangeRate, LockDate, TaxCode, TrackingOption
from tenants.admin import AuditedAdmin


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


@admin.register(ExchangeRate)
class ExchangeRateAdmin(AuditedAdmin):
    list_display = ["currency", "date", "rate", "source", "business"]
    list_filter = ["business"]
    list_select_related = ["business"]
