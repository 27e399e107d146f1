from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from django import forms
from django.db.models import Model
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from tenants.models import Business, Role
from tenants.refusals import Refusal

M = TypeVar("M", bound=Model)
ROLES = [
    (Role.REVIEWER, "Reviewer: checks and approves bills"),
    (Role.CLIENT, "Client: uploads and answers questions for one business"),
    (Role.AUDITOR, "Auditor: reads only"),
    (Role.OWNER, "Owner: does everything, for every business"),
]


@contextmanager
def refusal_as_error() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise forms.ValidationError(str(refusal)) from refusal


def chosen(request: HttpRequest, name: str, model: type[M]) -> M:
    """The record that a form's one list names."""
    pk = request.POST.get(name, "")
    if not pk.isdecimal():
        raise Refusal(f"Choose the {name}.")
    return get_object_or_404(model, pk=pk)


def secret_for(form: "forms.ModelForm[Any]", name: str, *, sent_to: str) -> str:
    """A secret that is left empty keeps the stored one, unless that would go to a new address."""
    same_place = form.cleaned_data.get(sent_to) == getattr(form.instance, sent_to)
    return str(form.cleaned_data.get(name) or (getattr(form.instance, name) if same_place else ""))


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(choices=ROLES, coerce=Role)
    businesses = forms.ModelMultipleChoiceField(
        Business.objects.all(),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="An owner sees every business. Anyone else sees only these.",
    )


class InvitationForm(RoleForm):
    email = forms.EmailField(max_length=254)
    name = forms.CharField(max_length=200, required=False)

    field_order = ["email", "name"]


class AccessForm(RoleForm):
    active = forms.BooleanField(
        required=False, help_text="Clear this to end their sign-ins and API tokens at once."
    )


class TokenForm(forms.Form):
    name = forms.CharField(max_length=100, help_text="What will use it.")


class EraseForm(forms.Form):
    name = forms.CharField(label="Type the business's name to confirm")
