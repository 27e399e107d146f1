import csv

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from invoices.imports import verbs
from invoices.imports.forms import mapping_in
from invoices.imports.previews import preview
from invoices.models import Account, Import
from invoices.models.imports import import_kinds
from invoices.tables.kinds import Kind
from tenants.access import MemberRequest, requires
from tenants.models import Ability, Business
from tenants.pages import page_of
from tenants.refusals import Refusal


def kind_or_404(name: str) -> Kind:
    if name not in import_kinds():
        raise Http404(f"There is no such import. The kinds are: {', '.join(import_kinds())}.")
    return import_kinds()[name]


@requires(Ability.SEE_BOOKS)
def imports(request: MemberRequest, business: Business) -> HttpResponse:
    rows = Import.objects.select_related("business").order_by("-pk")
    context = {
        "business": business,
        "kinds": import_kinds(),
        "has_accounts": Account.objects.exists(),
        "page": page_of(request, rows),
    }
    return render(request, "invoices/imports.html", context)


@require_POST
@requires(Ability.REVIEW)
def upload(request: MemberRequest, business: Business, kind: str) -> HttpResponse:
    declared = kind_or_404(kind)
    if "file" not in request.FILES:
        raise Refusal("Choose a file to import.")
    file = request.FILES.getlist("file")[0]
    table = verbs.upload(
        business=business, kind=declared, file=file, by=request.member, preview=True
    )
    return redirect(table.get_absolute_url() + _in_setup(request))


@requires(Ability.SEE_BOOKS)
def detail(request: MemberRequest, business: Business, pk: int) -> HttpResponse:
    table = get_object_or_404(Import.objects.select_related("business"), pk=pk)
    shown = preview(table, request.GET) if table.can_confirm else None
    context = {"business": business, "import": table, "preview": shown, "setup": _in_setup(request)}
    return render(request, "invoices/import.html", context)


@require_POST
@requires(Ability.REVIEW)
def confirm(request: MemberRequest, business: Business, pk: int) -> HttpResponse:
    table = get_object_or_404(Import, pk=pk)
    verbs.confirm(import_id=table.pk, mapping=mapping_in(request.POST), by=request.member)
    return redirect(table.get_absolute_url() + _in_setup(request))


@require_POST
@requires(Ability.REVIEW)
def discard(request: MemberRequest, business: Business, pk: int) -> HttpResponse:
    verbs.discard(import_id=get_object_or_404(Import, pk=pk).pk)
    return redirect("setup" if _in_setup(request) else "imports", business.slug)


@requires(Ability.SEE_BOOKS)
def template(request: MemberRequest, business: Business, kind: str) -> HttpResponse:
    headings = kind_or_404(kind).template
    response = HttpResponse(content_type="text/csv; charset=utf-8")
    response["Content-Disposition"] = content_disposition_header(True, f"{kind}.csv") or ""
    csv.writer(response).writerow(headings)
    return response


def _in_setup(request: MemberRequest) -> str:
    """Carried from page to page, so that an import begun in onboarding leads back to it."""
    return "?setup" if "setup" in request.GET else ""
