from decimal import Decimal

from django.core.validators import MinValueValidator
from django.db import models

from tenants.models import AppendOnly, Business, Member


class PolicyVersion(AppendOnly):
    """The firm's policy, or with a business that one's overrides, from this time on."""

    business = models.ForeignKey(Business, models.CASCADE, null=True, related_name="+")
    # Only what is set at this level. The rest comes from the level above.
    settings = models.JSONField()
    # A list of [setting, before, after].
    changes = models.JSONField()
    author = models.ForeignKey(Member, models.PROTECT, related_name="+")
    reason = models.CharField(max_length=500)

    class Meta(AppendOnly.Meta):
        ordering = ["-pk"]
        verbose_name = "policy version"
        verbose_name_plural = "policy"

    def __str__(self) -> str:
        return f"policy version {self.pk}"


class ApprovalLimit(models.Model):
    member = models.OneToOneField(Member, models.CASCADE, related_name="+")
    amount = models.DecimalField(
        max_digits=16,
        decimal_places=2,
        validators=[MinValueValidator(Decimal(0))],
        help_text="The most that they may approve, in each business's own currency.",
    )

    def __str__(self) -> str:
        return f"{self.member}'s approval limit"
