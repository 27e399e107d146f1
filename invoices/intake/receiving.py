"""Taking a file in."""

import hashlib
from typing import Any

from django.core.files import File
from django.db import transaction

from invoices.jobs import read_document
from invoices.models import Document
from invoices.reading import limits
from tenants import audit, live
from tenants.models import Business, Member


@transaction.atomic
def receive(
    *,
    business: Business,
    file: File[Any],
    by: Member | None,
    parent: Document | None = None,
    covers: int = 0,
    emailed_by: str = "",
    email_key: str = "",
    refusal: str = "",
) -> Document:
    """Stores the original, and asks for it to be read. Whatever is wrong with it, it is listed."""
    document = Document(
        business=business,
        name=(file.name or "Untitled").replace("\0", "").encode(errors="replace").decode()[-255:],
        size=file.size,
        sender=by,
        parent=parent,
        covers=covers,
        emailed_by=emailed_by,
        email_key=email_key,
        reason=limits.TOO_LARGE if file.size > limits.FILE_BYTES else refusal,
    )
    if document.reason:
        document.state = Document.State.FAILED
        document.save()
    else:
        store_original(document, file)
        read_document.enqueue(business, document.pk)
    action = "unpacked" if parent else "uploaded" if by and not email_key else "received"
    audit.record(action, document, by=None if parent else by, note=emailed_by)
    live.announce("documents", business.pk)
    return document


def store_original(document: Document, file: File[Any]) -> None:
    document.size = file.size
    document.sha256 = hashlib.file_digest(file, "sha256").hexdigest()
    document.original.save("original", file)
