from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.helpers import AdminForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from unfold.admin import ModelAdmin

from autopilot.models import ApprovalLimit, PolicyVersion
from autopilot.policy import versions
from autopilot.policy.forms import SECTIONS, PolicyForm
from autopilot.policy.rules import Policy
from tenants.admin import AuditedAdmin
from tenants.models import Business
from tenants.refusals import Refusal


@admin.register(ApprovalLimit)
class ApprovalLimitAdmin(AuditedAdmin):
    list_display = ["member", "amount"]


@admin.register(PolicyVersion)
class PolicyAdmin(ModelAdmin):  # type: ignore[misc]
    """The list is the policy's history. Adding to it is how the policy changes."""

    list_display = ["pk", "applies_to", "author", "created_at", "reason", "difference", "revert"]
    list_display_links = None
    list_filter = ["business"]
    list_select_related = ["business", "author__user"]
    list_before_template = "autopilot/policy/choose.html"

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def applies_to(self, version: PolicyVersion) -> str:
        return str(version.business or "The whole firm")

    def difference(self, version: PolicyVersion) -> str:
        return format_html_join("", "<div>{}: {} → {}</div>", version.changes)

    def revert(self, version: PolicyVersion) -> str:
        address = reverse("admin:autopilot_policyversion_add", query={"revert": version.pk})
        return format_html('<a class="text-primary-600" href="{}">Revert</a>', address)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return super().changelist_view(request, {"businesses": Business.objects.all()})

    def add_view(self, request: Any, *args: Any, **kwargs: Any) -> HttpResponse:
        business, initial = _starting_point(request)
        inherited = versions.policy_for(None).policy if business else Policy.of({})
        form = PolicyForm(request.POST or None, initial=initial, inherited=inherited)
        preview = {}
        try:
            if form.is_valid() and request.POST.get("previewed") == form.fingerprint():
                return _save(request, business, form)
            if form.is_valid():
                replayed, moves = versions.moves(business, form.settings())
                preview = {"previewed": form.fingerprint(), "replayed": replayed, "moves": moves}
        except Refusal as refusal:
            form.add_error(None, str(refusal))
        fieldsets: Any = [(None, {"fields": ["reason"]})]
        fieldsets += [(title, {"fields": _in_pairs(names)}) for title, names in SECTIONS.items()]
        context = self.admin_site.each_context(request) | {
            "title": f"Policy for {business or 'the whole firm'}",
            "opts": self.opts,
            "business": business,
            "form": form,
            "adminform": AdminForm(form, fieldsets, {}, model_admin=self),  # type: ignore[arg-type]
        }
        return render(request, "autopilot/policy/change.html", context | preview)


def _starting_point(request: HttpRequest) -> tuple[Business | None, dict[str, Any]]:
    """The policy as it is, or with `revert`, with that version's changes undone."""
    reverted = request.GET.get("revert", "")
    if reverted.isdecimal():
        version = get_object_or_404(PolicyVersion, pk=reverted)
        business = version.business
        initial = versions.without(version) | {"reason": f"Revert {version}"}
    else:
        slug = request.GET.get("business")
        business, initial = get_object_or_404(Business, slug=slug) if slug else None, None
    current = versions.current_version(business)
    initial = initial or (current.settings if current else {})
    return business, initial | {"replaces": current and current.pk}


def _save(request: Any, business: Business | None, form: PolicyForm) -> HttpResponse:
    version = versions.change_policy(
        business=business,
        settings=form.settings(),
        replaces=form.cleaned_data["replaces"],
        reason=form.cleaned_data["reason"],
        by=request.member,
    )
    messages.success(request, f"Saved {version}. Waiting bills are being checked against it.")
    return redirect("admin:autopilot_policyversion_changelist")


def _in_pairs(names: list[str]) -> list[tuple[str, ...]]:
    return [tuple(names[start : start + 2]) for start in range(0, len(names), 2)]
