from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST

from invoices.intake.email import address_of
from invoices.intake.receiving import receive
from invoices.models import Document, DocumentPage, Mailbox
from tenants.access import MemberRequest, requires
from tenants.models import Ability, Business
from tenants.pages import page_of


@requires(Ability.SEE_DOCUMENTS)
def documents(request: MemberRequest, business: Business) -> HttpResponse:
    rows = Document.objects.select_related("parent").prefetch_related("bills").order_by("-pk")
    mailbox = Mailbox.objects.first() if request.member.may(Ability.UPLOAD) else None
    context = {
        "business": business,
        "page": page_of(request, rows),
        "address": mailbox and address_of(business, mailbox),
    }
    return render(request, "invoices/documents.html", context)


@require_POST
@requires(Ability.UPLOAD)
def upload(request: MemberRequest, business: Business) -> HttpResponse:
    for file in request.FILES.getlist("file"):
        receive(business=business, file=file, by=request.member)
    return redirect(business) if request.accepts("text/html") else HttpResponse(status=204)


@requires(Ability.SEE_DOCUMENTS)
def original(request: MemberRequest, business: Business, pk: int) -> FileResponse:
    return download(get_object_or_404(Document, pk=pk))


def download(document: Document) -> FileResponse:
    """Always as a download of unknown type, so that nothing in the file can run as our page."""
    if not document.original:
        raise Http404
    return FileResponse(
        document.original.open(),
        as_attachment=True,
        filename=" ".join(document.name.split()),
        content_type="application/octet-stream",
    )


@requires(Ability.SEE_DOCUMENTS)
@cache_control(private=True, max_age=3600)
def picture(request: MemberRequest, business: Business, pk: int, number: int) -> FileResponse:
    page = get_object_or_404(DocumentPage.objects.defer("words"), document=pk, number=number)
    return FileResponse(page.picture.open(), content_type="image/jpeg")
