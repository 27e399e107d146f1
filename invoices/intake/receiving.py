"""Taking a file in."""

import hashlib
from typing import Any

from django.core.files import File
from django.db import transaction

from invoices.jobs import read_document
from invoices.models import Document
from tenants import audit, live
from tenants.models import Business, Member

LARGEST_FILE = 50 * 1024 * 1024


@transaction.atomic
def receive(*, business: Business, file: File[Any], by: Member | None) -> Document:
    """Stores the original, and asks for it to be read. Whatever is wrong with it, it is listed."""
    name = (file.name or "Untitled").replace("\0", "")[-255:]
    document = Document(business=business, name=name, size=file.size, sender=by)
    if file.size > LARGEST_FILE:
        document.state = Document.State.FAILED
        document.reason = "The file is over the limit of 50 MB. Split it, or scan it smaller."
        document.save()
    else:
        document.sha256 = hashlib.file_digest(file, "sha256").hexdigest()
        document.original.save(name, file)
        read_document.enqueue(business, document.pk)
    audit.record("uploaded" if by else "received", document, by=by)
    live.announce("documents", business.pk)
    return document
