"""UBL and CII e-invoices, which are read exactly."""

from invoices.reading.einvoices.parsing import NotAnEinvoice, read_einvoice

__all__ = ["NotAnEinvoice", "read_einvoice"]
