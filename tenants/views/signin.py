"""The owner's page on how members sign in."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from tenants import audit
from tenants.access import MemberRequest, requires
from tenants.forms import refusal_as_error, secret_for
from tenants.models import Ability, Member, SignInSettings
from tenants.single_sign_on import PROVIDER_ID, check_provider
from tenants.sockets import close_sockets


class SignInForm(forms.ModelForm[SignInSettings]):
    class Meta:
        model = SignInSettings
        fields = ["two_factor_required", "provider_name", "issuer", "client_id", "client_secret"]
        widgets = {"client_secret": forms.PasswordInput({"autocomplete": "new-password"})}

    def __init__(self, data: Any, *, owner: Member) -> None:
        super().__init__(data, instance=SignInSettings.current())
        self.owner = owner

    def clean_two_factor_required(self) -> bool:
        is_required: bool = self.cleaned_data["two_factor_required"]
        if is_required and not self.owner.authenticator_apps.exists():
            raise forms.ValidationError("Set it up for yourself first, on your account's page.")
        return is_required

    def clean_issuer(self) -> str:
        issuer: str = self.cleaned_data["issuer"].rstrip("/")
        if issuer and issuer != self.instance.issuer:
            with refusal_as_error():
                check_provider(issuer)
        return issuer

    def clean_client_secret(self) -> str:
        return secret_for(self, "client_secret", sent_to="issuer")

    def clean(self) -> None:
        for name in ("provider_name", "client_id", "client_secret"):
            if self.cleaned_data.get("issuer") and self.cleaned_data.get(name) == "":
                self.add_error(name, "A provider needs this.")


@requires(Ability.MANAGE)
def sign_in_settings(request: MemberRequest) -> HttpResponse:
    form = SignInForm(request.POST if request.method == "POST" else None, owner=request.member)
    if form.is_valid():
        _save(form, by=request.member)
        messages.success(request, "Saved.")
        return redirect("sign-in-settings")
    back_to = request.build_absolute_uri(reverse("openid_connect_callback", args=[PROVIDER_ID]))
    context = {"form": form, "back_to": back_to, "without": _without_two_factor()}
    return render(request, "tenants/sign_in_settings.html", context)


def _without_two_factor() -> list[Member]:
    members = Member.objects.filter(user__is_active=True, user__authenticator=None)
    return list(members.select_related("user").order_by("user__email"))


@transaction.atomic
def _save(form: SignInForm, *, by: Member) -> None:
    before = audit.values_of(SignInSettings.current())
    saved = form.save()
    audit.record("changed", saved, by=by, before=before, after=audit.values_of(saved))
    for member in _without_two_factor() if saved.two_factor_required else ():
        close_sockets(member)
