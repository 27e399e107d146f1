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


class Alias(BusinessRecord):
    """Another name or tax number by which a reviewer has said that a supplier goes."""

    class Kind(models.TextChoices):
        NAME = "name"
        TAX_NUMBER = "tax_number", "Tax number"

    supplier = models.ForeignKey(Supplier, models.CASCADE, related_name="aliases")
    kind = models.CharField(max_length=10, choices=Kind)
    text = models.TextField()
    # `name_key(text)` or `tax_key(text)`.
    key = models.TextField()
    # The bill that it was learned from.
    bill = models.ForeignKey("Bill", models.CASCADE, null=True, related_name="+")

    class Meta:
        ordering = ["kind", "text"]
        verbose_name_plural = "aliases"
        constraints = [models.UniqueConstraint(fields=["business", "kind", "key"], name="alias")]

    def __str__(self) -> str:
        return self.text
