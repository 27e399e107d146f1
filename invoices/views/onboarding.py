from itertools import count
from typing import Any

from babel.numbers import get_territory_currencies
from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import slugify
from django.views.decorators.http import require_POST

from invoices import onboarding
from invoices.charts.accounts import starting_accounts
from invoices.models import Account, Import, TaxCode
from invoices.tables.accounts import ACCOUNTS
from invoices.tables.history import HISTORY
from tenants.access import MemberRequest, requires
from tenants.models import Ability, Business
from tenants.places import currencies


class BusinessForm(forms.ModelForm[Business]):
    currency = forms.ChoiceField(
        choices=lambda: [("", "The country's own"), *currencies()],
        required=False,
        help_text="The one that its books are kept in.",
    )

    class Meta:
        model = Business
        fields = ["name", "country", "currency", "tax_registered", "tax_number"]
        labels = {"tax_number": "VAT, GST or tax number (optional)"}
        widgets = {"name": forms.TextInput({"autofocus": True})}

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if data.get("country") and not data.get("currency"):
            data["currency"] = get_territory_currencies(data["country"])[-1]
        self.instance.slug = _free_slug(data.get("name", ""))
        return data


def _free_slug(name: str) -> str:
    stem = slugify(name)[:40].strip("-") or "business"
    taken = set(Business.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
    slugs = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(slug for slug in slugs if slug not in taken)


@requires(Ability.MANAGE)
def new_business(request: MemberRequest) -> HttpResponse:
    latest = Business.objects.filter(is_sample=False).order_by("pk").last()
    form = BusinessForm(request.POST or None, initial={"country": latest and latest.country})
    if form.is_valid():
        business = onboarding.onboard(form.instance, by=request.member, starting_chart=False)
        return redirect("setup", business.slug)
    return render(request, "invoices/new_business.html", {"form": form})


@requires(Ability.REVIEW)
def setup(request: MemberRequest, business: Business) -> HttpResponse:
    """The step that the business has reached, so that the flow can be left and taken up again."""
    context: dict[str, Any] = {"business": business, "accounts": Account.objects.count()}
    if not context["accounts"]:
        starting = starting_accounts(business.country)
        context |= {"kind": ACCOUNTS, "starting": starting, "tax_codes": TaxCode.objects.all()}
        return render(request, "invoices/setup_chart.html", context)
    if Import.objects.filter(kind=HISTORY.name, state=Import.State.DONE).exists():
        return redirect(business)
    return render(request, "invoices/setup_history.html", context | {"kind": HISTORY})


@require_POST
@requires(Ability.REVIEW)
def use_starting_chart(request: MemberRequest, business: Business) -> HttpResponse:
    onboarding.add_starting_chart(business, by=request.member)
    return redirect("setup", business.slug)
