"""Reading a stored document into bills. Only workers import this."""

from django.core.files.base import ContentFile
from django.db import transaction

from invoices.bills import add_bill
from invoices.models import Document, DocumentPage
from invoices.reading.pictures import page_pictures
from invoices.reading.reader import read
from invoices.reading.values import Contents, Recipient, Unreadable
from tenants import audit, live


def read_stored(document: Document) -> None:
    business = document.business
    recipient = Recipient(
        business.name, business.country, business.currency, business.tax_number or None
    )
    with document.original.open() as original:
        data = original.read()
    try:
        contents = read(data, recipient)
        pages = _pages(document, contents, data)
    except Unreadable as unreadable:
        fail(document, str(unreadable))
        return
    with transaction.atomic():
        if _finish(document, state=Document.State.READ, media_type=contents.media_type):
            DocumentPage.objects.bulk_create(pages)
            for reading in contents.readings:
                audit.record("read", add_bill(document=document, reading=reading), by=None)


@transaction.atomic
def fail(document: Document, reason: str) -> None:
    if _finish(document, state=Document.State.FAILED, reason=reason):
        audit.record("could not read", document, by=None, note=reason)


def _finish(document: Document, **outcome: str) -> bool:
    """False if another run got there first."""
    live.announce("documents", document.business_id)
    unread = Document.objects.filter(pk=document.pk, state=Document.State.RECEIVED)
    return bool(unread.update(**outcome))


def _pages(document: Document, contents: Contents, data: bytes) -> list[DocumentPage]:
    rows = []
    for page, picture in zip(contents.pages, page_pictures(data, contents.pages), strict=True):
        row = DocumentPage(
            business=document.business,
            document=document,
            number=page.number,
            width=page.width,
            height=page.height,
            source=page.source,
            words=page.words,
        )
        row.picture.save("page.jpg", ContentFile(picture), save=False)
        rows.append(row)
    return rows
