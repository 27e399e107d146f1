"""From words with boxes to bills."""

from invoices.reading.fields.bills import find_bills, load_reference_data, read_as_one_bill
from invoices.reading.fields.lessons import Lesson, learn

__all__ = ["Lesson", "find_bills", "learn", "load_reference_data", "read_as_one_bill"]
