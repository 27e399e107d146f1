from invoices.models import Document
from tenants.jobs import Queue, job


@job(Queue.READ)
def read_document(document_id: int) -> None:
    from invoices.intake.reading import read_stored

    for document in Document.objects.filter(pk=document_id, state=Document.State.RECEIVED):
        read_stored(document)


@read_document.on_give_up
def leave_unread(document_id: int) -> None:
    from invoices.intake.reading import fail

    reason = "Reading this file failed several times. Save it again as a PDF, and upload that."
    fail(Document.objects.get(pk=document_id), reason)


@job(Queue.DECIDE)
def run_import(import_id: int) -> None:
    from invoices.imports import verbs

    verbs.run(import_id)


@run_import.on_give_up
def abandon_import(import_id: int) -> None:
    from invoices.imports import verbs

    verbs.give_up(import_id)
