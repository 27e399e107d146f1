"""The verbs that make and change suppliers."""

from django.db import transaction

from invoices.models import Supplier
from invoices.names import name_key
from tenants import audit
from tenants.models import Business, Member


@transaction.atomic
def add_supplier(
    *, business: Business, name: str, tax_number: str = "", country: str = "", by: Member | None
) -> Supplier:
    """Returns the supplier of exactly this name, if there already is one."""
    details = {"key": name_key(name), "tax_number": tax_number, "country": country}
    supplier, added = Supplier.objects.get_or_create(business=business, name=name, defaults=details)
    if added:
        audit.record("added supplier", supplier, by=by, after=audit.values_of(supplier))
    return supplier.merged_into or supplier
