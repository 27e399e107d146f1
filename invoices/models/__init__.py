from invoices.models.bills import Bill, BillLine, Revision
from invoices.models.chart import Account, ExchangeRate, LockDate, TaxCode, TrackingOption
from invoices.models.documents import Document, DocumentPage, StoredLesson
from invoices.models.email import Inbox, Mailbox, StrayEmail
from invoices.models.imports import Import, ImportedRow
from invoices.models.notes import Note, Question
from invoices.models.payments import Allocation, Payment
from invoices.models.suppliers import Alias, Supplier

__all__ = [
    "Account",
    "Alias",
    "Allocation",
    "Bill",
    "BillLine",
    "Document",
    "DocumentPage",
    "ExchangeRate",
    "Import",
    "ImportedRow",
    "Inbox",
    "LockDate",
    "Mailbox",
    "Note",
    "Payment",
    "Question",
    "Revision",
    "StoredLesson",
    "StrayEmail",
    "Supplier",
    "TaxCode",
    "TrackingOption",
]
