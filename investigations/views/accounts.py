from django.contrib import messages
from django.db.models import Count, OuterRef, Subquery
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from investigations import payments, statement_accounts
from investigations.models import BankLine, StatementAccount
from invoices.models import Account
from tenants.access import MemberRequest, requires
from tenants.forms import chosen
from tenants.models import Ability, Business
from tenants.pages import page_of


@requires(Ability.SEE_BOOKS)
def accounts(request: MemberRequest, business: Business) -> HttpResponse:
    latest = BankLine.objects.filter(statement_account=OuterRef("pk")).order_by("-date", "-pk")[:1]
    rows = StatementAccount.objects.annotate(
        latest_date=Subquery(latest.values("date")),
        latest_wording=Subquery(latest.values("description")),
    )
    page, known = page_of(request, rows), payments.paid_from(business)
    to_post = dict(
        payments.to_post(business).values_list("statement_account").annotate(Count("pk"))
    )
    context = {
        "business": business,
        "page": page,
        "rows": [(x, x.pk in known, known.get(x.pk), to_post.get(x.pk, 0)) for x in page],
        "banks": payments.bank_accounts(business),
    }
    return render(request, "investigations/accounts.html", context)


@require_POST
@requires(Ability.REVIEW)
def choose(request: MemberRequest, business: Business, pk: int) -> HttpResponse:
    found = get_object_or_404(StatementAccount, pk=pk)
    account = chosen(request, "account", Account)
    statement_accounts.choose(found, account, by=request.member)
    messages.success(request, f"Its payments will be posted from {account}.")
    return redirect("statement-accounts", business.slug)
