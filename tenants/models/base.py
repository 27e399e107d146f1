"""What the other apps' models are built on."""

from collections.abc import Collection
from typing import TYPE_CHECKING, ClassVar, Self, TypeVar

import pgtrigger
from django.core.exceptions import ValidationError
from django.db import models
from django_scopes import ScopedManager

M_co = TypeVar("M_co", bound=models.Model, covariant=True)

if TYPE_CHECKING:
    from django.db.models import Manager as Scoped
else:
    Scoped = type(ScopedManager(business="business"))


class BusinessManager(Scoped[M_co]):
    """django-scopes' manager as a class, so that `from_queryset` can extend it."""

    if TYPE_CHECKING:

        def with_scope(self, **scope: object) -> Self: ...


class BusinessRecord(models.Model):
    """Belongs to one business. Queries see the businesses in scope, and raise with no scope."""

    business = models.ForeignKey("tenants.Business", models.CASCADE, related_name="+")

    objects: ClassVar[BusinessManager[Self]] = BusinessManager()

    class Meta:
        abstract = True

    def clean(self) -> None:
        """No record may point at another business's."""
        for field in self._meta.concrete_fields:
            other = getattr(self, field.name, None) if field.is_relation else None
            if isinstance(other, BusinessRecord) and other.business_id != self.business_id:
                raise ValidationError({field.name: f"{other} belongs to another business."})

    def validate_constraints(self, exclude: Collection[str] | None = None) -> None:
        # A form that shows the business as fixed would skip each constraint that mentions it.
        super().validate_constraints(set(exclude or ()) - {"business"})


class AppendOnly(models.Model):
    """The database refuses to change or delete a row. A subclass's Meta must extend this one."""

    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True
        triggers = [
            pgtrigger.Protect(name="append_only", operation=pgtrigger.Update | pgtrigger.Delete)
        ]
