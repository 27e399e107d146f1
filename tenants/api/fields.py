"""Serializer fields that the apps share."""

from typing import Any

from rest_framework import serializers

OPTIONAL: dict[str, Any] = {"required": False, "allow_null": True}


class Amount(serializers.DecimalField):
    """Keeps the places that it has. Takes up to 24 digits."""

    def __init__(self, **options: Any) -> None:
        super().__init__(max_digits=24, decimal_places=None, **options)


class Text(serializers.CharField):
    """Text that is not known is null."""

    def __init__(self, *, max_length: int = 2000, **options: Any) -> None:
        super().__init__(allow_blank=True, max_length=max_length, **OPTIONAL, **options)

    def run_validation(self, data: Any = serializers.empty) -> Any:
        return super().run_validation(data) or ""

    def to_representation(self, value: str) -> Any:
        return value or None
