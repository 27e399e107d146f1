from typing import ClassVar

from django.db import models

from tenants.models import BusinessManager, BusinessRecord


class SupplierQuerySet(models.QuerySet["Supplier"]):
    def current(self) -> "SupplierQuerySet":
        return self.filter(merged_into=None)


SupplierManager = BusinessManager.from_queryset(SupplierQuerySet)


class Supplier(BusinessRecord):
    name = models.TextField()
    # `name_key(name)`.
    key = models.TextField(editable=False)
    tax_number = models.TextField(blank=True)
    country = models.CharField(max_length=2, blank=True)
    merged_into = models.ForeignKey(
        "self", models.RESTRICT, null=True, editable=False, related_name="merged"
    )

    objects: ClassVar[SupplierManager["Supplier"]] = SupplierManager()

    class Meta:
        ordering = ["name"]
        indexes = [models.Index(fields=["business", "key"])]
        constraints = [models.UniqueConstraint(fields=["business", "name"], name="supplier_name")]

    def __str__(self) -> str:
        return self.name
