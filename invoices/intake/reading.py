"""Reading a stored document into bills, or into the documents that it holds."""

from collections.abc import Sequence
from datetime import timedelta
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.files import File
from django.core.files.base import ContentFile
from django.db import transaction

from invoices.bills import add_bill
from invoices.intake.lessons import lessons_of
from invoices.intake.receiving import receive, store_original
from invoices.intake.splitting import current_bills, pages_of
from invoices.models import Bill, Document, DocumentPage
from invoices.reading.formats import Format, format_of
from invoices.reading.isolation import isolated
from invoices.reading.joining import joined
from invoices.reading.reader import read_with_pictures
from invoices.reading.unpacking import unpack
from invoices.reading.values import Contents, Kind, Reading, Recipient, Unreadable
from invoices.reading.vision import INSTRUCTIONS, ProposedBill, with_vision
from tenants import audit, language_model, live
from tenants.files.discarding import discard
from tenants.jobs import Later
from tenants.locks import if_free

RESPLIT = "A reviewer chose its pages, and has yet to see how they read."


def read_stored(document: Document) -> None:
    data = _original(document)
    try:
        if (form := format_of(data)) == Format.ZIP:
            # It can take many seconds, and a firm's archives must not occupy every reader.
            with if_free("unpacking") as is_only_one:
                if not is_only_one:
                    raise Later(timedelta(seconds=5))
                _unpack(document, data, form)
        elif form.holds_files:
            _unpack(document, data, form)
        else:
            _read(document, data)
    except Unreadable as unreadable:
        fail(document, str(unreadable))


def read_merged(document: Document, sources: Sequence[Document]) -> None:
    try:
        data = isolated(joined, [_original(source) for source in sources])
    except Unreadable as unreadable:
        fail(document, str(unreadable))
    else:
        store_original(document, ContentFile(data))
        read_stored(document)


@transaction.atomic
def fail(document: Document, reason: str) -> None:
    if _finish(document, state=Document.State.FAILED, reason=reason):
        audit.record("could not read", document, by=None, note=reason)


def _read(document: Document, data: bytes) -> None:
    business = document.business
    attached = _attached_totals(document) if document.covers else set()
    recipient = Recipient(
        business.name, business.country, business.currency, business.tax_number or None
    )
    contents, pictures = isolated(
        read_with_pictures, data, recipient, lessons=lessons_of(business), split=document.split
    )
    if document.covers and not any(_stands_alone(each, attached) for each in contents.readings):
        reason = "It only tells of the files that came with it."
        _finish(document, state=Document.State.READ, media_type=contents.media_type, reason=reason)
        return
    if language_model.has_model(vision=True):
        contents = with_vision(contents, pictures, lambda jpeg: _ask_model(document, jpeg))
    with transaction.atomic():
        if _finish(document, state=Document.State.READ, media_type=contents.media_type):
            kept = [pages_of(bill) for bill in current_bills(document)]
            _store_pages(document, contents, pictures, keep={n for pages in kept for n in pages})
            for reading in contents.readings:
                if list(reading.pages) not in kept:
                    # Its pages may be those of a bill that was rejected.
                    doubts = [RESPLIT] if document.split else []
                    bill = add_bill(document=document, reading=reading.doubted(*doubts))
                    audit.record("read", bill, by=None)


def _attached_totals(message: Document) -> set[Decimal | None]:
    """Of the bills that came with an email's own message, once they have been read."""
    earlier = Document.objects.filter(parent=message.parent_id or 0, pk__lt=message.pk)
    files = list(earlier.exclude(sha256="").order_by("-pk")[: message.covers])
    if any(each.state == Document.State.RECEIVED for each in files):
        raise Later(timedelta(seconds=2))
    bills = Bill.objects.filter(document__in=files).exclude(kind=Kind.OTHER)
    return set(bills.values_list("total", flat=True))


def _stands_alone(message: Reading, attached: set[Decimal | None]) -> bool:
    """Beside a bill, a note may well name a balance. Only lines make it a second bill."""
    is_bill = message.kind != Kind.OTHER and message.total is not None
    return is_bill and message.total not in attached and bool(message.lines or not attached)


def _ask_model(document: Document, jpeg: bytes) -> ProposedBill | None:
    try:
        return language_model.ask(
            ProposedBill,
            purpose=f"reading document {document.pk}",
            instructions=INSTRUCTIONS,
            evidence="The pages are in the picture.",
            jpeg=jpeg,
            most_tokens=3000,
        )
    except language_model.NoAnswer:
        return None


def _unpack(document: Document, data: bytes, media_type: str) -> None:
    with TemporaryDirectory() as folder:
        parts = isolated(unpack, data, Path(folder))
        reason = f"It holds {len(parts):,} {'file' if len(parts) == 1 else 'files'}."
        with transaction.atomic():
            if not _finish(
                document, state=Document.State.READ, media_type=media_type, reason=reason
            ):
                return
            for part in parts:
                file: File[bytes] = ContentFile(part.path.read_bytes() if part.path else b"")
                file.name = part.name.rstrip("/.") or "Untitled"
                receive(
                    business=document.business,
                    file=file,
                    by=document.sender,
                    parent=document,
                    covers=part.covers,
                    emailed_by=document.emailed_by,
                    refusal=part.refusal,
                )


def _original(document: Document) -> bytes:
    with document.original.open() as original:
        return bytes(original.read())


def _finish(document: Document, **outcome: str) -> bool:
    """False if another run got there first."""
    live.announce("documents", document.business_id)
    unread = Document.objects.filter(
        pk=document.pk, state=Document.State.RECEIVED, split=document.split
    )
    return bool(unread.update(**outcome))


def _store_pages(
    document: Document, contents: Contents, pictures: Sequence[bytes], *, keep: set[int]
) -> None:
    """The pages in `keep` stay as they are, because a bill's boxes lie on them."""
    stale = document.pages.exclude(number__in=keep)
    for name in stale.values_list("picture", flat=True):
        discard(name)
    stale.delete()
    rows = []
    for page, picture in zip(contents.pages, pictures, strict=True):
        if page.number not in keep:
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
    DocumentPage.objects.bulk_create(rows)
