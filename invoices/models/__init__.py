from invoices.models.bills import Bill, BillLine, Revision
from invoices.models.chart import Account, LockDate, TaxCode, TrackingOption
from invoices.models.documents import Document, DocumentPage
from invoices.models.imports import Import, ImportedRow
from invoices.models.suppliers import Supplier

__all__ = [
    "Account",
    "Bill",
    "BillLine",
    "Document",
    "DocumentPage",
    "Import",
    "ImportedRow",
    "LockDate",
    "Revision",
    "Supplier",
    "TaxCode",
    "TrackingOption",
]
