from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from tenants.access import MemberRequest, requires
from tenants.forms import TokenForm
from tenants.models import Ability
from tenants.tokens import issue_token, revoke_token


@never_cache
@requires(Ability.SEE_DOCUMENTS)
def account(request: MemberRequest) -> HttpResponse:
    form, token = TokenForm(request.POST or None), None
    if form.is_valid():
        form, token = TokenForm(), issue_token(request.member, name=form.cleaned_data["name"])
    return render(request, "tenants/account.html", {"form": form, "new_token": token})


@require_POST
@requires(Ability.SEE_DOCUMENTS)
def revoke(request: MemberRequest, pk: int) -> HttpResponse:
    revoke_token(get_object_or_404(request.member.tokens, pk=pk), by=request.member)
    return redirect("account")


@require_POST
@requires(Ability.SEE_DOCUMENTS)
def switch_digest(request: MemberRequest) -> HttpResponse:
    request.member.wants_digest = not request.member.wants_digest
    request.member.save(update_fields=["wants_digest"])
    return redirect("account")
