"""The owner's admin."""

from typing import Any

from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount, SocialApp, SocialToken
from django import forms
from django.contrib import admin
from django.contrib.auth.models import Group
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django_dramatiq.models import Task
from unfold.admin import ModelAdmin
from unfold.widgets import UnfoldAdminPasswordWidget

from tenants import audit
from tenants.addresses import check_url
from tenants.firms.admin import operator_site
from tenants.firms.current import in_public
from tenants.forms import refusal_as_error, secret_for
from tenants.language_model import spent_this_month
from tenants.models import Business, BusinessRecord, ModelEndpoint
from tenants.secrets import EncryptedTextField

admin.site.unregister([Group, Task])
admin.site.unregister([Authenticator, EmailAddress, SocialAccount, SocialApp, SocialToken])


def navigation(request: HttpRequest) -> list[dict[str, Any]]:
    """Unfold's sidebar, made from whatever is registered."""
    site = operator_site if in_public() else admin.site
    return [
        {
            "title": app["name"],
            "items": [{"title": each["name"], "link": each["admin_url"]} for each in app["models"]],
        }
        for app in site.get_app_list(request)
    ]


def admin_login(request: HttpRequest) -> HttpResponse:
    """The admin has no sign-in form of its own, which would get round allauth's rate limits."""
    if in_public():
        raise PermissionDenied("The operator signs in by a link: ledgerlane firm link --operator")
    if request.user.is_authenticated:
        raise PermissionDenied("Only an owner can change the firm's settings.")
    return redirect_to_login(request.GET.get("next", reverse("admin:index")))


class AuditedAdmin(ModelAdmin):  # type: ignore[misc]
    """Writes every change to the audit trail. A row's business is fixed once it is saved."""

    def get_readonly_fields(self, request: HttpRequest, obj: Model | None = None) -> list[str]:
        fixed = ["business"] if hasattr(obj, "business") else []
        return [*super().get_readonly_fields(request, obj), *fixed]

    def get_form(self, request: HttpRequest, obj: Any = None, **kwargs: Any) -> Any:
        """Offers only the row's own business's records, or says whose each one is."""
        form = super().get_form(request, obj, **kwargs)
        for field in form.base_fields.values():
            choices = getattr(field, "queryset", None)
            if choices is None or not issubclass(choices.model, BusinessRecord):
                continue
            if business := getattr(obj, "business", None):
                field.queryset = choices.filter(business=business)
            else:
                field.queryset = choices.select_related("business")
                field.label_from_instance = lambda record: f"{record} ({record.business})"
        return form

    def save_model(self, request: Any, obj: Any, form: Any, change: bool) -> None:
        form.before = audit.values_of(self.get_queryset(request).get(pk=obj.pk)) if change else {}
        super().save_model(request, obj, form, change)

    def save_related(self, request: Any, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        action = f"{'changed' if change else 'added'} {self.opts.verbose_name}"
        after = audit.values_of(form.instance)
        audit.record(action, form.instance, by=request.member, before=form.before, after=after)

    def delete_model(self, request: Any, obj: Model) -> None:
        action = f"deleted {self.opts.verbose_name}"
        audit.record(action, obj, by=request.member, before=audit.values_of(obj))
        super().delete_model(request, obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        for obj in queryset:
            self.delete_model(request, obj)


@admin.register(Business)
class BusinessAdmin(AuditedAdmin):
    """Onboarding adds a business, and its own page erases it."""

    list_display = ["name", "country", "currency", "tax_registered", "is_sample"]
    readonly_fields = ["country", "currency"]
    search_fields = ["name"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Business | None = None) -> bool:
        return False


class ModelEndpointForm(forms.ModelForm[ModelEndpoint]):
    def clean_url(self) -> str:
        url: str = self.cleaned_data["url"]
        with refusal_as_error():
            check_url(url)
        return url

    def clean_key(self) -> str:
        return secret_for(self, "key", sent_to="url")


@admin.register(ModelEndpoint)
class ModelEndpointAdmin(AuditedAdmin):
    form = ModelEndpointForm
    formfield_overrides = {EncryptedTextField: {"widget": UnfoldAdminPasswordWidget}}
    list_display = ["model", "url", "monthly_cap", "spent"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return super().has_add_permission(request) and not ModelEndpoint.objects.exists()

    @admin.display(description="Spent this month")
    def spent(self, endpoint: ModelEndpoint) -> str:
        return f"{spent_this_month():.2f}"
