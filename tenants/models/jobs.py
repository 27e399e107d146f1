from django.db import models

from tenants.models.businesses import Business


class PendingJob(models.Model):
    """Work still to do. The row is the truth: Redis only tells a worker to come and look."""

    # None for work that must outlast any business.
    business = models.ForeignKey(Business, models.CASCADE, null=True, related_name="+")
    queue = models.CharField(max_length=20)
    name = models.CharField(max_length=200)
    arguments = models.JSONField()
    due_at = models.DateTimeField()
    attempts = models.PositiveIntegerField(default=0)
    last_error = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [models.Index(fields=["queue", "due_at"])]

    def __str__(self) -> str:
        return self.name
