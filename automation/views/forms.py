from typing import Any
from urllib.parse import urlsplit

from django import forms

from automation.browser.plans.language import Plan
from automation.models import Connection, Purpose
from invoices.models import Account


class OdooForm(forms.Form):
    address = forms.URLField(
        max_length=200,
        assume_scheme="https",
        widget=forms.TextInput({"placeholder": "https://example.odoo.com", "autofocus": True}),
    )
    database = forms.CharField(
        max_length=100, required=False, help_text="On odoo.com, this can be left empty."
    )
    login = forms.CharField(
        max_length=200, required=False, help_text="The key's user. Only Odoo 17 and 18 need it."
    )
    secret: forms.CharField = forms.RegexField(
        r"^[!-~]+$",
        label="API key",
        strip=True,
        widget=forms.PasswordInput({"autocomplete": "off"}),
        help_text="Make one in Odoo under My Preferences, Security.",
    )

    def clean_address(self) -> str:
        """People paste whichever of Odoo's pages they have open."""
        parts = urlsplit(self.cleaned_data["address"])
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"

    def clean_database(self) -> str:
        host = urlsplit(self.cleaned_data.get("address", "")).hostname or ""
        hosted = host.removesuffix(".odoo.com") if host.endswith(".odoo.com") else ""
        name: str = self.cleaned_data["database"] or hosted
        if not name or not name.isascii():
            raise forms.ValidationError("Give the name of the database.")
        return name


class PasswordForm(OdooForm):
    login = forms.CharField(label="Email or login", max_length=200)
    secret = forms.CharField(
        label="Password",
        strip=False,
        max_length=500,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )

    def __init__(self, data: Any, plan: Plan, **options: Any) -> None:
        super().__init__(data, **options)
        if not plan.sign_in.needs_database:
            del self.fields["database"]


class SettingsForm(forms.Form):
    as_drafts = forms.BooleanField(
        label="Publish bills as drafts", required=False, help_text="Paid items are always posted."
    )

    order_sheet = forms.URLField(
        label="Spreadsheet of orders",
        max_length=500,
        required=False,
        assume_scheme="https",
        help_text="Its address, if orders are kept in one that is published on the web.",
    )

    def __init__(self, data: Any, connection: Connection) -> None:
        chosen = {"as_drafts": connection.as_drafts, "order_sheet": connection.order_sheet}
        super().__init__(data, initial=connection.accounts | chosen)
        if not connection.ledger.plan:
            del self.fields["order_sheet"]
        if not connection.ledger.has_drafts:
            del self.fields["as_drafts"]
        accounts = Account.objects.filter(archived=False)
        banks, others = (
            accounts.filter(kind=Account.Kind.BANK),
            accounts.exclude(kind=Account.Kind.BANK),
        )
        for purpose in Purpose:
            among = banks if purpose.is_paid_from else others
            self.fields[purpose.value] = forms.ModelChoiceField(
                among, label=purpose.label, required=False, empty_label="Not chosen"
            )
