from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from tenants.access import MemberRequest, requires
from tenants.businesses import erase_business, require_name
from tenants.exporting import export_business
from tenants.forms import EraseForm
from tenants.models import Ability, Business
from tenants.refusals import Refusal


@requires(Ability.MANAGE)
def export(request: MemberRequest, business: Business) -> HttpResponseBase:
    if request.method == "POST":
        return export_business(business, by=request.member)
    return render(request, "tenants/export.html", {"business": business})


@requires(Ability.MANAGE)
def erase(request: MemberRequest, business: Business) -> HttpResponse:
    form = EraseForm(request.POST or None)
    if form.is_valid():
        try:
            require_name(business, form.cleaned_data["name"])
        except Refusal as refusal:
            form.add_error("name", str(refusal))
        else:
            erase_business(business, by=request.member)
            messages.success(request, f"Erased {business}.")
            return redirect("businesses")
    return render(request, "tenants/erase.html", {"form": form, "business": business})


@require_POST
@requires(Ability.MANAGE)
@transaction.atomic
def remove_samples(request: MemberRequest) -> HttpResponse:
    for business in Business.objects.filter(is_sample=True):
        erase_business(business, by=request.member)
    messages.success(request, "Removed the sample businesses.")
    return redirect("businesses")
