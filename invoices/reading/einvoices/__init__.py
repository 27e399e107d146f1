"""UBL and CII e-invoices, which are read exactly."""

from invoices.reading.einvoices.parsing import read_einvoice

__all__ = ["read_einvoice"]
