import secrets

from django.db import models

from tenants.firms.current import current_schema
from tenants.models import BusinessRecord
from tenants.secrets import EncryptedTextField


def new_secret() -> str:
    return secrets.token_urlsafe(24)


def new_inbox_key() -> str:
    return secrets.token_hex(5)


def stray_path(email: "StrayEmail", name: str) -> str:
    return f"{current_schema()}/stray/{email.key}"


class Mailbox(models.Model):
    """Where a firm's email arrives. A firm has one at most."""

    class Way(models.TextChoices):
        IMAP = "imap", "An IMAP mailbox"
        POSTMARK = "postmark", "Postmark's inbound webhook"
        MAILGUN = "mailgun", "A Mailgun route"

    class Security(models.TextChoices):
        TLS = "tls", "TLS, usually on port 993"
        STARTTLS = "starttls", "STARTTLS, usually on port 143"

    id = models.SmallIntegerField(primary_key=True, default=1, editable=False)
    address = models.EmailField(
        help_text="Each business gets its own form of this: bills+its-name@example.com."
    )
    way = models.CharField("mail arrives by", max_length=10, choices=Way, default=Way.IMAP)
    host = models.CharField("IMAP server", max_length=253, blank=True)
    port = models.PositiveIntegerField(default=993)
    security = models.CharField(max_length=10, choices=Security, default=Security.TLS)
    username = models.CharField(max_length=254, blank=True)
    password = EncryptedTextField(blank=True)
    signing_key = EncryptedTextField("webhook signing key", blank=True)
    webhook_secret = EncryptedTextField(default=new_secret, editable=False)
    # IMAP numbers a folder's messages in rising order, for as long as its `uid_validity` stands.
    uid_validity = models.BigIntegerField(default=0, editable=False)
    last_uid = models.BigIntegerField(default=0, editable=False)
    checked_at = models.DateTimeField(null=True, editable=False)
    problem = models.TextField(blank=True, editable=False)

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_mailbox")]

    def __str__(self) -> str:
        return self.address


class Inbox(BusinessRecord):
    """The part of a business's email address that a stranger cannot guess."""

    key = models.CharField(max_length=10, unique=True, default=new_inbox_key)
    key.secret = True  # type: ignore[attr-defined]

    class Meta:
        constraints = [models.UniqueConstraint(fields=["business"], name="one_inbox")]

    def __str__(self) -> str:
        return "the email address"


class StrayEmail(models.Model):
    """An email that names no business's address, kept until an owner says whose it is."""

    key = models.CharField(max_length=64, unique=True)
    sender = models.TextField(blank=True)
    subject = models.TextField(blank=True)
    size = models.BigIntegerField()
    original = models.FileField(upload_to=stray_path, max_length=255)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.subject or "an email with no subject"
