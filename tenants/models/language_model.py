from decimal import Decimal

from django.core.validators import MinValueValidator
from django.db import models

from tenants.secrets import EncryptedTextField

NOT_NEGATIVE = [MinValueValidator(Decimal(0))]


class ModelEndpoint(models.Model):
    """The firm's language model. With none, which is the default, nothing leaves the machine."""

    url = models.CharField(
        "address",
        max_length=500,
        help_text="Of any OpenAI-compatible API, such as https://api.openai.com/v1. Bills' figures "
        "and text will be sent there.",
    )
    key = EncryptedTextField(blank=True, help_text="Stored encrypted. Leave empty to keep it.")
    model = models.CharField(max_length=200, help_text="Words explanations and hypotheses.")
    vision_model = models.CharField(
        max_length=200, blank=True, help_text="If set, it is shown pages that could not be read."
    )
    input_price = models.DecimalField(
        max_digits=10, decimal_places=4, validators=NOT_NEGATIVE, help_text="For a million tokens."
    )
    output_price = models.DecimalField(
        max_digits=10, decimal_places=4, validators=NOT_NEGATIVE, help_text="For a million tokens."
    )
    monthly_cap = models.DecimalField(
        max_digits=10,
        decimal_places=2,
        default=Decimal(20),
        validators=NOT_NEGATIVE,
        help_text="In the prices' currency. No call is made that could take spending past it.",
    )

    class Meta:
        verbose_name = verbose_name_plural = "language model"

    def __str__(self) -> str:
        return self.model

    def cost(self, *, input_tokens: int, output_tokens: int) -> Decimal:
        return (input_tokens * self.input_price + output_tokens * self.output_price) / 1_000_000


class ModelCall(models.Model):
    """What a call cost. Until its answer comes, and if none does, the most that it could have."""

    purpose = models.CharField(max_length=100, db_index=True)
    cost = models.DecimalField(max_digits=20, decimal_places=10)
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return self.purpose
