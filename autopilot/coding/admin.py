from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest

from autopilot.models import CodingRule
from tenants.admin import AuditedAdmin


class CodingRuleForm(forms.ModelForm[CodingRule]):
    def clean_tracking(self) -> Any:
        options = self.cleaned_data["tracking"]
        business = self.cleaned_data.get("business")
        own = business.pk if business else self.instance.business_id
        if any(each.business_id != own for each in options):
            raise forms.ValidationError("Choose only this business's tracking.")
        if len({each.category for each in options}) < len(options):
            raise forms.ValidationError("Choose one option at most in each category.")
        return options


@admin.register(CodingRule)
class CodingRuleAdmin(AuditedAdmin):
    form = CodingRuleForm
    fields = ["business", "supplier", "phrase", "account", "tax_code", "tracking"]
    list_display = ["__str__", "business"]
    list_filter = ["business"]
    list_select_related = ["business", "supplier", "account"]

    def get_form(self, request: HttpRequest, obj: Any = None, **kwargs: Any) -> Any:
        """Opened from a business's page, it offers that one's records alone."""
        form = super().get_form(request, obj, **kwargs)
        if obj is None and (business := request.GET.get("business", "")).isdecimal():
            for name in ("supplier", "account", "tax_code", "tracking"):
                field = form.base_fields[name]
                field.queryset = field.queryset.filter(business=business)
                field.label_from_instance = str
        return form
