from typing import TYPE_CHECKING, Any

from django.db import models

if TYPE_CHECKING:
    # So that the type checker treats it as it does Django's own, null and all.
    from django.db.models import DecimalField as ExactDecimalField
else:

    class ExactDecimalField(models.DecimalField):
        """Keeps the places that it is given: 1200 yen, 12.00 pounds, 0.1648 a unit."""

        def db_type(self, connection: Any) -> str:
            return "numeric"

        def check(self, **kwargs: Any) -> list[Any]:
            return models.Field.check(self, **kwargs)


__all__ = ["ExactDecimalField"]
