"""The verbs for notes, and for questions to the client."""

from typing import Any

from django.core.files import File
from django.db import transaction
from django.utils import timezone

from invoices import topics
from invoices.intake.receiving import receive
from invoices.models import Bill, Note, Question
from invoices.models.notes import about
from tenants import audit, live
from tenants.models import Business, BusinessRecord, Member
from tenants.refusals import Conflict, Refusal


@transaction.atomic
def write_note(*, on: BusinessRecord, text: str, by: Member) -> Note:
    if isinstance(on, Bill):
        topics.bill_noted.post(on.business, on.pk)
    live.announce("notes", on.business_id)
    note = Note.objects.create(business_id=on.business_id, author=by, text=text, **about(on))
    topics.note_written.post(on.business, note.pk)
    return note


@transaction.atomic
def ask_client(
    *, on: BusinessRecord | Business, text: str, wants_document: bool = False, by: Member
) -> Question:
    business = on if isinstance(on, Business) else on.business
    question = Question.objects.create(
        business=business,
        topic=str(on),
        text=text,
        wants_document=wants_document,
        asked_by=by,
        **about(on),
    )
    audit.record("asked the client about", question, by=by, note=text)
    live.announce("notes", business.pk)
    return question


@transaction.atomic
def answer(*, question_id: int, text: str, file: File[Any] | None, by: Member) -> Question:
    question = Question.objects.select_for_update().get(pk=question_id)
    if question.closed_at:
        raise Conflict("This question has already been answered.")
    if not text and file is None:
        raise Refusal("Write an answer, or attach the document.")
    if file is not None:
        question.document = receive(business=question.business, file=file, by=by)
    question.answer, question.answered_by = text, by
    question.save()
    close(question, by=by)
    topics.question_answered.post(question.business, question.pk)
    return question


@transaction.atomic
def close(question: Question, *, by: Member | None) -> None:
    """Takes it off the client's list, whether it was answered or is no longer needed."""
    if not Question.objects.filter(pk=question.pk, closed_at=None).update(closed_at=timezone.now()):
        return
    action = "answered the question about" if question.answered_by else "closed the question about"
    audit.record(action, question, by=by, note=question.answer)
    live.announce("notes", question.business_id)
