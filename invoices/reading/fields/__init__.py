"""From words with boxes to bills."""

from invoices.reading.fields.bills import find_bills, read_as_one_bill
from invoices.reading.fields.lessons import Lesson, learn

__all__ = ["Lesson", "find_bills", "learn", "read_as_one_bill"]
