from django import forms

from tenants.models import Business, Role

ROLES = [
    (Role.REVIEWER, "Reviewer: checks and approves bills"),
    (Role.CLIENT, "Client: uploads and answers questions for one business"),
    (Role.AUDITOR, "Auditor: reads only"),
    (Role.OWNER, "Owner: does everything, for every business"),
]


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
