"""The operator's admin. It lists firms, and shows nothing of their books."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django_tenants.utils import schema_context
from unfold.admin import ModelAdmin, TabularInline
from unfold.sites import UnfoldAdminSite

from tenants.firms.current import absolute_url
from tenants.firms.founding import check_firm, create_firm
from tenants.firms.models import Domain, Firm
from tenants.signin import sign_in_path
from tenants.users.models import User

operator_site = UnfoldAdminSite(name="operator")


class NewFirmForm(forms.Form):
    name = forms.CharField(max_length=200)
    slug = forms.CharField(label="Short name", help_text="Small letters, digits and hyphens.")
    host = forms.CharField(help_text="Where its members sign in, such as north.example.com.")
    owner_email = forms.EmailField(label="Owner's email")

    def clean(self) -> None:
        if not self.errors:
            check_firm(slug=self.cleaned_data["slug"], hosts=[self.cleaned_data["host"]])


class DomainInline(TabularInline):  # type: ignore[misc]
    model = Domain
    extra = 0
    min_num = 1


@admin.register(Firm, site=operator_site)
class FirmAdmin(ModelAdmin):  # type: ignore[misc]
    list_display = ["name", "schema_name", "created_at"]
    readonly_fields = ["schema_name"]
    ordering = ["name"]
    search_fields = ["name"]
    inlines = [DomainInline]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        firms: QuerySet[Any] = super().get_queryset(request).exclude(schema_name="public")
        return firms

    def has_delete_permission(self, request: HttpRequest, obj: Firm | None = None) -> bool:
        return False

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        # The usual view runs in a transaction, in which a schema's migrations cannot.
        form = NewFirmForm(request.POST or None)
        if not form.is_valid():
            return render(request, "tenants/new_firm.html", {"form": form})
        details = form.cleaned_data
        firm = create_firm(hosts=[details.pop("host")], **details)
        with schema_context(firm.schema_name):
            link = absolute_url(sign_in_path(User.objects.get()))
        messages.success(request, f"Added {firm}. Give its owner this one-time link: {link}")
        return redirect("operator:firms_firm_changelist")
