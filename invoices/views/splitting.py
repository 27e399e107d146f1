from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from invoices.intake import splitting
from invoices.models import Bill, Document
from tenants.access import MemberRequest, requires
from tenants.models import Ability, Business
from tenants.refusals import Refusal

MOST_CHOICES = 200


class MergeForm(forms.Form):
    other: "forms.ModelChoiceField[Document]" = forms.ModelChoiceField(
        None, label="Add the pages of"
    )

    def __init__(self, *args: Any, document: Document) -> None:
        super().__init__(*args)
        waiting = Document.objects.filter(bills__state__in=Bill.UNSETTLED, pages__number=1)
        newest = waiting.exclude(pk=document.pk).distinct().order_by("-pk")
        field: Any = self.fields["other"]
        field.queryset = newest if self.is_bound else newest[:MOST_CHOICES]
        field.label_from_instance = lambda each: f"{each}, {each.created_at:%d %b %H:%M}"


@requires(Ability.REVIEW)
def split(request: MemberRequest, business: Business, pk: int) -> HttpResponse:
    document = get_object_or_404(Document, pk=pk)
    pages = list(document.pages.defer("words"))
    if request.method == "POST":
        starts = [
            page.number for page in pages if str(page.number) in request.POST.getlist("start")
        ]
        splitting.resplit(document_id=pk, starts=starts, by=request.member)
        messages.success(request, f"{document} is being read again.")
        return redirect(business)
    bills = splitting.current_bills(document)
    starting = {min(splitting.pages_of(bill), default=0): bill for bill in bills}
    context = {
        "business": business,
        "document": document,
        "pages": [(page, starting.get(page.number)) for page in pages],
        "form": MergeForm(document=document),
    }
    return render(request, "invoices/split.html", context)


@require_POST
@requires(Ability.REVIEW)
def merge(request: MemberRequest, business: Business, pk: int) -> HttpResponse:
    form = MergeForm(request.POST, document=get_object_or_404(Document, pk=pk))
    if not form.is_valid():
        raise Refusal("Choose a document whose bill is still waiting.")
    splitting.merge(first_id=pk, second_id=form.cleaned_data["other"].pk, by=request.member)
    messages.success(request, "The two documents are being read as one bill.")
    return redirect(business)
