"""Which parts of an email are documents."""

import email.policy
import html
import io
import re
from collections.abc import Iterable
from email.message import EmailMessage
from typing import NamedTuple

from PIL import Image

from invoices.reading import limits
from invoices.reading.values import Unreadable

Documents = list[tuple[str, bytes | Unreadable]]

# Signatures, visiting cards and invitations.
TRIMMINGS = re.compile(r"(?i)(pkcs7-signature|pgp-signature|vcard|calendar|\.(p7s|asc|vcf|ics))$")
AMOUNT = re.compile(r"\d[.,]\d\d(?![\w%]|[.,]\d)")
OUTLOOK_CONTENT_ID = 0x3712


class Covering(bytes):
    """A message that came with files. It may be a receipt, or may only tell of them."""


class _Attachment(NamedTuple):
    name: str
    data: bytes
    declared_type: str
    content_id: str

    def is_picture_in(self, body: str) -> bool:
        return bool(self.content_id) and f"cid:{self.content_id}" in body


def eml_documents(data: bytes) -> Documents:
    message = email.message_from_bytes(data, policy=email.policy.default)
    # A forwarded message is walked as part of the one that carries it.
    leaves = [part for part in message.walk() if not part.is_multipart()]
    bodies = [part for part in leaves if _is_body(part)]
    rich = [_text(part) for part in bodies if part.get_content_subtype() == "html"]
    plain = [_text(part) for part in bodies if part.get_content_subtype() == "plain"]
    attachments = (
        _Attachment(
            part.get_filename() or f"attachment.{part.get_content_subtype()}",
            _payload(part),
            part.get_content_type(),
            str(part.get("Content-ID", "")).strip("<> "),
        )
        for part in leaves
        if not _is_body(part)
    )
    return _documents(attachments, str(message.get("Subject", "")), rich, plain)


def msg_documents(data: bytes) -> Documents:
    from oxmsg import Message

    try:
        message = Message.load(data)
        attachments = [
            _Attachment(
                each.file_name or "attachment",
                each.file_bytes or b"",
                each.mime_type or "",
                each.properties.str_prop_value(OUTLOOK_CONTENT_ID) or "",
            )
            for each in message.attachments
            if each.attached_by_value
        ]
        rich, plain = [message.html_body or ""], [message.body or ""]
        subject = message.subject
        others = [each.file_name for each in message.attachments if not each.attached_by_value]
    except (AssertionError, KeyError, OSError, ValueError) as error:
        raise Unreadable(limits.DAMAGED) from error
    linked = Unreadable("Outlook keeps this attachment in its own form. Save it, and send that.")
    documents = _documents(attachments, subject, rich, plain)
    return documents + [(name or "attachment", linked) for name in others]


def _documents(
    attachments: Iterable[_Attachment], subject: str, rich: list[str], plain: list[str]
) -> Documents:
    """The attachments, and the message where it may itself be the receipt."""
    body = "".join(rich)
    kept = [each for each in attachments if not _is_trimming(each, body)]
    documents: Documents = [(each.name, each.data) for each in kept]
    if not body.strip() and (text := "\n".join(plain).strip()):
        body = f"<pre>{html.escape(text)}</pre>"
    if not body.strip() or (documents and not _shows_an_amount(body)):
        return documents
    # The mark overrules any character set that the body names for itself.
    message = f"<!doctype html>{body}".encode("utf-8-sig", "replace")
    return [
        *documents,
        (f"{subject.strip() or 'Message'}.html", Covering(message) if documents else message),
    ]


def _shows_an_amount(body: str) -> bool:
    return bool(AMOUNT.search(re.sub(r"<[^<>]*>", " ", body)))


def _is_trimming(attachment: _Attachment, body: str) -> bool:
    if TRIMMINGS.search(attachment.declared_type) or TRIMMINGS.search(attachment.name):
        return True
    try:
        width, height = Image.open(io.BytesIO(attachment.data), formats=("PNG", "JPEG", "GIF")).size
    except (OSError, ValueError, Image.DecompressionBombError):
        return False
    # Phones put photos in the body too, so it is size and shape that give a logo away.
    is_banner = width > 2.5 * height and height < 600
    return is_banner or max(width, height) <= (520 if attachment.is_picture_in(body) else 320)


def _is_body(part: EmailMessage) -> bool:
    is_text = part.get_content_type() in ("text/plain", "text/html")
    return is_text and not part.is_attachment() and not part.get_filename()


def _payload(part: EmailMessage) -> bytes:
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""


def _text(part: EmailMessage) -> str:
    try:
        return _payload(part).decode(part.get_content_charset("utf-8"), "replace")
    except LookupError:
        return _payload(part).decode("utf-8", "replace")
