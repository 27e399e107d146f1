"""Each business's email address, and the delivery of what is sent to it."""

import hashlib
import re
from contextlib import suppress
from email import message_from_bytes
from email.errors import MessageError
from email.header import decode_header, make_header
from email.message import Message
from email.parser import BytesHeaderParser

from django.core.files.base import ContentFile
from django.db import transaction
from django_scopes import scope, scopes_disabled

from invoices.intake.receiving import receive
from invoices.models import Document, Inbox, Mailbox, StrayEmail
from invoices.models.email import new_inbox_key
from tenants import audit
from tenants.files.discarding import discard
from tenants.models import Business, Member
from tenants.refusals import Conflict

# A blind copy or a forwarding rule shows only in what the receiving server adds.
RECIPIENT_HEADERS = ("To", "Cc", "Bcc", "Delivered-To", "X-Original-To", "Envelope-To", "Received")
KEY = re.compile(r"-([0-9a-f]{10})@")


def address_of(business: Business, mailbox: Mailbox) -> str:
    inbox, _ = Inbox.objects.get_or_create(business=business)
    name, _, domain = mailbox.address.rpartition("@")
    return f"{name}+{business.slug[:24]}-{inbox.key}@{domain}"


@transaction.atomic
def change_address(*, business: Business, by: Member) -> None:
    inbox, _ = Inbox.objects.update_or_create(business=business, defaults={"key": new_inbox_key()})
    audit.record("changed", inbox, by=by)


@transaction.atomic
def deliver(raw: bytes, *, recipient: str = "", size: int | None = None) -> None:
    """Gives an email to each business that it names, once however often it is delivered.

    Of an email that is too large, `raw` may be the headers alone, with its whole `size`.
    """
    try:
        message = message_from_bytes(raw)
    except RecursionError:
        # Its parts nest too deeply. Raising would hold up all the mail behind it.
        message = BytesHeaderParser().parsebytes(raw)
    named = [str(value) for header in RECIPIENT_HEADERS for value in message.get_all(header, [])]
    keys = KEY.findall(" ".join([recipient, *named]).lower())
    with scopes_disabled():
        businesses = Business.objects.filter(
            pk__in=list(Inbox.objects.filter(key__in=keys).values_list("business", flat=True))
        )
    email = StrayEmail(
        key=_fingerprint(message),
        sender=_header(message, "From"),
        subject=_header(message, "Subject"),
        size=size or len(raw),
    )
    for business in businesses:
        _receive(email, raw, business, by=None)
    if not businesses and not StrayEmail.objects.filter(key=email.key).exists():
        email.original.save("email", ContentFile(raw))


@transaction.atomic
def settle_stray(*, email_id: int, business: Business | None, by: Member) -> None:
    """Gives it to a business or, with none, discards it."""
    email = StrayEmail.objects.select_for_update().filter(pk=email_id).first()
    if email is None:
        raise Conflict("Someone has already dealt with that email.")
    if business:
        with email.original.open() as original:
            _receive(email, original.read(), business, by=by)
    else:
        audit.record("discarded", email, by=by, note=f"From {email.sender}")
    email.delete()
    discard(str(email.original))


def _receive(email: StrayEmail, raw: bytes, business: Business, *, by: Member | None) -> None:
    with scope(business=business):
        if not Document.objects.filter(email_key=email.key).exists():
            file = ContentFile(raw, name=f"{email.subject[:200].replace('/', '-') or 'Email'}.eml")
            file.size = email.size
            receive(
                business=business, file=file, by=by, email_key=email.key, emailed_by=email.sender
            )


def _fingerprint(message: Message) -> str:
    """The same for each delivery of one email, though servers add headers and redraw its parts."""
    digest = hashlib.sha256()
    for name in ("Message-ID", "Date", "From", "Subject"):
        digest.update(_header(message, name).encode())
    for part in message.walk():
        if isinstance(payload := part.get_payload(decode=True), bytes):
            digest.update(payload)
    return digest.hexdigest()


def _header(message: Message, name: str) -> str:
    """As plain text that the database takes, however it was mangled."""
    raw = next((value for key, value in message.raw_items() if key.lower() == name.lower()), "")
    text = raw.encode(errors="surrogateescape").decode(errors="replace")
    with suppress(MessageError, LookupError, ValueError):
        text = str(make_header(decode_header(text))).encode(errors="replace").decode()
    return " ".join(text.replace("\0", "").split())[:500]
