from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.module_loading import import_string

from invoices.tables.kinds import Kind
from tenants.models import BusinessRecord, Member


def import_kinds() -> dict[str, Kind]:
    """Higher apps bring kinds too, so the list is found through a setting."""
    kinds: dict[str, Kind] = import_string(settings.IMPORT_KINDS)
    return kinds


def import_path(upload: "Import", name: str) -> str:
    return f"{upload.business.folder}/imports/{upload.sha256}"


class Import(BusinessRecord):
    """A table as it was uploaded, and what came of it."""

    class State(models.TextChoices):
        PREVIEW = "preview", "To confirm"
        IMPORTING = "importing"
        DONE = "done"
        FAILED = "failed"

    kind = models.CharField(max_length=30)
    name = models.CharField(max_length=255)
    # Both are empty for a file that was refused for its size.
    sha256 = models.CharField(max_length=64, blank=True)
    original = models.FileField(upload_to=import_path, max_length=255, blank=True)
    # The fields of a `Mapping`. Null until someone confirms one, or the import has run.
    mapping = models.JSONField(null=True)
    # `Source.signature`. The last mapping that worked for a signature is offered again.
    signature = models.CharField(max_length=64, blank=True)
    state = models.CharField(max_length=10, choices=State)
    reason = models.TextField(blank=True)
    rows = models.PositiveIntegerField(null=True)
    added = models.PositiveIntegerField(null=True)
    summary = models.TextField(blank=True)
    # About rows that were imported all the same, such as a statement that does not balance.
    warning = models.TextField(blank=True)
    sender = models.ForeignKey(Member, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("import", args=[self.business.slug, self.pk])

    @property
    def declared(self) -> Kind:
        return import_kinds()[self.kind]

    @property
    def can_confirm(self) -> bool:
        return bool(self.original) and self.state in (self.State.PREVIEW, self.State.FAILED)


class ImportedRow(BusinessRecord):
    """Stands for a row that has been stored, so that an overlapping file does not repeat it."""

    fingerprint = models.UUIDField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["business", "fingerprint"], name="imported_row")
        ]

    def __str__(self) -> str:
        return str(self.fingerprint)
