from collections import Counter

from django.core.paginator import Paginator
from django.db.models import Count, Max, Min
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from investigations import supplier_statements
from investigations.models import SupplierStatement
from investigations.statements.supplier import SUPPLIER_STATEMENT
from invoices.models import Supplier
from tenants.access import MemberRequest, requires
from tenants.forms import chosen
from tenants.models import Ability, Business
from tenants.pages import page_of


@requires(Ability.SEE_BOOKS)
def statements(request: MemberRequest, business: Business) -> HttpResponse:
    rows = SupplierStatement.objects.select_related("supplier", "business").annotate(
        lines=Count("entries"), first=Min("entries__date"), last=Max("entries__date")
    )
    page = page_of(request, rows.order_by("-pk"))
    context = {"business": business, "kind": SUPPLIER_STATEMENT, "page": page}
    return render(request, "investigations/statements.html", context)


@requires(Ability.SEE_BOOKS)
def statement(request: MemberRequest, business: Business, pk: int) -> HttpResponse:
    found = get_object_or_404(SupplierStatement, pk=pk)
    pairs = supplier_statements.comparison(found)
    context = {
        "business": business,
        "statement": found,
        "page": Paginator(pairs, 200).get_page(request.GET.get("page")),
        "counts": Counter(each.status for each in pairs).most_common(),
        "suppliers": Supplier.objects.current(),
    }
    return render(request, "investigations/statement.html", context)


@require_POST
@requires(Ability.REVIEW)
def assign(request: MemberRequest, business: Business, pk: int) -> HttpResponse:
    found = get_object_or_404(SupplierStatement, pk=pk)
    supplier = chosen(request, "supplier", Supplier)
    supplier_statements.assign(statement=found, supplier=supplier, by=request.member)
    return redirect(found)
