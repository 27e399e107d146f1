from django.db import models
from django_tenants.models import DomainMixin, TenantMixin


class Firm(TenantMixin):  # type: ignore[misc]
    """An accounting firm, whose data is a PostgreSQL schema of its own."""

    name = models.CharField(max_length=200)
    created_at = models.DateTimeField(auto_now_add=True)

    # `create_firm` makes the schema before the row.
    auto_create_schema = False

    def __str__(self) -> str:
        return str(self.name)


class Domain(DomainMixin):  # type: ignore[misc]
    """A host name at which a firm is found."""


class Mark(models.Model):
    """What the installation's keys and storage are known by. It gives neither away."""

    name = models.CharField(max_length=40, primary_key=True)
    value = models.CharField(max_length=100)

    def __str__(self) -> str:
        return self.name
