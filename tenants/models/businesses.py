from django.db import models
from django.urls import reverse

from tenants.firms.current import current_schema
from tenants.places import countries, currencies


class Business(models.Model):
    """A client of the firm, with books of its own."""

    name = models.CharField(max_length=200)
    slug = models.SlugField("short name", unique=True, help_text="Used in addresses.")
    country = models.CharField(max_length=2, choices=countries)
    currency = models.CharField(max_length=3, choices=currencies)
    tax_registered = models.BooleanField(
        "registered for VAT or GST",
        default=True,
        help_text="Only a registered business reclaims the tax on its bills.",
    )
    tax_number = models.CharField(max_length=40, blank=True)
    is_sample = models.BooleanField("sample", default=False, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["name"]
        verbose_name_plural = "businesses"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("documents", args=[self.slug])

    @property
    def reclaims_tax(self) -> bool:
        """US sales tax is never reclaimed: it is part of what the goods cost."""
        return self.tax_registered and self.country != "US"

    @property
    def folder(self) -> str:
        """Every stored file of this business is under here, so that erasing it misses none."""
        return f"{current_schema()}/{self.pk}"
