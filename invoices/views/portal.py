"""The client's own page."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from invoices import notes
from invoices.forms import AnswerForm
from invoices.models import Document, Question
from tenants.access import MemberRequest, requires
from tenants.models import Ability, Business
from tenants.pages import page_of
from tenants.refusals import Refusal


@requires(Ability.UPLOAD)
def portal(request: MemberRequest, business: Business) -> HttpResponse:
    documents = Document.objects.prefetch_related("bills").order_by("-pk")
    context = {
        "business": business,
        "questions": Question.objects.filter(closed_at=None),
        "page": page_of(request, documents, size=20),
    }
    return render(request, "invoices/portal.html", context)


@require_POST
@requires(Ability.UPLOAD)
def answer(request: MemberRequest, business: Business, pk: int) -> HttpResponse:
    question, form = get_object_or_404(Question, pk=pk), AnswerForm(request.POST, request.FILES)
    if not form.is_valid():
        raise Refusal("An answer can have 2,000 characters at most.")
    notes.answer(question_id=question.pk, **form.cleaned_data, by=request.member)
    messages.success(request, "Thank you. Your bookkeeper has your answer.")
    return redirect("portal", business.slug)
