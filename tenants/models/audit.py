from django.core.serializers.json import DjangoJSONEncoder
from django.db import models

from tenants.models.base import AppendOnly
from tenants.models.businesses import Business
from tenants.models.members import Member


class AuditEventQuerySet(models.QuerySet["AuditEvent"]):
    def visible_to(self, member: Member) -> "AuditEventQuerySet":
        return self if member.is_owner else self.filter(business__in=member.businesses)

    def about(self, subject: models.Model) -> "AuditEventQuerySet":
        return self.filter(subject_type=subject._meta.label_lower, subject_id=subject.pk)


class AuditEvent(AppendOnly):
    """Who changed what, from what, to what. With no business, it is about the firm itself."""

    business = models.ForeignKey(Business, models.CASCADE, null=True, related_name="+")
    # None when Ledgerlane acted by itself.
    actor = models.ForeignKey(Member, models.PROTECT, null=True, related_name="+")
    action = models.CharField(max_length=60)
    subject_type = models.CharField(max_length=100)
    subject_id = models.BigIntegerField()
    subject = models.TextField()
    # A list of [field, before, after].
    changes = models.JSONField(default=list, encoder=DjangoJSONEncoder)
    note = models.TextField(blank=True)

    objects = AuditEventQuerySet.as_manager()

    class Meta(AppendOnly.Meta):
        ordering = ["-pk"]
        indexes = [models.Index(fields=["subject_type", "subject_id"])]

    def __str__(self) -> str:
        return f"{self.actor or 'Ledgerlane'} {self.action} {self.subject}"
