from invoices import topics
from invoices.models import Bill, Document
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


@job(Queue.READ)
def merge_documents(document_id: int, source_ids: list[int]) -> None:
    from invoices.intake.reading import read_merged

    for document in Document.objects.filter(pk=document_id, state=Document.State.RECEIVED):
        read_merged(document, [Document.objects.get(pk=pk) for pk in source_ids])


@merge_documents.on_give_up
def leave_unmerged(document_id: int, source_ids: list[int]) -> None:
    leave_unread(document_id)


@topics.bill_edited.subscribe
@topics.bill_corrected.subscribe
@job(Queue.READ)
def learn_from_edit(bill_id: int) -> None:
    from invoices.intake.lessons import teach_from

    teach_from(Bill.objects.get(pk=bill_id))


@learn_from_edit.on_give_up
def leave_untaught(bill_id: int) -> None:
    """The correction itself stands."""
