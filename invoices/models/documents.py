from django.db import models

from invoices.reading.values import Box, Page, Source, Word
from tenants.models import BusinessRecord, Member


def original_path(document: "Document", name: str) -> str:
    return f"{document.business.folder}/originals/{document.sha256}"


def picture_path(page: "DocumentPage", name: str) -> str:
    return f"{page.business.folder}/pages/{page.document_id}-{page.number}.jpg"


class Document(BusinessRecord):
    """A file as it was received. Its bytes are never changed."""

    class State(models.TextChoices):
        RECEIVED = "received", "Reading"
        READ = "read"
        FAILED = "failed", "Not read"

    name = models.CharField(max_length=255)
    size = models.BigIntegerField()
    # Both are empty for a file that was refused before it was stored.
    sha256 = models.CharField(max_length=64, blank=True, db_index=True)
    original = models.FileField(upload_to=original_path, max_length=255, blank=True)
    media_type = models.CharField(max_length=100, blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.RECEIVED)
    reason = models.TextField(blank=True)
    sender = models.ForeignKey(Member, models.PROTECT, null=True, related_name="+")
    # The archive or email that it came out of.
    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="parts")
    # For an email's own message: how many of the stored parts just before it were attached to it.
    covers = models.PositiveIntegerField(default=0)
    # As the email's From header claims, which nothing has checked.
    emailed_by = models.TextField(blank=True)
    # Recognises an email that is delivered twice.
    email_key = models.CharField(max_length=64, blank=True)
    # Each bill's page numbers, once a reviewer has set them.
    split = models.JSONField(default=list)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["business", "email_key"],
                condition=~models.Q(email_key=""),
                name="email_once",
            )
        ]

    def __str__(self) -> str:
        return self.name


class DocumentPage(BusinessRecord):
    document = models.ForeignKey(Document, models.CASCADE, related_name="pages")
    number = models.PositiveIntegerField()
    width = models.FloatField()
    height = models.FloatField()
    source = models.CharField(max_length=10)
    # A list of [text, [page, left, top, right, bottom], confidence].
    words = models.JSONField()
    picture = models.FileField(upload_to=picture_path, max_length=255)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["document", "number"], name="document_page")]

    def __str__(self) -> str:
        return f"page {self.number}"

    def as_read(self) -> Page:
        words = tuple(Word(text, Box(*box), confidence) for text, box, confidence in self.words)
        return Page(self.number, self.width, self.height, words, Source(self.source))


class StoredLesson(BusinessRecord):
    """A `Lesson` that a correction of this bill taught."""

    bill = models.ForeignKey("invoices.Bill", models.CASCADE, related_name="lessons")
    lesson = models.JSONField()

    def __str__(self) -> str:
        return f"a lesson on the {self.lesson['field']}"
