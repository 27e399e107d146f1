"""What a reviewer does about a supplier's identity, from the supplier's page."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from invoices import suppliers
from invoices.models import Alias, Supplier
from matching import bank_details, identity
from matching.models import BankAccount
from tenants.access import MemberRequest, requires
from tenants.models import Ability, Business
from tenants.refusals import Refusal


@require_POST
@requires(Ability.REVIEW)
def merge(request: MemberRequest, business: Business, pk: int) -> HttpResponse:
    supplier, name = get_object_or_404(Supplier, pk=pk), request.POST.get("into", "")
    into = Supplier.objects.current().filter(name=name.replace("\0", "")).first()
    if into is None:
        raise Refusal("Choose the other supplier from the list.")
    bank_details.merge_suppliers(supplier, into=into, by=request.member)
    messages.success(request, f"{supplier} is now part of {into}.")
    return redirect("supplier", business.slug, into.pk)


@require_POST
@requires(Ability.REVIEW)
def unmerge(request: MemberRequest, business: Business, pk: int) -> HttpResponse:
    suppliers.unmerge(get_object_or_404(Supplier, pk=pk), by=request.member)
    return redirect("supplier", business.slug, pk)


@require_POST
@requires(Ability.REVIEW)
def forget_alias(request: MemberRequest, business: Business, pk: int) -> HttpResponse:
    alias = get_object_or_404(Alias, pk=pk)
    identity.forget(alias, by=request.member)
    return redirect("supplier", business.slug, alias.supplier_id)


@require_POST
@requires(Ability.REVIEW)
def retire_bank_account(request: MemberRequest, business: Business, pk: int) -> HttpResponse:
    account = get_object_or_404(BankAccount, pk=pk)
    bank_details.retire(account, by=request.member)
    return redirect("supplier", business.slug, account.supplier_id)
