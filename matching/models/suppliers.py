from django.db import models

from invoices.models import Bill, Supplier
from matching.checks.banking import BankDetails
from tenants.models import AppendOnly, BusinessRecord, Member


class BankAccount(BusinessRecord):
    """Bank details that are trusted to be the supplier's, until they are retired."""

    class Basis(models.TextChoices):
        FIRST_BILL = "first_bill", "From the supplier's first bill"
        TWO_PEOPLE = "two_people", "Confirmed by a second person"
        ALONE = "alone", "Confirmed alone"

    supplier = models.ForeignKey(Supplier, models.CASCADE, related_name="bank_accounts")
    iban = models.TextField(blank=True)
    bank_code = models.TextField(blank=True)
    bank_account = models.TextField(blank=True)
    basis = models.CharField(max_length=10, choices=Basis)
    bill = models.ForeignKey(Bill, models.CASCADE, related_name="+")
    confirmed_by = models.ForeignKey(Member, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    retired = models.BooleanField(default=False)

    class Meta:
        ordering = ["retired", "-pk"]

    def __str__(self) -> str:
        return str(self.details)

    @property
    def details(self) -> BankDetails:
        return BankDetails.of(self)


class BankCheck(AppendOnly, BusinessRecord):
    """One person's word that the bank details on a bill are the supplier's."""

    bill = models.ForeignKey(Bill, models.CASCADE, related_name="+")
    supplier = models.ForeignKey(Supplier, models.CASCADE, related_name="+")
    details = models.TextField()
    by = models.ForeignKey(Member, models.PROTECT, related_name="+")
    note = models.TextField()

    def __str__(self) -> str:
        return f"check of {self.details}"
