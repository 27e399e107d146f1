from typing import Self

from django.db import models

from tenants.secrets import EncryptedTextField


class SignInSettings(models.Model):
    """How the firm's members sign in. A firm has one row, or none and the defaults."""

    id = models.SmallIntegerField(primary_key=True, default=1, editable=False)
    two_factor_required = models.BooleanField(
        "require two-factor sign-in",
        default=False,
        help_text="Until a member has set it up, their pages and API tokens are closed to them.",
    )
    provider_name = models.CharField(
        max_length=40, blank=True, help_text="Shown on the sign-in page, such as Microsoft."
    )
    issuer = models.CharField(
        "issuer's address",
        max_length=500,
        blank=True,
        help_text="Such as https://accounts.google.com. Empty it to stop using the provider.",
    )
    client_id = models.CharField("client ID", max_length=191, blank=True)
    client_secret = EncryptedTextField(
        blank=True, help_text="Stored encrypted. Leave empty to keep it."
    )

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_way_to_sign_in")]

    def __str__(self) -> str:
        return "the sign-in settings"

    @classmethod
    def current(cls) -> Self:
        return cls.objects.first() or cls()
