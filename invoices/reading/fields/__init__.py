"""From words with boxes to bills."""

from invoices.reading.fields.bills import find_bills, read_as_one_bill

__all__ = ["find_bills", "read_as_one_bill"]
