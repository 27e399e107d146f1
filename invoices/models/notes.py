"""What people write: notes among the firm, and questions to the client."""

from django.db import models

from invoices.models.documents import Document
from tenants.models import AppendOnly, BusinessRecord, Member


def about(subject: models.Model) -> dict[str, object]:
    """The fields of a note or question on this record: `Note.objects.filter(**about(bill))`."""
    return {"subject_type": subject._meta.label_lower, "subject_id": subject.pk}


class Note(AppendOnly, BusinessRecord):
    """On a supplier, a bill or a bank line. Clients do not see notes."""

    subject_type = models.CharField(max_length=100)
    subject_id = models.BigIntegerField()
    author = models.ForeignKey(Member, models.PROTECT, related_name="+")
    text = models.TextField()

    class Meta(AppendOnly.Meta):
        ordering = ["pk"]
        indexes = [models.Index(fields=["subject_type", "subject_id"])]

    def __str__(self) -> str:
        return self.text


class Question(BusinessRecord):
    """Put to the client, about a bill or a bank line, or about the business itself."""

    subject_type = models.CharField(max_length=100)
    subject_id = models.BigIntegerField()
    # The subject in words, since the client cannot open it.
    topic = models.TextField()
    text = models.TextField()
    wants_document = models.BooleanField(default=False)
    asked_by = models.ForeignKey(Member, models.PROTECT, related_name="+")
    asked_at = models.DateTimeField(auto_now_add=True)
    answer = models.TextField(blank=True)
    document = models.ForeignKey(Document, models.RESTRICT, null=True, related_name="+")
    answered_by = models.ForeignKey(Member, models.PROTECT, null=True, related_name="+")
    closed_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["subject_type", "subject_id"])]

    def __str__(self) -> str:
        return self.topic
