from django.apps import apps
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from invoices import notes
from invoices.forms import NoteForm
from invoices.models import Question
from tenants.access import MemberRequest, requires
from tenants.models import Ability, Business, BusinessRecord
from tenants.refusals import Refusal


@require_POST
@requires(Ability.REVIEW)
def write(request: MemberRequest, business: Business, label: str, pk: int) -> HttpResponse:
    """A note on any of the business's records, or a question about it for the client."""
    records = {each._meta.label_lower: each for each in apps.get_models()}
    model = records.get(label)
    if model is None or not issubclass(model, BusinessRecord):
        raise Http404
    subject, form = get_object_or_404(model, pk=pk), NoteForm(request.POST)
    if not form.is_valid():
        raise Refusal("Write something, in 2,000 characters at most.")
    text, kind = form.cleaned_data["text"], form.cleaned_data["kind"]
    if kind == "note":
        notes.write_note(on=subject, text=text, by=request.member)
    else:
        notes.ask_client(on=subject, text=text, wants_document=kind == "request", by=request.member)
    return render(request, "cotton/notes.html", {"on": subject})


@require_POST
@requires(Ability.REVIEW)
def withdraw_question(request: MemberRequest, business: Business, pk: int) -> HttpResponse:
    notes.close(get_object_or_404(Question, pk=pk), by=request.member)
    return HttpResponse()
