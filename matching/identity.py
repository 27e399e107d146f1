"""Which of a business's suppliers a bill is from."""

from invoices.content import BillContent
from invoices.models import Supplier
from invoices.names import name_key
from tenants.models import Business


def identify(business: Business, bill: BillContent) -> int | None:
    """The supplier's id, if exactly one has this name."""
    suppliers = Supplier.objects.current().filter(business=business)
    found = list(suppliers.filter(key=name_key(bill.supplier_name)).values_list("pk", flat=True))
    return found[0] if len(found) == 1 else None
