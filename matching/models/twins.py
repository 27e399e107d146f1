from django.db import models

from invoices.models import Bill
from tenants.models import BusinessRecord


class Twin(BusinessRecord):
    """The last checks of `bill` took it for a copy of `original`, which is therefore not one."""

    bill = models.ForeignKey(Bill, models.CASCADE, related_name="twins")
    original = models.ForeignKey(Bill, models.CASCADE, related_name="copies")
    # The original's, at that time.
    revision = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"{self.bill} as a copy of {self.original}"
