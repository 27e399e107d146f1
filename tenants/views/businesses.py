from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from tenants.access import MemberRequest, requires
from tenants.businesses import erase_business
from tenants.forms import EraseForm
from tenants.models import Ability, Business


@requires(Ability.MANAGE)
def erase(request: MemberRequest, business: Business) -> HttpResponse:
    form = EraseForm(request.POST or None)
    if form.is_valid():
        if form.cleaned_data["name"].casefold() == business.name.casefold():
            erase_business(business, by=request.member)
            messages.success(request, f"Erased {business}.")
            return redirect("businesses")
        form.add_error("name", f"That is not “{business}”. Nothing was erased.")
    return render(request, "tenants/erase.html", {"form": form, "business": business})


@require_POST
@requires(Ability.MANAGE)
@transaction.atomic
def remove_samples(request: MemberRequest) -> HttpResponse:
    for business in Business.objects.filter(is_sample=True):
        erase_business(business, by=request.member)
    messages.success(request, "Removed the sample businesses.")
    return redirect("businesses")
